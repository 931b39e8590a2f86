import { useVirtualizer } from "@tanstack/react-virtual";
import { useEffect, useId, useMemo, useRef, type KeyboardEvent } from "react";
import type { Cell, Field, Profile, Records } from "../api/types";
import { cellText, isNull, isNumeric, shortType } from "../pipeline/expression";
import { Menu, type MenuItem } from "../ui/controls";
import { Spark } from "./ProfilePane";

const [HEAD, ROW, GUTTER] = [74, 26, 48];
const CHARACTER = 7.25;

/** Row -1 is the heading. */
interface Cursor {
  row: number;
  column: number;
}

/** It is given the cell under the cursor, if that is in the column. */
export type ColumnMenu = (field: Field, cell?: Cell) => MenuItem[][];

interface Props {
  records: Records;
  profiles: ReadonlyMap<string, Profile>;
  isNew: (field: string) => boolean;
  cursor: Cursor;
  move: (cursor: Cursor) => void;
  menuOf?: ColumnMenu;
}

export function CellValue({ cell, limit }: { cell: Cell; limit: number }) {
  if (isNull(cell) || cell === '""')
    return <span className="absent">{cell === "" ? "absent" : cell === "null" ? "null" : "empty"}</span>;
  const text = cellText(cell).replace(/\r?\n|\r/g, "↵");
  return text.length > limit ? `${text.slice(0, limit)}…` : text;
}

/** Only the cells in view are in the page. */
export function Grid({ records: { columns, rows }, profiles, isNew, cursor, move, menuOf }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const id = useId();
  const widths = useMemo(
    () =>
      columns.map(({ name, type }, index) => {
        const longest = rows.reduce(
          (most, row) => Math.max(most, row[index]?.length ?? 0),
          Math.max(name.length + 4, shortType(type).length),
        );
        // A number is never cut short.
        return Math.round(Math.max(104, Math.min(isNumeric(type) ? Infinity : 320, longest * CHARACTER + 22)));
      }),
    [columns, rows],
  );
  const down = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW,
    paddingStart: HEAD,
    scrollPaddingStart: HEAD,
    overscan: 8,
  });
  const across = useVirtualizer({
    horizontal: true,
    count: columns.length,
    getScrollElement: () => box.current,
    estimateSize: (index) => widths[index] ?? 0,
    paddingStart: GUTTER,
    scrollPaddingStart: GUTTER,
    overscan: 6,
  });
  useEffect(() => across.measure(), [across, widths]);
  useEffect(() => across.scrollToIndex(cursor.column), [across, cursor.column]);

  const onKeyDown = (event: KeyboardEvent) => {
    if (event.target !== box.current) return;
    const steps: Record<string, [number, number]> = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      PageUp: [-10, 0],
      PageDown: [10, 0],
      Home: event.ctrlKey ? [-Infinity, 0] : [0, -Infinity],
      End: event.ctrlKey ? [Infinity, 0] : [0, Infinity],
    };
    const step = steps[event.key];
    if (!step) return;
    event.preventDefault();
    const row = Math.max(-1, Math.min(rows.length - 1, cursor.row + step[0]));
    const column = Math.max(0, Math.min(columns.length - 1, cursor.column + step[1]));
    move({ row, column });
    down.scrollToIndex(Math.max(0, row));
  };
  const visible = across
    .getVirtualItems()
    .flatMap(({ index, start, size }) =>
      columns[index] ? [{ index, field: columns[index], style: { left: start, width: size } }] : [],
    );
  const at = (row: number, column: number) => ({
    id: `${id}${row}-${column}`,
    "aria-colindex": column + 1,
    "aria-selected": row === cursor.row && column === cursor.column,
    onClick: () => move({ row, column }),
  });
  return (
    <div
      ref={box}
      className="grid"
      role="grid"
      aria-label="Records"
      aria-rowcount={rows.length + 1}
      aria-colcount={columns.length}
      aria-activedescendant={`${id}${cursor.row}-${cursor.column}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div style={{ width: across.getTotalSize(), height: down.getTotalSize() }}>
        <div className="heading" role="row" aria-rowindex={1} style={{ height: HEAD }}>
          {visible.map(({ index, field, style }) => (
            <div
              key={index}
              role="columnheader"
              aria-label={field.name}
              className={`${isNew(field.name) ? "new" : ""} ${index === cursor.column ? "current" : ""}`}
              style={style}
              {...at(-1, index)}
              onClick={() => index !== cursor.column && move({ row: -1, column: index })}
            >
              <div className="row">
                <b className="grow clip" title={field.name}>
                  {field.name}
                </b>
                {menuOf && (
                  <Menu
                    small
                    label={`Column ${field.name}`}
                    groups={menuOf(field, index === cursor.column ? rows[cursor.row]?.[index] : undefined)}
                  />
                )}
              </div>
              <div className="hint clip" title={field.type}>
                {shortType(field.type)}
              </div>
              <Spark profile={profiles.get(field.name)} rows={rows.length} />
            </div>
          ))}
        </div>
        {down.getVirtualItems().map(({ index: row, start }) => (
          <div key={row} className="record" role="row" aria-rowindex={row + 2} style={{ top: start, height: ROW }}>
            <span aria-hidden style={{ width: GUTTER }}>
              {row + 1}
            </span>
            {visible.map(({ index, field, style }) => (
              <div
                key={index}
                role="gridcell"
                className={`${isNumeric(field.type) ? "number" : ""} ${isNew(field.name) ? "new" : ""}`}
                style={style}
                {...at(row, index)}
              >
                <CellValue cell={rows[row]?.[index] ?? ""} limit={200} />
              </div>
            ))}
          </div>
        ))}
      </div>
    </div>
  );
}
