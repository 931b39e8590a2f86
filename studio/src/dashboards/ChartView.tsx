import type { UseQueryResult } from "@tanstack/react-query";
import { memo } from "react";
import { isNull, isNumeric } from "../pipeline/expression";
import { count, counted } from "../ui/format";
import { Empty, Failure, Loading, Message, Notice } from "../ui/states";
import { grouped, label } from "./cells";
import { Plot } from "./Plot";
import { pointsOf } from "./points";
import type { Answered } from "./types";

/** A chart in whichever state its query is. Rows that may be out of date are dimmed, and say why. */
export function ChartView({ query }: { query: UseQueryResult<Answered> }) {
  const { data, error, isPlaceholderData } = query;
  if (!data) return error ? <Failure error={error} retry={query.refetch} /> : <Loading />;
  return (
    <>
      {error && (
        <Notice severity="error">
          This may be out of date. <Message text={error.message} />
        </Notice>
      )}
      <div className="stack tight chart" aria-busy={isPlaceholderData} data-stale={isPlaceholderData || Boolean(error)}>
        <Result answered={data} />
      </div>
    </>
  );
}

const Result = memo(function Result({ answered }: { answered: Answered }) {
  const { chart, result } = answered;
  const drawn = chart.kind === "number" || chart.kind === "table" ? undefined : pointsOf(answered);
  return (
    <>
      {result.rows.length === 0 && !result.truncated ? (
        <Empty title="No rows" />
      ) : drawn ? (
        <Plot answered={answered} drawn={drawn} />
      ) : chart.kind === "number" ? (
        <Numbers {...answered} />
      ) : (
        <Rows {...answered} />
      )}
      {result.truncated && (
        <p className="hint">
          These are the {chart.top > 0 ? "largest" : "first"} {count(result.rows.length)} of {count(result.total)}.
        </p>
      )}
      {result.grid && (
        <p className="hint">Points that lie close together are one dot, whose size shows their number.</p>
      )}
      {drawn && drawn.undrawn > 0 && (
        <Notice severity="warning">
          Not drawn: {counted(drawn.undrawn, chart.kind === "scatter" ? "row" : "point")} with a null or a value that is
          no finite number.
        </Notice>
      )}
      {result.ignoresRange && (
        <Notice severity="advice">The date range does not apply to this chart, which shows all dates.</Notice>
      )}
      {result.rejected > 0 && (
        <Notice severity="warning">
          <details>
            <summary>This leaves out {counted(result.rejected, "bad row")}.</summary>
            {result.reasons.map((reason, index) => (
              <p key={index}>{reason}</p>
            ))}
          </details>
        </Notice>
      )}
      {result.warnings.map((warning, index) => (
        <Notice key={index} severity="warning">
          <Message text={warning} />
        </Notice>
      ))}
    </>
  );
});

function Numbers({ result: { columns, rows }, zone }: Answered) {
  return (
    <dl className="numbers">
      {columns.map(({ name, type }, index) => {
        const cell = rows[0]?.[index] ?? "";
        return (
          <div key={name}>
            <dt>{name}</dt>
            <dd className={isNull(cell) ? "muted" : undefined}>
              {isNull(cell) ? "No value" : isNumeric(type) ? grouped(cell) : label(cell, type, zone)}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function Rows({ result: { columns, rows }, zone }: Answered) {
  const alignments = columns.map(({ type }) => (isNumeric(type) ? "number" : ""));
  return (
    <div className="result-rows" tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map(({ name }, index) => (
              <th key={name} className={alignments[index]}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, position) => (
            <tr key={position}>
              {row.map((cell, index) => (
                <td key={index} className={`${alignments[index]} ${isNull(cell) || cell === '""' ? "muted" : ""}`}>
                  {label(cell, columns[index]?.type ?? "", zone)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
