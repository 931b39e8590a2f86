import type { Records } from "../api/types";

export type Kind = "line" | "bar" | "scatter" | "number" | "table";
export type Bucket = "none" | "minute" | "hour" | "day" | "week" | "month" | "quarter" | "year";
export type Aggregate = "none" | "count" | "distinct" | "sum" | "mean" | "median" | "min" | "max";

export interface Value {
  aggregate: Aggregate;
  field: string;
  decimals?: number;
}

/** It has either `sql` or chosen fields. A text that is not set is empty. */
export interface Chart {
  kind: Kind;
  dataset: string;
  dateField: string;
  sql: string;
  x: string;
  bucket: Bucket;
  series: string;
  columns: string[];
  values: Value[];
  top: number;
}

export interface Panel {
  id: string;
  title: string;
  wide: boolean;
  chart: Chart;
}

export interface Dashboard {
  description: string;
  zone: string;
  /** The date range that it opens with. */
  range: string;
  panels: Panel[];
}

export interface SavedDashboard extends Dashboard {
  name: string;
  revision: string;
}

export interface DashboardSummary {
  name: string;
  description: string;
  charts: number;
  author: string;
  time: string;
}

export interface ChartQuery {
  chart: Chart;
  range: string;
  zone: string;
}

export interface ChartResult extends Records {
  /** Empty if the server cannot tell when the data changes. */
  version: string;
  time: string;
  sql: string;
  total: number;
  /** Whether the second column names each row's series. */
  series: boolean;
  /** Whether each row stands for many points, whose number is the last column. */
  grid: boolean;
  rejected: number;
  reasons: string[];
  warnings: string[];
  ignoresRange: boolean;
}

/** A result with the query that it answers, which may be an earlier one than the page now asks. */
export interface Answered extends ChartQuery {
  result: ChartResult;
}
