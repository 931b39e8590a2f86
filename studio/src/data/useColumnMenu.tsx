import {
  ArrowDownWideNarrow,
  ArrowUpNarrowWide,
  Funnel,
  Group,
  PaintBucket,
  PenLine,
  Plus,
  Scissors,
  SquareFunction,
  Table2,
} from "lucide-react";
import type { Records } from "../api/types";
import { useEditing } from "../editor/editing";
import { fieldsAt, scopeOf } from "../forms/scope";
import { step } from "../pipeline/steps";
import { useOverlays } from "../ui/overlays";
import type { ColumnMenu } from "./Grid";
import {
  FillDialog,
  FilterDialog,
  GroupDialog,
  NewColumnDialog,
  PivotDialog,
  RenameDialog,
  TransformDialog,
} from "./stepDialogs";
import { useColumnEdits, type Site } from "./useColumnEdits";

/** Each choice adds a stage. */
export function useColumnMenu(records: Records | undefined, site: Site | undefined): ColumnMenu | undefined {
  const editing = useEditing();
  const { open, act } = useOverlays();
  const { add, remove, rename } = useColumnEdits(site ?? { port: "", readers: [] });
  if (!records || !site || editing.isReadOnly) return undefined;
  return (field, cell) => {
    const known = fieldsAt(editing, site.port);
    const props = { field, cell, records, add, scope: scopeOf(editing, known.length > 0 ? known : records.columns) };
    return [
      [
        { label: "Filter", icon: Funnel, run: () => open(<FilterDialog {...props} />) },
        { label: "Transform", icon: SquareFunction, run: () => open(<TransformDialog {...props} />) },
        { label: "Fill missing", icon: PaintBucket, run: () => open(<FillDialog {...props} />) },
      ],
      [
        { label: "Rename", icon: PenLine, run: () => open(<RenameDialog {...props} rename={rename} />) },
        { label: "New column", icon: Plus, run: () => open(<NewColumnDialog {...props} />) },
        { label: "Remove", icon: Scissors, run: () => act(() => remove(field.name)) },
      ],
      [
        { label: "Group by", icon: Group, run: () => open(<GroupDialog {...props} />) },
        { label: "Pivot", icon: Table2, run: () => open(<PivotDialog {...props} />) },
        { label: "Sort ascending", icon: ArrowUpNarrowWide, run: () => act(() => add(step.sort(field.name, "asc"))) },
        {
          label: "Sort descending",
          icon: ArrowDownWideNarrow,
          run: () => act(() => add(step.sort(field.name, "desc"))),
        },
      ],
    ];
  };
}
