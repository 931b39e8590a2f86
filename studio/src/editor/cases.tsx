import { useState } from "react";
import { call, optional, url, useGet } from "../api/client";
import type { Request } from "../api/previews";
import type { CaseOutcome, Differences } from "../api/types";
import { CellValue } from "../data/Grid";
import { ERRORS } from "../pipeline/outline";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";
import { useOverlays } from "../ui/overlays";
import type { Editing } from "./editing";

/** Runs an app's golden cases on a text. */
export const runCases = async (app: string, pipeline: string, bounds: string): Promise<CaseOutcome[]> =>
  (await optional(call<string[]>("GET", url`apps/${app}/cases`)))?.length
    ? call<CaseOutcome[]>("POST", url`apps/${app}/test` + bounds, { json: { pipeline } })
    : [];

/** Asks for a name, and records a preview as the golden case of that name. */
export function RecordCaseDialog({
  editing: { app, bounds, checked },
  request,
  shown,
}: {
  editing: Editing;
  request: Request;
  shown: string;
}) {
  const { tell } = useOverlays();
  const taken = useGet<string[]>(url`apps/${app}/cases`).data;
  const [name, setName] = useState("");
  // A case of the whole would fail as soon as an unfinished pipeline grew.
  const isWhole = shown === ERRORS || checked?.review.problems.every(({ severity }) => severity === "advice");
  const run = async () => {
    await call("PUT", url`apps/${app}/cases/${name}` + bounds, {
      json: { ...request, app: undefined, capture: undefined, stage: isWhole ? undefined : shown },
    });
    tell("good", `Recorded the golden case ${name}.`);
  };
  return (
    <Dialog title="Make a golden case" action={{ label: taken?.includes(name) ? "Replace the case" : "Record", run }}>
      <p>
        It keeps the real records of this preview, and what{" "}
        {isWhole ? "each stage gives" : `${shown} and the stages before it give`}. Each save then checks that they still
        give the same.
      </p>
      <Labelled label="Name" hint="Letters, digits, hyphens and underscores.">
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Labelled>
    </Dialog>
  );
}

/** Why a case failed. */
export const CaseFailure = ({ outcome: { failure, parts } }: { outcome: CaseOutcome }) =>
  parts
    ? parts.map(({ text, table }) => (
        <div key={text} className="stack tight">
          <p>{text}</p>
          {table && <DifferenceTable {...table} />}
        </div>
      ))
    : failure && <pre className="diff">{failure}</pre>;

function DifferenceTable({ columns, rows, more }: Differences) {
  const side = (sign: string, tone: string, cells: string[], differing: number[]) =>
    cells.length > 0 && (
      <tr className={tone}>
        <th scope="row" className="toned">
          {sign}
        </th>
        {cells.map((cell, column) => {
          const value = <CellValue cell={cell} limit={differing.includes(column) ? 2000 : 60} />;
          // A text and a number can look alike, so a cell that differs shows its quotes.
          return <td key={column}>{differing.includes(column) ? <mark>{cell || value}</mark> : value}</td>;
        })}
      </tr>
    );
  return (
    <div className="differences" tabIndex={0}>
      <table className="mono">
        <thead>
          <tr>
            <td />
            {columns.map((name) => (
              <th key={name}>{name}</th>
            ))}
          </tr>
        </thead>
        {rows.map(({ first, second, differing }, index) => (
          <tbody key={index}>
            {side("-", "error", first, differing)}
            {side("+", "good", second, differing)}
          </tbody>
        ))}
      </table>
      {more > 0 && <p className="hint">And {more} more.</p>}
    </div>
  );
}
