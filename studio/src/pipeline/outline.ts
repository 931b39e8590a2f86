import { isMap, isSeq, type Document, type YAMLMap } from "yaml";
import type { Review, StageType } from "../api/types";
import { isPairs, read, resolve, textOf } from "./document";

export type Types = ReadonlyMap<string, StageType>;

/** The name of the error handler, and of the port of a stage's rejects. */
export const ERRORS = "errors";

/** The input of a stage that is not connected. One with no `from` would read the stage above it. */
export const NOWHERE = "?";

export interface Stage {
  name: string;
  type: string;
  /** The ports that it reads, whether it names them or not. */
  inputs: string[];
  block: YAMLMap;
  /** Where it starts and ends in the text. */
  range: [number, number];
}

export type Role = "source" | "transform" | "sink";

export const stageOf = (port: string): string => port.split(".", 1)[0] ?? "";

/** A gate is drawn and listed among the transforms. */
export const roleOf = (type: StageType | undefined): Role =>
  type?.role === "source" || type?.role === "sink" ? type.role : "transform";

export const capacityOf = (type: StageType | undefined): number =>
  ({ none: 0, action: 0, one: 1, two: 2, many: Infinity, any: Infinity })[type?.inputs ?? "one"];

/** Whether a stage with no `from` takes the one above it. */
export const readsStageAbove = (type: StageType | undefined): boolean =>
  type?.inputs === "one" || type?.inputs === "any";

/** The stages of a document in its order, and then its error handler. */
export function outline(document: Document, types: Types): Stage[] {
  const stages: Stage[] = [];
  const add = (node: unknown, fallback: string, range: readonly number[] | null | undefined) => {
    const block = resolve(document, node);
    if (!isMap(block)) return;
    const text = (key: string) => textOf(resolve(document, block.get(key, true)));
    const from = read(document, block, "from") ?? [];
    const named = typeof from === "string" ? [from] : isPairs(from) ? [] : from;
    const above = fallback !== ERRORS && readsStageAbove(types.get(text("type"))) ? stages.at(-1) : undefined;
    stages.push({
      name: fallback === ERRORS ? ERRORS : text("name") || fallback,
      type: text("type"),
      inputs: named.length === 0 && above ? [above.name] : named.filter((port) => port !== NOWHERE),
      block,
      range: [range?.[0] ?? 0, range?.[1] ?? 0],
    });
  };
  const list = document.get("stages", true);
  if (isSeq(list)) list.items.forEach((item, index) => add(item, `stage${index + 1}`, (item as YAMLMap | null)?.range));
  const handler = document.get(ERRORS, true);
  if (isMap(handler)) add(handler, ERRORS, handler.range);
  return stages;
}

/** Some stages and all that they lead to. */
export function downstream(stages: Stage[], names: Iterable<string>): Set<string> {
  const found = new Set(names);
  for (const name of found) {
    stages
      .filter((stage) => stage.inputs.some((port) => stageOf(port) === name))
      .forEach((stage) => found.add(stage.name));
  }
  return found;
}

/** A value that has been left empty lies at the very end of its stage. */
export const stageAt = (stages: Stage[], index: number): Stage | undefined =>
  stages.findLast(({ range }) => range[0] <= index && index <= range[1]);

export function freeName(stages: Stage[], wanted: string): string {
  const stem = wanted.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/^_|_$/g, "") || "stage";
  const taken = new Set([ERRORS, ...stages.map((stage) => stage.name)]);
  let name = stem;
  for (let number = 2; taken.has(name); number++) name = `${stem}_${number}`;
  return name;
}

/** A stage's outputs, but for its rejects. Until it can be planned, they are a guess. */
export function portsOf(
  { name, type }: Pick<Stage, "name" | "type">,
  types: Types,
  review: Review | undefined,
): string[] {
  const ports =
    review?.stages.find((planned) => planned.name === name)?.ports ?? (roleOf(types.get(type)) === "sink" ? [] : [""]);
  return ports.map((port) => (port ? `${name}.${port}` : name));
}

/** The output for a new reader: the first that nothing reads, or else the first. */
export function freePortOf(
  stages: Stage[],
  types: Types,
  review: Review | undefined,
  name: string | undefined,
): string | undefined {
  const ports = stages.filter((stage) => stage.name === name).flatMap((stage) => portsOf(stage, types, review));
  return ports.find((port) => stages.every(({ inputs }) => !inputs.includes(port))) ?? ports[0];
}
