import { isScalar } from "yaml";
import type { Field, Problem } from "../api/types";
import { textOf } from "./document";

/** An input of a query. */
export interface Table {
  name: string;
  fields: Field[];
}

/** The table that a name before a dot seems to stand for. It only guides completion, so it need not parse the query. */
export function tableNamed(qualifier: string, query: string, tables: Table[]): Table | undefined {
  const words = (query.toLowerCase().match(/"[^"]*"|[\p{L}\p{N}_.]+|\S/gu) ?? [])
    .filter((word) => word !== "as")
    .map((word) => word.replaceAll('"', ""));
  const wanted = qualifier.toLowerCase();
  const names = [...words.filter((_, index) => words[index + 1] === wanted), wanted];
  return names.map((name) => tables.find((table) => table.name.toLowerCase() === name)).find(Boolean);
}

/** The problems that lie inside a value of the YAML, by their places in its text. */
export function problemsWithin(node: unknown, problems: Problem[]) {
  const [start, end] = isScalar(node) ? (node.range ?? [0, 0]) : [0, 0];
  const { length } = textOf(node);
  return problems.flatMap(({ within, severity, message, length: marked }) => {
    if (!within || within.value < start || within.value >= end) return [];
    const from = Math.max(0, Math.min(within.offset, length - 1));
    const to = Math.min(length, from + Math.max(1, marked));
    return [{ from, to, message, severity: severity === "error" ? ("error" as const) : ("warning" as const) }];
  });
}
