import {
  Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseDocument,
  visit,
  YAMLMap,
  YAMLSeq,
  Scalar,
} from "yaml";
import { findFolds, withFolds } from "./folds";

/** A property as it is written. Every single value is text, so that `007` and long numbers stay as they are. */
export type Value = string | string[] | Pairs;
export type Pairs = { key: string; value: string }[];

export const isPairs = (value: Value | undefined): value is Pairs =>
  Array.isArray(value) && typeof value[0] === "object";

export function parse(text: string): Document {
  return parseDocument(text, { schema: "failsafe", customTags: ["null"] });
}

/** The text after a change to its document, with its comments. */
export function edit(text: string, change: (document: Document) => void): string {
  const document = parse(text);
  if (document.errors.length > 0) throw new Error("The YAML cannot be read. Mend it first.");
  const folds = findFolds(document, text);
  change(document);
  visit(document, {
    Alias(_, alias) {
      if (!alias.resolve(document))
        throw new Error(`That would remove &${alias.source}, which another stage uses. Edit the YAML instead.`);
    },
  });

  return withFolds(folds, () => document.toString({ lineWidth: 0, flowCollectionPadding: false }));
}

/** A pipeline that was deployed as JSON, laid out as people write YAML. */
export function fromJson(text: string): string {
  return edit(text, (document) => {
    visit(document, {
      Collection: (_, node) => void (node.flow = false),
      Scalar(_, node) {
        if (/^(?!(true|false|null)$)[a-z]/i.test(String(node.value))) node.type = undefined;
      },
    });
  });
}

export const resolve = (document: Document, node: unknown): unknown => (isAlias(node) ? node.resolve(document) : node);

export const textOf = (node: unknown): string =>
  typeof node === "string" ? node : isScalar(node) && typeof node.value === "string" ? node.value : "";

/** Undefined for a property that is left out, and for one too deep for a form. */
export function read(document: Document, block: YAMLMap, key: string): Value | undefined {
  const node = resolve(document, block.get(key, true));
  const text = (each: unknown) => textOf(resolve(document, each));
  if (isSeq(node)) return node.items.map(text);
  if (isMap(node)) return node.items.map((pair) => ({ key: text(pair.key), value: text(pair.value) }));
  return text(node) || undefined;
}

/** The same node where it can be, so that its comment and its anchor stay. */
function scalar(document: Document, present: unknown, text: string): unknown {
  if (textOf(resolve(document, present)) === text && present !== undefined) return present;
  return setText(isScalar(present) ? present : new Scalar(text), text);
}

/** A value that is written as a block stays one. Any other gets the quotes that its new text needs. */
export const setText = (node: Scalar, text: string): Scalar =>
  Object.assign(node, {
    value: text || null,
    source: text,
    type: text && node.type?.startsWith("BLOCK") ? node.type : undefined,
  });

/** The entries of a list or a map, each as the nodes that hold the comments above it and after it. */
const commented = (node: unknown): [above: unknown, after: unknown][] =>
  isMap(node)
    ? node.items.map(({ key, value }) => [key, value])
    : isSeq(node)
      ? node.items.map((item) => [item, item])
      : [];

/** A join's keys are a list while both sides have the same names, and a map otherwise. Their comments go with them. */
function carryComments(from: unknown, to: unknown): void {
  const old = commented(from);
  commented(to).forEach(([above, after], index) => {
    const [oldAbove, oldAfter] = old[index] ?? [];
    if (isNode(above) && isNode(oldAbove)) above.commentBefore = oldAbove.commentBefore;
    if (isNode(after) && isNode(oldAfter)) after.comment = oldAfter.comment;
  });
  if (isCollection(from) && isCollection(to)) to.flow = from.flow;
}

/** Each new entry's old one: the one with the same text or, failing that, an unclaimed one in the same place. */
function match<T>(present: T[], texts: string[], textOfEntry: (entry: T) => string): (T | undefined)[] {
  const free = new Set(present);
  const take = (entries: T[], text: string) => entries.find((each) => textOfEntry(each) === text && free.delete(each));
  // A half-typed entry may equal another for a moment, so one that has not moved comes first.
  const unmoved = texts.map((text, index) => take(present.slice(index, index + 1), text));
  const same = texts.map((text, index) => unmoved[index] ?? take(present, text));
  return same.map((found, index) => found ?? present.slice(index, index + 1).find((each) => free.delete(each)));
}

/** Sets a property or, given nothing, removes it. One with a comment stays, empty, since it may be about to be typed again. */
export function write(document: Document, block: YAMLMap, key: string, value: Value | undefined): void {
  const present: unknown = block.get(key, true);
  if (isNode(present))
    visit(present, {
      Value(_, { anchor }) {
        if (anchor) throw new Error(`Other stages may share that value, as *${anchor}. Edit it in the YAML.`);
      },
    });
  const pair = block.items.find((each) => textOf(each.key) === key);
  let node: unknown;
  if (value === undefined || value.length === 0) {
    if (![pair?.key, present].some((each) => isNode(each) && (each.comment ?? each.commentBefore)))
      return remove(block, (each) => each === pair);
    node = scalar(document, isScalar(present) ? present : undefined, "");
  } else if (typeof value === "string") {
    node = scalar(document, present, value);
  } else if (isPairs(value)) {
    const map = isMap(present) ? present : new YAMLMap(document.schema);
    const old = match(
      map.items,
      value.map((each) => each.key),
      (pair) => textOf(pair.key),
    );
    map.items = value.map((each, index) =>
      Object.assign(old[index] ?? document.createPair(each.key, null), {
        key: scalar(document, old[index]?.key, each.key),
        value: scalar(document, old[index]?.value, each.value),
      }),
    );
    node = map;
  } else {
    const list = isSeq(present) ? present : Object.assign(new YAMLSeq(document.schema), { flow: true });
    const old = match(list.items, value, textOf);
    list.items = value.map((each, index) => scalar(document, old[index], each));
    node = list;
  }
  if (node !== present && isNode(present)) {
    carryComments(present, node);
    Object.assign(node as Scalar, { comment: present.comment, commentBefore: present.commentBefore });
  }
  if (pair) pair.value = node;
  else block.items.push(document.createPair(key, node));
}

export function remove(block: YAMLMap, gone: (pair: YAMLMap["items"][number]) => boolean): void {
  block.items = block.items.filter((pair) => !gone(pair));
}

/** Moves a key to just after the last of some others, or to the top if there is none of them. */
export function placeAfter(block: YAMLMap, key: string, others: string[]): void {
  const moved = block.items.filter((pair) => textOf(pair.key) === key);
  remove(block, (pair) => moved.includes(pair));
  block.items.splice(block.items.findLastIndex((pair) => others.includes(textOf(pair.key))) + 1, 0, ...moved);
}

export function top(document: Document): YAMLMap {
  if (isMap(document.contents)) return document.contents;
  if (document.contents !== null && textOf(document.contents))
    throw new Error("The YAML is no pipeline. Mend it first.");
  return (document.contents = new YAMLMap(document.schema));
}

export interface Parameter {
  key: string;
  /** Its default. */
  value: string;
  isRequired: boolean;
}

export function parametersOf(document: Document): Parameter[] {
  const declared = resolve(document, document.get("params", true));
  return (isMap(declared) ? declared.items : []).map(({ key, value }) => {
    const fallback = resolve(document, value);
    return { key: textOf(key), value: textOf(fallback), isRequired: !isScalar(fallback) || fallback.value === null };
  });
}

/** A text that a property takes as it is, with no parameter in it. */
export const literal = (text: string): string => text.split("${").join("$${");
