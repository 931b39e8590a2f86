/** The choices that a chart starts with, so that the editor always has something to show. */
import type { Field } from "../api/types";
import { isNumeric } from "../pipeline/expression";
import { isMoment } from "./cells";
import type { Aggregate, Chart, Kind, Value } from "./types";

export const AGGREGATES: Record<Exclude<Aggregate, "none">, string> = {
  count: "Count",
  distinct: "Distinct",
  sum: "Sum",
  mean: "Mean",
  median: "Median",
  min: "Least",
  max: "Greatest",
};

export const ROWS: Value = { aggregate: "count", field: "" };

const NO_FIELDS = { sql: "", x: "", bucket: "none", series: "", top: 0 } as const;

export const plainChart = ({ kind, dataset, dateField }: Pick<Chart, "kind" | "dataset" | "dateField">): Chart => ({
  ...NO_FIELDS,
  kind,
  dataset,
  dateField,
  columns: [],
  values: [],
});

export const numbersOf = (fields: Field[]): Field[] => fields.filter(({ type }) => isNumeric(type) || type === "any");

/** Dates in JSON are text. */
export const mayBeMoment = (type: string): boolean => isMoment(type) || type === "string" || type === "any";

/** Times are counted by the day, and names are ranked. */
export function withX(chart: Chart, x: Field | undefined): Chart {
  const type = x?.type ?? "";
  const ranks = chart.kind === "bar" && !chart.series && !isMoment(type) && !isNumeric(type);
  return { ...chart, x: x?.name ?? "", bucket: isMoment(type) ? "day" : "none", top: ranks ? 20 : 0 };
}

/** A mean has up to 38 digits, so it starts rounded. The form shows that, and can turn it off. */
export function withAggregate(value: Value, aggregate: Aggregate, fields: Field[]): Value {
  const choices = fieldsFor(aggregate, fields);
  const kept = choices.find(({ name }) => name === value.field) ?? choices.at(-1);
  return {
    aggregate,
    field: aggregate === "count" ? "" : (kept?.name ?? ""),
    decimals: aggregate === "mean" ? 2 : undefined,
  };
}

export const fieldsFor = (aggregate: Aggregate, fields: Field[]): Field[] =>
  ["none", "sum", "mean", "median"].includes(aggregate) ? numbersOf(fields) : fields;

/** The chart as another kind, with those of its choices that the kind has a use for. */
export function withKind(chart: Chart, kind: Kind, fields: Field[]): Chart {
  const plain = plainChart({ ...chart, kind });
  const aggregated = chart.values.filter(({ aggregate }) => aggregate !== "none");
  const values = aggregated.length > 0 ? aggregated : [ROWS];
  if (kind === "table") return plain;
  if (kind === "number") return { ...plain, values };
  if (kind === "scatter") {
    const numbers = numbersOf(fields);
    const [x = "", y = x] = numbers.slice(-2).map(({ name }) => name);
    return { ...plain, x, values: [{ aggregate: "none", field: y }] };
  }
  if ((chart.kind === "line" || chart.kind === "bar") && chart.x) return { ...chart, kind, top: 0 };
  const wanted = fields.find(({ type }) => (kind === "line" ? isMoment(type) : type === "string"));
  return withX({ ...plain, values }, wanted ?? fields[0]);
}

export function firstChart(dataset: string, fields: Field[]): Chart {
  const dateField = fields.find(({ type }) => isMoment(type))?.name ?? "";
  return withKind(plainChart({ kind: "table", dataset, dateField }), dateField ? "line" : "bar", fields);
}

/** The title of a chart that the user has given none. */
export function titleOf({ sql, dataset, kind, x, bucket, columns, values: [value] }: Chart): string {
  if (sql || !value) return dataset;
  if (value.aggregate === "none") return `${value.field} by ${x}`;
  const joint = ["distinct", "min", "max"].includes(value.aggregate) ? " " : " of ";
  const subject = value.field ? AGGREGATES[value.aggregate] + joint + value.field : `Rows of ${dataset}`;
  const by = kind === "table" ? columns.join(", ") : bucket === "none" ? x : bucket;
  return by ? `${subject} by ${by}` : subject;
}
