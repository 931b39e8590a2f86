import { isCollection, isMap, isPair, isScalar, isSeq, visit, type Document, type Pair, type Scalar } from "yaml";
import type { Problem, Property, Review } from "../api/types";
import { edit, isPairs, literal, read, remove, textOf, write } from "./document";
import { identifier } from "./expression";
import { outline, stageAt, type Stage, type Types } from "./outline";
import { removeStage } from "./wiring";

/** A place where a stage names a field that its input lacks. The server finds them, so any plugin's settings count. */
export interface Reference {
  problem: Problem;
  stage: Stage;
  field: string;
  property: Property;
  scalar: Scalar;
  offset: number;
  /** The entry of a list or a map that holds it, unless it is the property's whole value. */
  entry?: Scalar | Pair;
  isKey: boolean;
}

export const same = (a: string, b: string) => a.toLowerCase() === b.toLowerCase();

/** Whether a path is a field's or lies inside it. */
export const isUnder = (path: string, field: string): boolean =>
  same(path.slice(0, field.length), field) && /^([.[]|$)/.test(path.slice(field.length));

export function references(document: Document, types: Types, problems: Problem[]): Reference[] {
  const stages = outline(document, types);
  return problems.flatMap((problem) => {
    const { missing } = problem;
    const stage = missing && stageAt(stages, missing.value);
    const found: Reference[] = [];
    if (!missing || !stage) return found;
    visit(stage.block, {
      Scalar(place, scalar, [, pair, , entry]) {
        if ((scalar.range?.[1] ?? 0) <= missing.value) return undefined;
        const property =
          isPair(pair) && types.get(stage.type)?.properties.find(({ name }) => name === textOf(pair.key));
        const holder = isPair(entry) ? entry : typeof place === "number" ? scalar : undefined;
        if (property)
          found.push({ problem, stage, ...missing, property, scalar, entry: holder, isKey: place === "key" });
        return visit.BREAK;
      },
    });
    return found;
  });
}

function respell({ scalar, offset, property, isKey }: Reference, old: string, next: string): void {
  const text = textOf(scalar);
  const isExpression = property.kind === "expression" && !isKey;
  const written = (isExpression ? [identifier(old), `"${old}"`] : [old]).find((each) =>
    same(text.slice(offset, offset + each.length), each),
  );
  if (written !== undefined) {
    scalar.value =
      text.slice(0, offset) + (isExpression ? identifier(next) : literal(next)) + text.slice(offset + written.length);
    if (scalar.type === "PLAIN") scalar.type = undefined;
  }
}

/** A join's `keys: [id]` names a field of each side, so it becomes a map when one of them changes. */
function respellSide(
  document: Document,
  { stage, property, scalar }: Reference,
  side: number,
  old: string,
  next: string,
): void {
  const value = read(document, stage.block, property.name) ?? [];
  const pairs = isPairs(value) ? value : [value].flat().map((name) => ({ key: name, value: name }));
  const half = side === 0 ? "key" : "value";
  const renamed = (path: string) =>
    path === textOf(scalar) && isUnder(path, old) ? literal(next) + path.slice(old.length) : path;
  write(
    document,
    stage.block,
    property.name,
    pairs.map((pair) => ({ ...pair, [half]: renamed(pair[half]) })),
  );
}

/** Puts one field in the place of a missing one, in one stage. */
export function replaceField(
  text: string,
  types: Types,
  review: Review,
  within: string,
  old: string,
  next: string,
): string {
  return edit(text, (document) => {
    const stale = references(document, types, review.problems).filter(
      (each) => each.stage.name === within && isUnder(each.field, old),
    );
    for (const reference of stale.sort((a, b) => b.offset - a.offset)) {
      const { stage, property, entry } = reference;
      const inputs = review.stages.find(({ name }) => name === stage.name)?.inputs ?? [];
      const side = inputs.findIndex(
        (fields) => fields.some(({ name }) => name === next) && !fields.some(({ name }) => same(name, old)),
      );
      if (side < 0) continue;
      if (property.mayBeList && !isPair(entry)) respellSide(document, reference, side, old, next);
      else respell(reference, old, next);
      // `age: age + 1` was meant to replace the field, and not to bring its old name back.
      if (
        types.get(stage.type)?.passesOtherFields &&
        property.separateEntries &&
        isPair(entry) &&
        isScalar(entry.key) &&
        same(textOf(entry.key), old)
      )
        entry.key.value = literal(next);
    }
  });
}

/** Those that can go and take only their own fields along. One that changes a field which is still there cannot. */
export function removable(stale: Reference[], types: Types, review: Review): Reference[] {
  return stale.filter(({ stage, property, entry }) => {
    const passes = types.get(stage.type)?.passesOtherFields;
    const holder = stage.block.get(property.name, true);
    const keepsOthers = isCollection(holder) && holder.items.some((item) => stale.every((each) => each.entry !== item));
    const input = review.stages.find(({ name }) => name === stage.name)?.inputs[0];
    const changesField =
      passes && isPair(entry) && (input?.some(({ name }) => isUnder(textOf(entry.key), name)) ?? true);
    return property.separateEntries && !changesField && (keepsOthers || passes);
  });
}

export function describe({ property, entry, scalar }: Reference): string {
  return `${property.name}: ${isPair(entry) ? `${textOf(entry.key)}: ${textOf(entry.value)}` : textOf(scalar)}`;
}

/** Removes the entries that name missing fields, and the stages that this leaves with nothing to do. */
export function removeStale(text: string, types: Types, review: Review, problems: Problem[]): string {
  const emptied = new Set<string>();
  const edited = edit(text, (document) => {
    for (const { stage, property, entry } of removable(references(document, types, problems), types, review)) {
      const holder = stage.block.get(property.name, true);
      if (isSeq(holder)) holder.items = holder.items.filter((item) => item !== entry);
      if (isMap(holder)) remove(holder, (pair) => pair === entry);
      if (isCollection(holder) && holder.items.length > 0) continue;
      write(document, stage.block, property.name, undefined);
      emptied.add(stage.name);
    }
  });
  return [...emptied].reduce((rest, name) => removeStage(rest, types, name), edited);
}
