import { Bar, BarChart, CartesianGrid, Line, LineChart, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { clockZone } from "./cells";
import { Dots } from "./Dots";
import { BASE_AXIS, colour, Details, HEIGHT, MARGIN, short, VALUE_AXIS, type PlotProps } from "./plotParts";
import type { Point } from "./points";
import type { Answered } from "./types";

const DAY = 86_400_000;

const clipped = (text = "") => (text.length > 22 ? `${text.slice(0, 21)}…` : text);

/** A line, bar or scatter chart, with its legend. */
export function Plot({ answered, drawn }: PlotProps) {
  const { columns, series } = answered.result;
  const Drawing = { line: Lines, bar: Bars }[answered.chart.kind as string] ?? Dots;
  return (
    <div className="stack tight">
      <Drawing answered={answered} drawn={drawn} />
      <ul className="legend">
        {drawn.series.map((name, index) => (
          <li key={index}>
            <i style={{ background: colour(index) }} /> <span className="clip">{name}</span>
          </li>
        ))}
        <li className="muted">
          <span className="clip">
            {series && columns[2]?.name} by {columns[0]?.name}
          </span>
        </li>
      </ul>
    </div>
  );
}

const tooltip = (series: string[], cursor: object) => (
  <Tooltip
    isAnimationActive={false}
    cursor={cursor}
    filterNull={false}
    content={({ payload }) => (
      <Details point={(payload[0] as { payload?: Point } | undefined)?.payload} series={series} />
    )}
  />
);

/** Writes times with as much as tells them apart over the span of the points. */
function timeTicks({ result, zone }: Answered, points: Point[]): (millis: number) => string {
  const type = result.columns[0]?.type ?? "";
  const span = (points.at(-1)?.x ?? 0) - (points[0]?.x ?? 0);
  const day = { month: "short", day: "numeric", year: span > 300 * DAY ? "numeric" : undefined } as const;
  const time = { hour: "2-digit", minute: "2-digit", second: span < 600_000 ? "2-digit" : undefined } as const;
  const parts = type === "date" || span > 10 * DAY ? day : span < DAY ? time : { ...day, ...time };
  const format = new Intl.DateTimeFormat("en", { ...parts, hourCycle: "h23", timeZone: clockZone(type, zone) });
  return (millis) => format.format(millis);
}

function Lines({ answered, drawn: { axis, series, points } }: PlotProps) {
  const step = Math.ceil(points.length / 40);
  const scale =
    axis === "category"
      ? { tickFormatter: (position: number) => clipped(points[position]?.label) }
      : ({
          type: "number",
          domain: ["dataMin", "dataMax"],
          ticks: points.filter((_, index) => index % step === 0).map(({ x }) => x),
          tickFormatter: axis === "time" ? timeTicks(answered, points) : short,
        } as const);
  return (
    <ResponsiveContainer height={HEIGHT}>
      <LineChart data={points} margin={MARGIN}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis dataKey="x" minTickGap={28} padding={{ left: 8, right: 8 }} {...BASE_AXIS} {...scale} />
        <YAxis width="auto" {...VALUE_AXIS} />
        {tooltip(series, { stroke: "var(--edge)" })}
        {series.map((_, index) => (
          <Line
            key={index}
            dataKey={`ys.${index}`}
            stroke={colour(index)}
            strokeWidth={2}
            dot={
              (points.length <= 60 || points.filter(({ ys }) => ys[index] !== null).length === 1) && {
                r: 2.5,
                fill: colour(index),
              }
            }
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </ResponsiveContainer>
  );
}

/** A ranking, or a few bars with names, lie on their side so that each name can be read. */
function Bars({ answered: { chart, result }, drawn: { series, points } }: PlotProps) {
  const liesDown = points.length <= 50 && (chart.top > 0 || result.columns[0]?.type === "string");
  // Only counts and sums add up to something.
  const stacks = result.series && ["count", "sum"].includes(chart.values[0]?.aggregate ?? "");
  const names = { ...BASE_AXIS, dataKey: "x", tickFormatter: (position: number) => clipped(points[position]?.label) };
  const rowHeight = stacks ? 20 : 10 + 10 * series.length;
  return (
    <ResponsiveContainer height={liesDown ? Math.max(HEIGHT, 40 + points.length * rowHeight) : HEIGHT}>
      <BarChart
        data={points}
        margin={MARGIN}
        layout={liesDown ? "vertical" : "horizontal"}
        stackOffset="sign"
        barGap={1}
      >
        <CartesianGrid vertical={liesDown} horizontal={!liesDown} stroke="var(--line)" />
        {liesDown ? <XAxis {...VALUE_AXIS} /> : <XAxis type="category" minTickGap={16} {...names} />}
        {liesDown ? (
          <YAxis type="category" width="auto" interval={0} tickLine={false} {...names} />
        ) : (
          <YAxis width="auto" {...VALUE_AXIS} />
        )}
        {tooltip(series, { fill: "var(--hover)" })}
        {series.map((_, index) => (
          <Bar
            key={index}
            dataKey={`ys.${index}`}
            stackId={stacks ? "all" : undefined}
            fill={colour(index)}
            maxBarSize={36}
            radius={stacks ? 0 : 2}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
    </ResponsiveContainer>
  );
}
