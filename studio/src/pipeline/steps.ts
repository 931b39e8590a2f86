import type { Field } from "../api/types";
import { literal } from "./document";
import { identifier, isNumeric, isTemporal, quoted, valueFor } from "./expression";
import type { NewStage } from "./wiring";

/** The stages that a column's menu adds. */

export interface Condition {
  label: string;
  /** Left out if it takes no value. */
  takesValue?: true;
  spell: (column: Field, typed: string) => string;
}

const compare = (label: string, operator: string): Condition => ({
  label,
  takesValue: true,
  spell: ({ name, type }, typed) => `${identifier(name)} ${operator} ${valueFor(type, typed)}`,
});

const textual = (label: string, test: string): Condition => ({
  label,
  takesValue: true,
  spell: ({ name }, typed) => `${test}(${identifier(name)}, ${quoted(typed)})`,
});

const bare = (label: string, test: string): Condition => ({
  label,
  spell: ({ name }) => `${identifier(name)} ${test}`,
});

export function conditionsFor({ type }: Field): Condition[] {
  const ordered = isNumeric(type) || isTemporal(type);
  const nulls = [bare("is not null", "is not null"), bare("is null", "is null")];
  if (/^(record|array|map)/.test(type)) return nulls;
  return [
    compare("equals", "="),
    // `<>` would drop the nulls as well, without a word.
    compare("does not equal", "is distinct from"),
    ...(ordered
      ? [
          compare("is at least", ">="),
          compare("is more than", ">"),
          compare("is at most", "<="),
          compare("is less than", "<"),
        ]
      : [
          textual("contains", "contains"),
          textual("starts with", "starts_with"),
          textual("ends with", "ends_with"),
          textual("matches the pattern", "regexp_like"),
        ]),
    ...nulls,
  ];
}

/** Each label with its expression. */
export function transformsFor({ name, type }: Field): [string, string][] {
  const x = identifier(name);
  const toText: [string, string] = ["Convert to text", `cast(${x} as string)`];
  if (isNumeric(type)) {
    return [
      ["Round", `round(${x})`],
      ["Round to 2 places", `round(${x}, 2)`],
      ["Round down", `floor(${x})`],
      ["Absolute value", `abs(${x})`],
      toText,
    ];
  }
  if (type === "boolean") return [["Reverse", `not ${x}`], toText];
  if (/^(record|array|map)/.test(type)) return [["Convert to JSON text", `to_json(${x})`]];
  if (isTemporal(type)) {
    return [
      ["Date only", `cast(${x} as date)`],
      ["Start of the month", `date_trunc('month', ${x})`],
      ["Year", `extract(year from ${x})`],
      toText,
    ];
  }
  return [
    ["Trim spaces", `trim(${x})`],
    ["Upper case", `upper(${x})`],
    ["Lower case", `lower(${x})`],
    ["Capitalise words", `initcap(${x})`],
    ["Convert to a whole number", `cast(${x} as long)`],
    ["Convert to a decimal", `cast(${x} as decimal)`],
    ["Convert to a date", `cast(${x} as date)`],
    ["Hash", `sha256(${x})`],
  ];
}

export function aggregatesFor({ name, type }: Field): { key: string; value: string }[] {
  const functions = isNumeric(type) ? ["sum", "avg", "median", "min", "max"] : ["min", "max", "mode"];
  return [
    ...functions.map((each) => ({ key: `${each}_${literal(name)}`, value: `${each}(${identifier(name)})` })),
    { key: `distinct_${literal(name)}`, value: `count(distinct ${identifier(name)})` },
  ];
}

const assigning =
  (type: string, verb: string) =>
  (field: string, value: string): NewStage => ({
    name: `${verb}_${field}`,
    type,
    properties: { fields: [{ key: literal(field), value }] },
  });

export const step = {
  filter: (field: string, where: string): NewStage => ({
    name: `filter_${field}`,
    type: "filter",
    properties: { where },
  }),
  transform: assigning("derive", "change"),
  create: assigning("derive", "add"),
  fill: assigning("fill-missing", "fill"),
  remove: (field: string): NewStage => ({
    name: `drop_${field}`,
    type: "drop",
    properties: { fields: [literal(field)] },
  }),
  sort: (field: string, order: string): NewStage => ({
    name: `sort_${field}`,
    type: "sort",
    properties: { by: [`${literal(field)} ${order}`] },
  }),
};
