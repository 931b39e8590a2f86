import { memo, useMemo, useState } from "react";
import {
  CartesianGrid,
  ResponsiveContainer,
  Scatter,
  ScatterChart,
  useXAxisScale,
  useYAxisScale,
  XAxis,
  YAxis,
} from "recharts";
import { colour, Details, HEIGHT, MARGIN, VALUE_AXIS, type PlotProps } from "./plotParts";
import type { Point, Points } from "./points";

interface Hovered {
  point: Point;
  left: number;
  top: number;
}

/**
 * A scatter chart. Recharts takes seconds over thousands of its own symbols, so it is given only the corners to fit the
 * axes to, and the dots are plain circles.
 */
export function Dots({ drawn }: PlotProps) {
  const [hovered, setHovered] = useState<Hovered>();
  const corners = useMemo(() => {
    const xs = drawn.points.map(({ x }) => x);
    const ys = drawn.points.flatMap(({ ys }) => ys.filter((y) => y !== null));
    return ys.length === 0 ? [] : [Math.min, Math.max].map((end) => ({ x: end(...xs), y: end(...ys) }));
  }, [drawn]);
  return (
    <div className="dots">
      <ResponsiveContainer height={HEIGHT}>
        <ScatterChart margin={MARGIN} accessibilityLayer={false}>
          <CartesianGrid stroke="var(--line)" />
          <XAxis dataKey="x" domain={["auto", "auto"]} {...VALUE_AXIS} />
          <YAxis dataKey="y" domain={["auto", "auto"]} width="auto" {...VALUE_AXIS} />
          <Scatter data={corners} shape={<g />} isAnimationActive={false} />
          <Circles drawn={drawn} hover={setHovered} />
        </ScatterChart>
      </ResponsiveContainer>
      {hovered && drawn.points.includes(hovered.point) && (
        <div className="hovered" style={{ left: hovered.left, top: hovered.top }}>
          <Details point={hovered.point} series={drawn.series} />
        </div>
      )}
    </div>
  );
}

const Circles = memo(function Circles({
  drawn: { points },
  hover,
}: {
  drawn: Points;
  hover: (hovered?: Hovered) => void;
}) {
  const across = useXAxisScale();
  const up = useYAxisScale();
  if (!across || !up) return null;
  const most = Math.max(...points.map(({ rows }) => rows));
  return (
    <g onPointerLeave={() => hover(undefined)}>
      {points.flatMap((point, index) =>
        point.ys.map((y, series) => {
          if (y === null) return null;
          const [left = 0, top = 0] = [across(point.x), up(y)];
          return (
            <circle
              key={`${index} ${series}`}
              cx={left}
              cy={top}
              r={most === 1 ? 2.8 : Math.sqrt(2 + (12 * point.rows) / most)}
              fill={colour(series)}
              onPointerEnter={() => hover({ point, left, top })}
            />
          );
        }),
      )}
    </g>
  );
});
