import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { postOnce, url, useGet } from "../api/client";
import type { Backfill, Params } from "../api/types";
import { link } from "../shell/route";
import { Dialog, type Attempt } from "../ui/Dialog";
import { isActive, Status } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Loaded } from "../ui/states";
import { Parameters, readParameters } from "./StartDialog";

/** Runs an app for a range of days, and shows how the days of its backfills went. */
export function BackfillDialog({ app }: { app: string }) {
  const path = url`apps/${app}/backfills`;
  const backfills = useGet<Backfill[]>(path, { refetchInterval: 1000 });
  const declared = useQuery({ queryKey: ["parameters", app], queryFn: () => readParameters(app), gcTime: 0 });
  const [from, setFrom] = useState("");
  const [to, setTo] = useState("");
  const [params, setParams] = useState<Params>({});
  const [isSending, setSending] = useState(false);
  const post = async (where: string, json: object = {}) => {
    setSending(true);
    await postOnce(where, json).finally(() => setSending(false));
    await backfills.refetch();
  };
  const start = async () => {
    await post(path, { from, to, params });
    setFrom("");
    setTo("");
  };
  return (
    <Dialog title={`Backfill ${app}`} wide>
      {(attempt) => (
        <>
          <Labelled label="First day">
            <input type="date" value={from} max={to} onChange={(event) => setFrom(event.target.value)} />
          </Labelled>
          <Labelled label="Last day" hint="The days run one after another, each with its own `${run:date}`.">
            <input type="date" value={to} min={from} onChange={(event) => setTo(event.target.value)} />
          </Labelled>
          <Parameters declared={declared.data ?? []} params={params} set={setParams} />
          <button
            type="button"
            className="primary start"
            disabled={!from || !to || isSending}
            onClick={() => attempt(start)}
          >
            Start the backfill
          </button>
          <Loaded query={backfills}>
            {(all) =>
              all.map((backfill) => (
                <Days
                  key={backfill.id}
                  backfill={backfill}
                  attempt={attempt}
                  send={(action) => post(path + url`/${backfill.id}/${action}`)}
                />
              ))
            }
          </Loaded>
        </>
      )}
    </Dialog>
  );
}

function Days({
  backfill: { from, to, instance, queued, days },
  attempt,
  send,
}: {
  backfill: Backfill;
  attempt: Attempt;
  send: (action: "retry" | "stop") => Promise<void>;
}) {
  const isBusy = queued || days.some(({ status }) => isActive(status));
  const left = days.filter(({ status }) => ["FAILED", "KILLED", "WAITING"].includes(status)).length;
  return (
    <section className="backfill" aria-label={`${from} to ${to}`}>
      <header>
        <h3>
          {from} to {to}
          {instance && ` (${instance})`}
        </h3>
        {(isBusy || left > 0) && (
          <button type="button" onClick={() => attempt(() => send(isBusy ? "stop" : "retry"))}>
            {isBusy ? "Stop" : `Run the other ${left === 1 ? "day" : `${left} days`}`}
          </button>
        )}
      </header>
      <ul>
        {days.map(({ day, status, runId }) => (
          <li key={day}>
            {runId ? <a href={link("run", runId)}>{day}</a> : day}
            {status === "UNKNOWN" ? "No longer kept" : <Status status={status === "WAITING" ? "PENDING" : status} />}
          </li>
        ))}
      </ul>
    </section>
  );
}
