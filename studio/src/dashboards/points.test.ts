import { expect, test } from "vitest";
import { grouped, label } from "./cells";
import { pointsOf } from "./points";
import type { Answered } from "./types";

const answered = (kind: string, types: string[], rows: string[][], layout = {}) =>
  ({
    chart: { kind },
    zone: "UTC",
    result: { columns: types.map((type, index) => ({ name: `c${index}`, type })), rows, ...layout },
  }) as Answered;

test("a line has a point for each x with a value for each series, and counts the rows that it cannot place", () => {
  const rows = [
    ['"2024-01-02"', '"b"', "2"],
    ['"2024-01-01"', '"b"', "9007199254740993"],
    ['"2024-01-02"', '"a"', "3"],
    ["null", '"a"', "4"],
  ];
  const { series, points, undrawn } = pointsOf(answered("line", ["date", "string", "long"], rows, { series: true }));
  expect(series).toEqual(["a", "b"]);
  expect(points.map(({ label, cells }) => [label, ...cells])).toEqual([
    ["2024-01-01", undefined, "9007199254740993"],
    ["2024-01-02", "3", "2"],
  ]);
  expect(undrawn).toBe(1);
});

test("a cell of a grid that has no place counts for all its rows", () => {
  const rows = [
    ["1.5", "2.5", "10"],
    ["1.5", "null", "7"],
    ['"NaN"', "1", "2"],
  ];
  expect(pointsOf(answered("scatter", ["double", "double", "long"], rows, { grid: true })).undrawn).toBe(9);
});

test("cells keep every digit", () => {
  expect(grouped("-1801439850948198600000.250")).toBe("-1,801,439,850,948,198,600,000.250");
  expect(label('"2024-03-30T23:00:00.000001Z"', "timestamptz", "Europe/Paris")).toBe(
    "2024-03-31 00:00:00.000001+01:00",
  );
});
