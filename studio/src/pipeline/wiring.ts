import { isNode, isSeq, YAMLMap, YAMLSeq, type Document } from "yaml";
import { edit, isPairs, placeAfter, read, top, write, type Value } from "./document";
import {
  capacityOf,
  downstream,
  ERRORS,
  NOWHERE,
  outline,
  readsStageAbove,
  roleOf,
  stageOf,
  type Stage,
  type Types,
} from "./outline";

export interface NewStage {
  name: string;
  type: string;
  properties?: Record<string, Value>;
}

/** Changes the graph. Since a stage's name and its input may both rest on its place, they are then written out as needed. */
function rewire(text: string, types: Types, change: (stages: Stage[], document: Document) => void): string {
  return edit(text, (document) => {
    const stages = outline(document, types).filter((stage) => stage.name !== ERRORS);
    const present = document.get("stages", true);
    const list = isSeq(present) ? present : new YAMLSeq(document.schema);
    if (
      list.items.some((item, index) => item !== stages[index]?.block) ||
      new Set(stages.map(({ name }) => name)).size < stages.length
    ) {
      throw new Error("Each stage must be a block of its own, with a name of its own. Mend the YAML first.");
    }
    change(stages, document);
    list.flow &&= list.items.length > 0;
    list.items = stages.map((stage) => stage.block);
    top(document).set("stages", list);
    stages.forEach((stage, index) => spellOut(document, stage, stages[index - 1], types));
  });
}

const hasComment = (node: unknown) => isNode(node) && node.comment !== undefined;

function spellOut(
  document: Document,
  { name, type, inputs, block }: Stage,
  above: Stage | undefined,
  types: Types,
): void {
  const [hadName, hadFrom] = [block.has("name"), block.has("from")];
  const single = readsStageAbove(types.get(type)) && inputs.length <= 1;
  write(document, block, "name", name);
  if (!single) write(document, block, "from", inputs);
  else if (block.get("from") !== (inputs[0] ?? NOWHERE))
    write(
      document,
      block,
      "from",
      above && inputs[0] === above.name && !hasComment(block.get("from", true)) ? undefined : (inputs[0] ?? NOWHERE),
    );
  if (!hadName) placeAfter(block, "name", []);
  if (!hadFrom) placeAfter(block, "from", ["name", "type"]);
}

/** Makes a stage read other ports. A query knows its inputs by name, so each name that it uses is made to stand for the new port. */
function redirect(document: Document, types: Types, stage: Stage, moved: (port: string) => string): void {
  const properties = types.get(stage.type)?.properties ?? [];
  const names = properties.find(({ namesInputs }) => namesInputs)?.name;
  const changed = stage.inputs.filter((port) => moved(port) !== port);
  if (names && changed.length > 0) {
    const sql = read(document, stage.block, properties.find(({ query }) => query)?.name ?? "");
    const given = read(document, stage.block, names);
    const kept = isPairs(given) ? given : [];
    const isUsed = (name: string) =>
      typeof sql === "string" &&
      new RegExp(`(?<![\\p{L}\\p{N}_])${name.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")}(?![\\p{L}\\p{N}_])`, "iu").test(
        sql,
      );
    const isTaken = (name: string) =>
      kept.some(({ key }) => key === name) || (stage.inputs.includes(name) && !changed.includes(name));
    const lost = changed.flatMap((port) =>
      [...new Set([port, ...port.split(".")])]
        .filter((name) => isUsed(name) && !isTaken(name))
        .map((key) => ({ key, value: port })),
    );
    const isClear = ({ key, value }: { key: string; value: string }) =>
      key === value || stage.inputs.filter((port) => port.split(".").includes(key)).length === 1;
    const entries = [...kept, ...lost.filter(isClear)].map(({ key, value }) => ({ key, value: moved(value) }));
    write(
      document,
      stage.block,
      names,
      entries.filter(({ key, value }) => key !== value),
    );
  }
  stage.inputs = stage.inputs.map(moved);
}

function blockOf(document: Document, entries: Record<string, Value>): YAMLMap {
  const block = new YAMLMap(document.schema);
  Object.entries(entries).forEach(([key, value]) => write(document, block, key, value));
  return block;
}

/**
 * Adds a stage after the last of its inputs.
 *
 * @param readers the stages that read it from now on, in the place of its first input
 */
export function addStage(
  text: string,
  types: Types,
  added: NewStage,
  inputs: string[],
  readers: string[] = [],
): string {
  return rewire(text, types, (stages, document) => {
    const block = blockOf(document, { name: added.name, type: added.type, ...added.properties });
    const before = stages.findIndex((stage) => readers.includes(stage.name));
    const after = stages.findLastIndex((stage) => inputs.some((port) => stageOf(port) === stage.name));
    for (const reader of stages.filter((stage) => readers.includes(stage.name))) {
      redirect(document, types, reader, (port) => (port === inputs[0] ? added.name : port));
    }
    const place = before >= 0 && after >= 0 ? after + 1 : stages.length;
    block.spaceBefore = place > 0 && (stages.length < 2 || stages.some((stage) => stage.block.spaceBefore));
    stages.splice(place, 0, { name: added.name, type: added.type, inputs, block, range: [0, 0] });
  });
}

/** The stages that read it read its input instead, if it has just one. */
export function removeStage(text: string, types: Types, name: string): string {
  if (name === ERRORS) return edit(text, (document) => void document.delete(ERRORS));
  return rewire(text, types, (stages, document) => {
    const index = stages.findIndex((stage) => stage.name === name);
    const [removed] = index < 0 ? [] : stages.splice(index, 1);
    // What stands above it may be a heading or a stage that is commented out, so it stays.
    const above = removed?.block.commentBefore;
    const next = stages[index]?.block;
    if (above && next) next.commentBefore = [above, next.commentBefore].filter(Boolean).join("\n");
    else if (above) document.comment = [above, document.comment].filter(Boolean).join("\n");
    const bridge = removed?.inputs.length === 1 ? removed.inputs : [];
    for (const stage of stages) {
      redirect(document, types, stage, (port) => (port === name ? (bridge[0] ?? port) : port));
      stage.inputs = stage.inputs.filter((port) => stageOf(port) !== name);
    }
    if (index === 0 && stages[0]) stages[0].block.spaceBefore = false;
  });
}

export function renameStage(text: string, types: Types, name: string, next: string): string {
  return rewire(text, types, (stages, document) => {
    if (!/^[^.\p{Cc}]+$/u.test(next) || [ERRORS, NOWHERE].includes(next))
      throw new Error(`A stage cannot be called "${next}".`);
    if (stages.some((stage) => stage.name === next)) throw new Error(`Another stage is called "${next}".`);
    for (const stage of stages) {
      if (stage.name === name) stage.name = next;
      redirect(document, types, stage, (port) => (stageOf(port) === name ? next + port.slice(name.length) : port));
    }
  });
}

export function setInputs(text: string, types: Types, name: string, inputs: string[]): string {
  return rewire(text, types, (stages) => {
    stages.filter((stage) => stage.name === name).forEach((stage) => (stage.inputs = inputs));
  });
}

/** A stage's inputs with one more. Where it has no room, the new one takes the last place. */
export const withInput = (stage: Stage, types: Types, port: string): string[] => [
  ...stage.inputs.slice(0, Math.max(0, capacityOf(types.get(stage.type)) - 1)),
  port,
];

export function canConnect(stages: Stage[], types: Types, port: string, reader: Stage): boolean {
  const writer = stages.find((stage) => stage.name === stageOf(port));
  return (
    writer !== undefined &&
    ![writer.name, reader.name].includes(ERRORS) &&
    (port !== writer.name || roleOf(types.get(writer.type)) !== "sink") &&
    capacityOf(types.get(reader.type)) > 0 &&
    !reader.inputs.includes(port) &&
    !downstream(stages, [reader.name]).has(writer.name)
  );
}

export function setProperty(text: string, types: Types, name: string, key: string, value: Value | undefined): string {
  return edit(text, (document) => {
    const stage = outline(document, types).find((each) => each.name === name);
    if (stage) write(document, stage.block, key, value);
  });
}

/** Sets a key of the pipeline itself, above its stages. */
export function setHeading(text: string, key: string, value: Value | undefined): string {
  const ORDER = ["name", "description", "tags", "params", ERRORS];
  return edit(text, (document) => {
    const isNew = !top(document).has(key);
    write(document, top(document), key, value);
    if (isNew) placeAfter(top(document), key, ORDER.slice(0, ORDER.indexOf(key)));
  });
}

/** The pipeline without some stages and without its actions, for a preview of the rest. */
export function without(text: string, types: Types, names: ReadonlySet<string>): string {
  return rewire(text, types, (stages, document) => {
    stages.splice(0, stages.length, ...stages.filter((stage) => !names.has(stage.name)));
    document.delete("after");
    if (names.has(ERRORS)) document.delete(ERRORS);
  });
}

export const readersOf = (stages: Stage[], port: string): string[] =>
  stages.filter(({ inputs }) => inputs.includes(port)).map(({ name }) => name);
