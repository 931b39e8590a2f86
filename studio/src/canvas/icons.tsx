import {
  BrainCircuit,
  FileCode,
  FileStack,
  GraduationCap,
  Library,
  Radio,
  RadioTower,
  TableProperties,
  ArrowDownWideNarrow,
  Box,
  Braces,
  Columns3,
  Combine,
  CopyMinus,
  Database,
  DatabaseZap,
  FileInput,
  FileOutput,
  Funnel,
  Group,
  ListEnd,
  Merge,
  PaintBucket,
  PanelTop,
  PenLine,
  Regex,
  Scissors,
  ScrollText,
  Search,
  ShieldCheck,
  Split,
  SquareFunction,
  SquareTerminal,
  Table2,
  Ungroup,
  type LucideIcon,
} from "lucide-react";
import type { StageType } from "../api/types";
import { roleOf } from "../pipeline/outline";

const ICONS = new Map<string, LucideIcon>(
  Object.entries({
    "read-file": FileInput,
    "write-file": FileOutput,
    "write-log": ScrollText,
    filter: Funnel,
    derive: SquareFunction,
    select: Columns3,
    drop: Scissors,
    rename: PenLine,
    "fill-missing": PaintBucket,
    check: ShieldCheck,
    assert: ShieldCheck,
    include: FileStack,
    route: Split,
    explode: Ungroup,
    "group-by": Group,
    pivot: Table2,
    unpivot: Table2,
    query: SquareTerminal,
    join: Combine,
    lookup: Search,
    union: Merge,
    distinct: CopyMinus,
    dedup: CopyMinus,
    sort: ArrowDownWideNarrow,
    limit: ListEnd,
    window: PanelTop,
    grok: Regex,
    "parse-json": Braces,
    "parse-csv": Table2,
    "read-table": TableProperties,
    "write-table": TableProperties,
    "read-dataset": Library,
    "read-kafka": Radio,
    "read-stream": Radio,
    "write-kafka": RadioTower,
    "write-rabbitmq": RadioTower,
    python: FileCode,
    pmml: BrainCircuit,
    train: GraduationCap,
  }),
);

export function StageGlyph({ type }: { type: StageType | undefined }) {
  const role = roleOf(type);
  const Icon = ICONS.get(type?.type ?? "") ?? { source: Database, sink: DatabaseZap, transform: Box }[role];
  return (
    <span className={`glyph role-${role}`}>
      <Icon />
    </span>
  );
}
