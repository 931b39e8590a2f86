/** What the line, bar and scatter charts share. */
import { counted } from "../ui/format";
import { grouped } from "./cells";
import type { Point, Points } from "./points";
import type { Answered } from "./types";

export interface PlotProps {
  answered: Answered;
  drawn: Points;
}

export const HEIGHT = 250;
const TICK = { fill: "var(--muted)", fontSize: 11 };
export const MARGIN = { top: 8, right: 18, bottom: 0, left: 0 };
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 8 });
const plain = new Intl.NumberFormat("en", { useGrouping: "min2", maximumSignificantDigits: 10 });
export const short = (value: number) => (Math.abs(value) < 10_000 ? plain : compact).format(value);
export const BASE_AXIS = { tick: TICK, stroke: "var(--edge)" };
export const VALUE_AXIS = {
  type: "number",
  tick: TICK,
  tickFormatter: short,
  axisLine: false,
  tickLine: false,
} as const;

export const colour = (series: number) => `var(--series-${series + 1})`;

/** What a point stands for, with every digit. */
export function Details({ point, series }: { point?: Point; series: string[] }) {
  return (
    point && (
      <div className="details">
        <b>{point.label}</b>
        {series.map((name, index) => {
          const cell = point.cells[index];
          return (
            cell !== undefined && (
              <div key={index} className="row">
                <i style={{ background: colour(index) }} /> <span className="grow clip">{name}</span>
                <span className="number">{grouped(cell)}</span>
              </div>
            )
          );
        })}
        {point.rows > 1 && <span className="muted">The mean of {counted(point.rows, "row")}</span>}
      </div>
    )
  );
}
