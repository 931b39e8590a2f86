/** Arranges a result's rows as the points of a line, bar or scatter chart. */
import type { Cell } from "../api/types";
import { isNull, isNumeric } from "../pipeline/expression";
import { isMoment, label, millisOf } from "./cells";
import type { Answered } from "./types";

export interface Point {
  /** Its place on the axis, which for categories is their position. */
  x: number;
  label: string;
  /** The value of each series, to draw by. */
  ys: (number | null)[];
  /** The same values with every digit, to read. */
  cells: (Cell | undefined)[];
  /** How many rows it stands for. */
  rows: number;
}

export interface Points {
  axis: "category" | "number" | "time";
  series: string[];
  points: Point[];
  /** How many rows have a value that has no place on the axes. */
  undrawn: number;
}

/** JSON spells NaN and the infinities as text, and so none of those is finite here. */
const numberOf = (cell: Cell): number => (isNull(cell) ? NaN : Number(cell));

export function pointsOf({ chart, zone, result }: Answered): Points {
  const { columns, rows } = result;
  const type = columns[0]?.type ?? "";
  const isScatter = chart.kind === "scatter";
  const axis =
    isScatter || (chart.kind === "line" && isNumeric(type))
      ? "number"
      : chart.kind === "line" && isMoment(type)
        ? "time"
        : "category";
  const values = columns.slice(result.series ? 2 : 1, result.grid ? -1 : undefined);
  const seriesCells = result.series
    ? [...new Set(rows.map((row) => row[1] ?? ""))].sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    : [];
  const series = result.series
    ? seriesCells.map((cell) => label(cell, columns[1]?.type ?? "", zone))
    : values.map(({ name }) => name);

  const points = new Map<Cell | number, Point>();
  let undrawn = 0;
  rows.forEach((row, index) => {
    const [cell = ""] = row;
    const weight = result.grid ? Number(row.at(-1)) : 1;
    const x = axis === "category" ? points.size : axis === "time" ? millisOf(cell, type) : numberOf(cell);
    const own = row.slice(result.series ? 2 : 1).slice(0, values.length);
    const isLost = (value: Cell) => !Number.isFinite(numberOf(value)) && (isScatter || !isNull(value));
    if (!Number.isFinite(x) || own.some(isLost)) undrawn += weight;
    if (!Number.isFinite(x)) return;
    const key = isScatter ? index : cell;
    const ys = series.map(() => null);
    const point: Point = points.get(key) ?? { x, label: label(cell, type, zone), ys, cells: [], rows: weight };
    points.set(key, point);
    own.forEach((value, position) => {
      const slot = result.series ? seriesCells.indexOf(row[1] ?? "") : position;
      point.ys[slot] = Number.isFinite(numberOf(value)) ? numberOf(value) : null;
      point.cells[slot] = value;
    });
  });
  return { axis, series, points: [...points.values()].sort((a, b) => a.x - b.x), undrawn };
}
