import { parseDocument, visit, type Document, type Scalar } from "yaml";

/**
 * YAML reads a line break in a folded, plain or quoted value as a space, so the library forgets where it was. These
 * functions note such breaks before an edit, and put them back between the same words afterwards.
 */

/** For each such value, its text and the positions of the spaces that are line breaks in the file. */
export type Folds = Map<Scalar, { text: string; breaks: number[] }>;

/** A character for private use, which stands for a break while the library writes the file. */
const BREAK = "\uf8f0";

export function findFolds(document: Document, source: string): Folds {
  const folds: Folds = new Map();
  visit(document, {
    Scalar(_, scalar) {
      const lines = source.slice(scalar.range?.[0], scalar.range?.[1]).split("\n");
      if (lines.length < 2 || scalar.type === "BLOCK_LITERAL" || typeof scalar.value !== "string") return;
      const text = scalar.value;
      const breaks: number[] = [];
      let position = 0;
      for (const [index, line] of lines.slice(scalar.type === "BLOCK_FOLDED" ? 1 : 0).entries()) {
        const words = index === 0 && scalar.type?.startsWith("QUOTE") ? line.slice(1) : line;
        const spelled = (scalar.type === "QUOTE_SINGLE" ? words.replaceAll("''", "'") : words).trim();
        const start = text.indexOf(spelled, position);
        if (spelled && start >= 0) {
          position = start + spelled.length;
          if (/^ \S/.test(text.slice(position, position + 2))) breaks.push(position);
        }
      }
      if (breaks.length > 0) folds.set(scalar, { text, breaks });
    },
  });
  return folds;
}

/** The positions of the breaks in the value's new text, which are counted in words. */
function moved(breaks: number[], before: string, after: string): number[] {
  const [old, words] = [before.split(" "), after.split(" ")];
  let tail = 0;
  while (tail < Math.min(old.length, words.length) && old.at(-1 - tail) === words.at(-1 - tail)) tail++;
  return breaks
    .map((position) => before.slice(0, position).split(" ").length)
    .map((count) => (count >= old.length - tail ? count + words.length - old.length : count))
    .filter((count) => count > 0 && count < words.length && words[count - 1] && words[count])
    .map((count) => words.slice(0, count).join(" ").length);
}

/** The document as text, with its values folded as they were, unless that would make one of them read differently. */
export function withFolds(folds: Folds, write: () => string): string {
  const flat = write();
  if (folds.size === 0 || flat.includes(BREAK)) return flat;
  for (const [scalar, { text, breaks }] of folds) {
    const now = scalar.value;
    if (typeof now === "string")
      scalar.value = moved(breaks, text, now).reduce(
        (sofar, position) => sofar.slice(0, position) + BREAK + sofar.slice(position + 1),
        now,
      );
  }
  const folded = write()
    .split("\n")
    .map((line, index, lines) => {
      if (!line.includes(BREAK)) return line;
      const indent = (text: string) => /^[ -]*/.exec(text)?.[0].length ?? 0;
      const header = lines.slice(0, index).findLast((each) => each.trim() && indent(each) < indent(line));
      const isInBlock = /[:-] >[-+\d]*( #.*)?$/.test(header ?? "");
      return line.replaceAll(BREAK, `\n${" ".repeat(isInBlock ? line.search(/\S/) : indent(line) + 2)}`);
    })
    .join("\n");
  const meaning = (text: string) => {
    const read = parseDocument(text, { schema: "failsafe" });
    return read.errors.length > 0 ? undefined : JSON.stringify(read.toJS({ maxAliasCount: 10_000 }));
  };
  return meaning(folded) === meaning(flat) ? folded : flat;
}
