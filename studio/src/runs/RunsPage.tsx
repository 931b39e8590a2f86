import { useInfiniteQuery } from "@tanstack/react-query";
import { call, url } from "../api/client";
import type { Run } from "../api/types";
import { link, useTitle } from "../shell/route";
import { Ago, count, duration, isActive, Status } from "../ui/format";
import { Empty, Loaded } from "../ui/states";
import { RunCharts } from "./RunCharts";
import "./runs.css";

const PAGE = 50;

/** @param app empty for the runs of all */
export default function RunsPage({ app }: { app: string }) {
  const path = app ? url`apps/${app}/workflows/main/runs` : "runs";
  const query = useInfiniteQuery({
    queryKey: [path],
    queryFn: ({ pageParam }) => call<Run[]>("GET", path + url`?limit=${PAGE}&before=${pageParam}`),
    initialPageParam: "",
    getNextPageParam: (page) => (page.length < PAGE ? undefined : page.at(-1)?.runId),
    select: ({ pages }) => pages.flat(),
    refetchInterval: ({ state }) => (state.data?.pages[0]?.some(({ status }) => isActive(status)) ? 1000 : 5000),
  });
  useTitle(app ? `Runs of ${app}` : "Runs");
  return (
    <div className="page">
      <div className="row wrap">
        <h1 className="grow">{app ? `Runs of ${app}` : "Runs"}</h1>
        {app && (
          <a className="button" href={link("pipelines", app)}>
            Open the pipeline
          </a>
        )}
      </div>
      <Loaded query={query}>
        {(runs) =>
          runs.length === 0 ? (
            <div className="card">
              <Empty title="Nothing has run yet">
                Runs from here, from schedules and from the command line are all listed.{" "}
                <a href={link()}>Start a pipeline</a>.
              </Empty>
            </div>
          ) : (
            <>
              <RunCharts runs={runs.filter((run) => run.app === (app || runs[0]?.app))} app={app ? "" : runs[0]?.app} />
              <div className="card wide-table">
                <RunTable runs={runs} />
              </div>
            </>
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <button className="start" onClick={() => void query.fetchNextPage()}>
          Show earlier runs
        </button>
      )}
    </div>
  );
}

function RunTable({ runs }: { runs: Run[] }) {
  return (
    <table>
      <thead>
        <tr>
          {["Run", "Pipeline", "Status", "Started"].map((name) => (
            <th key={name}>{name}</th>
          ))}
          {["Duration", "Read", "Written", "Rejected"].map((name) => (
            <th key={name} className="number">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {runs.map((run) => (
          <tr key={run.runId}>
            <td>
              <a className="mono" href={link("run", run.runId)}>
                {run.runId}
              </a>
            </td>
            <td>
              <a href={link("runs", run.app)}>{run.app}</a> <span className="muted">{run.instance}</span>
            </td>
            <td>
              <Status status={run.status} /> {run.status === "RUNNING" && `${run.percent ?? 0}%`}
            </td>
            <td>
              <Ago time={run.created} />{" "}
              <span className="muted">by {run.trigger === "schedule" ? "its schedule" : run.user}</span>
            </td>
            <td className="number">{duration(run.seconds)}</td>
            <td className="number">{count(run.read)}</td>
            <td className="number">{count(run.written)}</td>
            <td className={run.rejected ? "number toned warning" : "number"}>{count(run.rejected)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
