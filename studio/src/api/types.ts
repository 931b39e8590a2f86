/** The REST API's answers, as far as the studio reads them. */

export type Params = Record<string, string>;

export interface Me {
  name: string;
  administrator: boolean;
  /** By namespace. */
  privileges: Record<string, string[]>;
}

export interface Property {
  name: string;
  doc: string;
  shape: "single" | "list" | "map";
  kind: "text" | "name" | "expression" | "type" | "number" | "choice";
  choices: string[];
  required: boolean;
  default: string;
  mayBeList: boolean;
  secret: boolean;
  /** Each entry is about one field of the output, and has no say in any other value or in which records come out. */
  separateEntries?: boolean;
  /** It is a whole SQL query, whose tables are the stage's inputs. */
  query?: boolean;
  /** Its default is seldom what is wanted, so it is asked for when the stage is added. */
  askedFor?: boolean;
  /** It maps names that the stage's query uses to the stage's inputs. */
  namesInputs?: boolean;
}

export interface StageType {
  type: string;
  doc: string;
  example: string;
  inputs: "none" | "one" | "two" | "many" | "any" | "action";
  /** A gate checks its input and has no output. */
  role: "source" | "transform" | "gate" | "sink";
  /** It passes on the fields that it does not name, so it does nothing once its last entry has gone. */
  passesOtherFields: boolean;
  properties: Property[];
  /** The properties that a named connection gives. */
  connection?: string[];
}

export interface Vocabulary {
  stages: StageType[];
  functions: { name: string; parameters: string; doc: string }[];
  /** The names of the aggregates and the window functions. */
  aggregates: string[];
}

export interface Field {
  name: string;
  type: string;
  fields?: Field[];
}

export type Severity = "error" | "warning" | "advice";

export interface Problem {
  severity: Severity;
  message: string;
  line: number;
  start: number;
  length: number;
  /** A field that is not there: where the YAML value that names it starts, and where in that value. */
  missing?: { field: string; value: number; offset: number };
  /** For a problem inside a value, such as a query: where that value starts in the YAML, and where in the value. */
  within?: { value: number; offset: number };
}

export interface PlannedStage {
  name: string;
  ports: string[];
  rejects: boolean;
  fields: Field[];
  inputs: Field[][];
}

export interface Review {
  /** It has no mistake, though it may lack a file or a parameter. */
  deployable: boolean;
  problems: Problem[];
  stages: PlannedStage[];
}

export interface RenamePlan {
  /** The `rename` stages, each between a port and some of its readers. */
  added: { name: string; port: string; readers: string[]; field: string }[];
  /** New texts for single values and keys, each of which starts at its index in the YAML. */
  edits: { stage: string; property: string; index: number; before: string; after: string }[];
  keepOldName: string[];
  outputs: string[];
  /** By stage, why its result may change. */
  warnings: Record<string, string>;
}

export interface CaseOutcome {
  name: string;
  /** Empty if the case passes. */
  failure: string;
  parts?: { text: string; table?: Differences }[];
}

export interface Differences {
  columns: string[];
  /** A side that has no record has no cells. */
  rows: { first: Cell[]; second: Cell[]; differing: number[] }[];
  more: number;
}

export interface PreviewStatus {
  status: "RUNNING" | "COMPLETED" | "RUNTIME_FAILED" | "KILLED";
  failureMessage: string | null;
  notes: string[];
}

/** A value's JSON, which is never parsed into a number, or empty for a field that the record lacks. */
export type Cell = string;

export interface Records {
  columns: Field[];
  rows: Cell[][];
  truncated: boolean;
}

export interface Profile {
  name: string;
  nulls: number;
  distinct: number;
  figures: Record<"min" | "max" | "mean" | "median" | "mode" | "stddev" | "sum" | "range", Cell>;
  ranges: boolean;
  bars: { low: Cell; high: Cell; count: number }[];
}

export type RunStatus = "PENDING" | "RUNNING" | "SUCCEEDED" | "FAILED" | "KILLED";

export interface Run {
  runId: string;
  app: string;
  instance?: string;
  version?: number;
  status: RunStatus;
  user: string;
  trigger: string;
  params: Params;
  attempt: number;
  created: string;
  started?: string;
  seconds?: number;
  percent?: number;
  read?: number;
  written?: number;
  rejected?: number;
  stoppedBy?: string;
  nextAttempt?: string;
  failureMessage?: string;
}

/** One of a stream's. */
export interface Batch {
  started: string;
  seconds: number;
  failed: boolean;
  read: number;
  rejected: number;
  state: number;
}

export interface Report extends Run {
  batches?: Batch[];
  keptRejects?: true;
  jobs: number;
  stages: Record<string, { in: number; out: number; errors: number }>;
  applications: { applicationId: string; link: string }[];
  /** By stage, such as the quality of a model. */
  measures?: Record<string, Record<string, string>>;
  rates?: Record<string, number>;
  rejects?: Record<string, Record<string, number>>;
  files?: Record<string, { count: number; paths: string[] }>;
  taskCount?: number;
  tasks?: { job: number; attempt: string; millis: number; stages: Record<string, { in: number }> }[];
}

export interface LogLine {
  time: string;
  level: string;
  message: string;
  cursor: string;
}

export interface Schedule {
  cron?: string;
  zone?: string;
  every?: string;
  datasets?: string[];
  all?: boolean;
  files?: string;
  catchUp?: boolean;
  deadline?: string;
  params?: Params;
  next?: string;
  warnings?: string[];
}

export interface Backfill {
  id: string;
  instance: string;
  from: string;
  to: string;
  queued: boolean;
  days: { day: string; status: RunStatus | "WAITING" | "UNKNOWN"; runId: string }[];
}

export interface Runnable {
  name: string;
  state: RunStatus | "IDLE";
  lastRun?: Run;
  schedule?: Schedule;
}

export interface App extends Runnable {
  author: string;
  instances: number;
  missingConnections: string[];
  version?: number;
}

export interface Instance extends Runnable {
  params: Params;
}

export interface Draft {
  name: string;
  base: string;
  author: string;
  trusted: boolean;
  time: string;
}

export interface Version {
  version: number;
  comment: string;
  user: string;
  time: string;
}

export interface Metadata {
  scope: "USER" | "SYSTEM";
  properties: Record<string, string>;
  tags: string[];
}

export interface Hit {
  type: string;
  name: string;
  path: string;
  matches: { key: string; value: string }[];
}

export interface Relation {
  data: string;
  program: string;
  accesses: string[];
  runs: string[];
  /** The pipeline no longer does this. */
  stale?: true;
}

export interface DatasetLineage {
  relations: Relation[];
  /** For each dataset that has them, the other names of the same data. */
  aliases: Record<string, string[]>;
  /** The paths of the entities that the catalog no longer has. */
  deleted: string[];
  truncated: boolean;
}

export interface FieldId {
  dataset: string;
  field: string;
}

export interface FieldLineage {
  steps: { from: FieldId; app: string; to: FieldId }[];
}
