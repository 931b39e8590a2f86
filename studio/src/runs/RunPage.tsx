import { Database, Square } from "lucide-react";
import { Fragment } from "react";
import { call, url, useGet } from "../api/client";
import { useMay } from "../api/privileges";
import type { Metadata, Report } from "../api/types";
import { StoredRecords } from "../data/StoredRecords";
import { link, linkWith, setParams, useParams, useTitle } from "../shell/route";
import { Tabs } from "../ui/controls";
import { Ago, count, counted, dateTime, duration, isActive, Status } from "../ui/format";
import { useOverlays } from "../ui/overlays";
import { Loaded, Message, Notice } from "../ui/states";
import { Log } from "./Log";
import { BatchCharts } from "./RunCharts";
import { batchSeries } from "./series";
import "./runs.css";

export default function RunPage({ id }: { id: string }) {
  const query = useGet<Report>(url`runs/${id}`, {
    refetchInterval: ({ state }) => isActive(state.data?.status) && 400,
  });
  useTitle(`Run ${id}`);
  return (
    <div className="page">
      <Loaded query={query}>{(run) => <RunView run={run} />}</Loaded>
    </div>
  );
}

const TABS = ["Log", "Details", "Tasks", "Pipeline"];

function RunView({ run }: { run: Report }) {
  const { act } = useOverlays();
  const may = useMay();
  const { tab = "Log" } = useParams();
  const tabs = [...TABS, ...(run.keptRejects && may.execute ? ["Rejects"] : [])].map((name) => ({
    id: name,
    label: name,
  }));
  const active = isActive(run.status);
  const elapsed = run.seconds ?? (run.started ? Math.max(0, Date.now() - Date.parse(run.started)) / 1000 : undefined);
  const points = batchSeries(run.batches ?? []);
  const figures = {
    Read: count(run.read),
    [active && !run.batches ? "To be written" : "Written"]: count(run.written),
    Rejected: count(run.rejected),
    Duration: duration(elapsed),
    ...(run.batches && { "Keys in state": count(points.at(-1)?.state) }),
  };
  return (
    <>
      <div className="row wrap">
        <h1>{run.app}</h1>
        <Status status={run.status} />
        <span className="grow muted">
          <code>{run.runId}</code>, <Ago time={run.created} />
        </span>
        {active && may.execute && (
          <button onClick={() => act(() => call("POST", url`runs/${run.runId}/stop`))}>
            <Square /> Stop
          </button>
        )}
        <a className="button" href={link("runs", run.app)}>
          All its runs
        </a>
        <a className="button" href={link("pipelines", run.app)}>
          Open the pipeline
        </a>
      </div>
      {active && !run.batches && <progress aria-label="Progress" max={100} value={run.percent ?? 0} />}
      {run.failureMessage && (
        <Notice severity={run.status === "FAILED" ? "error" : "warning"}>
          <Message text={run.failureMessage} />
          {run.nextAttempt && ` It is tried again on ${dateTime(run.nextAttempt)}.`}
          {run.keptRejects && may.execute && (
            <div>
              <a href={linkWith({ tab: "Rejects" }, "run", run.runId)}>See the rejects</a>
            </div>
          )}
        </Notice>
      )}
      {run.status === "SUCCEEDED" && <Outputs run={run} />}
      <dl className="figures">
        {Object.entries(figures).map(([name, figure]) => (
          <div key={name} className="card">
            <dt>{name}</dt>
            <dd>{figure || "–"}</dd>
          </div>
        ))}
      </dl>
      {Object.entries(run.measures ?? {}).map(([stage, measures]) => (
        <section key={stage} className="card stack tight" aria-label={`Measures of ${stage}`}>
          <h2>Measures of {stage}</h2>
          <dl className="facts">
            {Object.entries(measures).map(([name, value]) => (
              <Fragment key={name}>
                <dt>{name}</dt>
                <dd>{value}</dd>
              </Fragment>
            ))}
          </dl>
        </section>
      ))}
      {points.length > 0 && <BatchCharts points={points} />}
      {Object.keys(run.stages).length > 0 && <Stages run={run} />}
      <section className="card stack wide-table">
        <Tabs label="About the run" tabs={tabs} current={tab} choose={(id) => setParams({ tab: id })} />
        {tab === "Log" && <Log run={run.runId} active={active} />}
        {tab === "Details" && <Details run={run} />}
        {tab === "Tasks" && <Tasks run={run} />}
        {tab === "Rejects" && <StoredRecords path={url`runs/${run.runId}/rejects/previews`} />}
        {tab === "Pipeline" && <PipelineText run={run.runId} />}
      </section>
    </>
  );
}

function Outputs({ run }: { run: Report }) {
  // The catalog hears of a run just after its end.
  const { data = [] } = useGet<(Metadata & { path: string })[]>(
    url`apps/${run.app}/workflows/main/runs/${run.runId}/metadata`,
    { retry: 3, retryDelay: 500 },
  );
  const written = data.filter(
    ({ scope, path, properties }) =>
      scope === "SYSTEM" && path.startsWith("datasets/") && properties["last-run"] === run.runId,
  );
  return (
    written.length > 0 && (
      <div className="row wrap">
        <span className="muted">It wrote</span>
        {written.map(({ path, properties }) => (
          <a
            key={path}
            className="button"
            title={properties.location}
            href={linkWith({ run: run.runId }, "catalog", path)}
          >
            <Database /> <span className="clip">{properties.name}</span>
          </a>
        ))}
      </div>
    )
  );
}

function Stages({ run }: { run: Report }) {
  const stages = Object.entries(run.stages);
  const most = Math.max(1, ...stages.map(([, counts]) => Math.max(counts.in, counts.out)));
  const [rates, rejects] = [new Map(Object.entries(run.rates ?? {})), new Map(Object.entries(run.rejects ?? {}))];
  return (
    <section className="card wide-table">
      <table aria-label="Stages">
        <thead>
          <tr>
            <th>Stage</th>
            <th className="number">In</th>
            <th className="number">Out</th>
            <td />
            <th className="number">Records/s</th>
            <th>Rejects</th>
          </tr>
        </thead>
        <tbody>
          {stages.map(([name, counts]) => (
            <tr key={name}>
              <td>{name}</td>
              <td className="number">{count(counts.in)}</td>
              <td className="number">{count(counts.out)}</td>
              <td className="share">
                <div style={{ width: `${(100 * counts.out) / most}%` }} />
              </td>
              <td className="number muted">{count(rates.get(name))}</td>
              <td>
                <div className="row wrap">
                  {Object.entries(rejects.get(name) ?? (counts.errors > 0 ? { rejected: counts.errors } : {})).map(
                    ([code, number]) => (
                      <span key={code} className="badge warning">
                        {count(number)} {code}
                      </span>
                    ),
                  )}
                </div>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

function Details({ run }: { run: Report }) {
  const facts = {
    Started: `${dateTime(run.started ?? run.created)} by ${run.user} (${run.trigger})`,
    Instance: run.instance,
    Version: run.version,
    Attempt: run.attempt,
    Jobs: run.jobs,
    "Stopped by": run.stoppedBy,
    ...Object.fromEntries(Object.entries(run.params).map(([key, value]) => [`\${${key}}`, value])),
  };
  return (
    <dl className="facts">
      {Object.entries(facts).map(([name, value]) => (
        <Fragment key={name}>
          {value !== undefined && <dt>{name}</dt>}
          {value !== undefined && <dd>{value}</dd>}
        </Fragment>
      ))}
      {run.applications.map(({ applicationId: id, link: address }) => (
        <Fragment key={id}>
          <dt>On YARN</dt>
          <dd>
            <a href={/^https?:/.test(address) ? address : undefined} rel="noreferrer" target="_blank">
              {id}
            </a>
          </dd>
        </Fragment>
      ))}
      {Object.entries(run.files ?? {}).map(([stage, files]) => (
        <Fragment key={stage}>
          <dt>
            {stage} read {counted(files.count, "file")}
          </dt>
          <dd>
            <pre className="scroller">{files.paths.join("\n")}</pre>
          </dd>
        </Fragment>
      ))}
    </dl>
  );
}

function Tasks({ run: { tasks = [], taskCount = 0 } }: { run: Report }) {
  return tasks.length === 0 ? (
    <p className="muted">Tasks are listed once the run's jobs have ended.</p>
  ) : (
    <table>
      <thead>
        <tr>
          <th>{tasks.length < taskCount ? `The slowest of ${count(taskCount)} tasks` : "Task"}</th>
          <th>Job</th>
          <th>Stages</th>
          <th className="number">Duration</th>
        </tr>
      </thead>
      <tbody>
        {tasks.map((task) => (
          <tr key={task.attempt}>
            <td className="mono">{task.attempt}</td>
            <td>{task.job}</td>
            <td>{Object.keys(task.stages).join(", ")}</td>
            <td className="number clip">{duration(task.millis / 1000)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function PipelineText({ run }: { run: string }) {
  return (
    <Loaded query={useGet<{ text: string }>(url`runs/${run}/pipeline?text=true`)}>
      {({ text }) => <pre>{text}</pre>}
    </Loaded>
  );
}
