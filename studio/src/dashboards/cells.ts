/** Shows the cells of a chart's result. None is made a JavaScript number on the way, so no digit is lost. */
import type { Cell } from "../api/types";
import { cellText, isNull } from "../pipeline/expression";

export const isMoment = (type: string): boolean => ["date", "timestamp", "timestamptz"].includes(type);

/** With commas between the thousands of a plain number. */
export function grouped(cell: Cell): string {
  if (isNull(cell)) return "null";
  const [, whole, fraction = ""] = /^(-?\d+)(\.\d+)?$/.exec(cell) ?? [];
  return whole ? whole.replace(/\B(?=(\d{3})+$)/g, ",") + fraction : cellText(cell);
}

/** Milliseconds since 1970. A date or a time with no zone is placed in UTC, and `clockZone` shows it so again. */
export const millisOf = (cell: Cell, type: string): number =>
  Date.parse(cellText(cell) + (type === "timestamp" ? "Z" : ""));

export const clockZone = (type: string, zone: string): string => (type === "timestamptz" ? zone : "UTC");

/** A cell as a table or a tooltip shows it. An instant is on the clocks of the dashboard's zone, with its offset. */
export function label(cell: Cell, type: string, zone: string): string {
  if (isNull(cell)) return "null";
  const text = cellText(cell);
  if (type === "timestamp") return text.replace("T", " ");
  if (type !== "timestamptz" || Number.isNaN(Date.parse(text))) return text === "" ? "empty" : text;
  const parts = clockIn(zone).formatToParts(Date.parse(text));
  const part = (name: string) => parts.find(({ type }) => type === name)?.value ?? "";
  const day = `${part("year").padStart(4, "0")}-${part("month")}-${part("day")}`;
  const fraction = /\.\d+/.exec(text)?.[0] ?? "";
  const offset = part("timeZoneName").replace("GMT", "") || "+00:00";
  return `${day} ${part("hour")}:${part("minute")}:${part("second")}${fraction}${offset}`;
}

const clocks = new Map<string, Intl.DateTimeFormat>();

function clockIn(timeZone: string): Intl.DateTimeFormat {
  const two = "2-digit";
  const clock =
    clocks.get(timeZone) ??
    new Intl.DateTimeFormat("en", {
      timeZone,
      year: "numeric",
      month: two,
      day: two,
      hour: two,
      minute: two,
      second: two,
      hourCycle: "h23",
      timeZoneName: "longOffset",
    });
  clocks.set(timeZone, clock);
  return clock;
}
