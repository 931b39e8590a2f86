import {
  Activity,
  CalendarClock,
  CalendarRange,
  Copy,
  Download,
  History,
  Layers,
  Play,
  Square,
  Trash2,
  Workflow,
} from "lucide-react";
import { useState } from "react";
import { call, send, url, useGet } from "../api/client";
import { useMay } from "../api/privileges";
import type { App, Draft, Instance, Runnable } from "../api/types";
import { unsaved } from "../editor/storage";
import { link } from "../shell/route";
import { Menu, OnceButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/files";
import { Ago, count, counted, duration, isActive, Status } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { useOverlays } from "../ui/overlays";
import { Notice } from "../ui/states";
import { BackfillDialog } from "./BackfillDialog";
import { InstancesDialog } from "./InstancesDialog";
import { describeSchedule, ScheduleDialog } from "./ScheduleDialog";
import { readParameters, startRun, withParameters } from "./StartDialog";
import { VersionsDialog } from "./VersionsDialog";

export interface Pipeline {
  name: string;
  app?: App;
  draft?: Draft;
}

/** A template is running while any of its instances is, and has failed while the last run of any has. */
const overall = (all: Runnable[]): Runnable["state"] =>
  (["RUNNING", "PENDING", "FAILED", "KILLED", "SUCCEEDED"] as const).find((wanted) =>
    all.some(({ state }) => state === wanted),
  ) ?? "IDLE";

export function Tile({ name, app, draft }: Pipeline) {
  const { open, act } = useOverlays();
  const isTemplate = (app?.instances ?? 0) > 0;
  const may = useMay();
  const instances = useGet<Instance[]>(url`apps/${name}/instances`, {
    enabled: isTemplate,
    refetchInterval: ({ state }) => (state.data?.some((each) => isActive(each.state)) ? 1000 : 5000),
  }).data;
  const state = app && (!isTemplate ? app.state : instances && overall([app, ...instances]));
  const start = async () => withParameters(name, await readParameters(name), open, (params) => startRun(name, params));
  const exportIt = async () =>
    download(`${name}.weir.json`, await (await send("GET", url`apps/${name}/export`)).blob());
  return (
    <article className="card tile" aria-label={name}>
      <div className="row">
        <span className={`glyph ${isTemplate ? "role-sink" : "good"}`}>{isTemplate ? <Layers /> : <Workflow />}</span>
        <h2 className="grow clip">
          <a href={link("pipelines", name)}>{name}</a>
        </h2>
        {isTemplate && <span className="badge role-sink">Template</span>}
        {draft && <span className="badge warning">Draft</span>}
        {state && <Status status={state} />}
      </div>
      <dl className="facts">
        {app ? (
          <Facts app={app} instances={isTemplate ? (instances ?? []) : []} />
        ) : (
          <>
            <dt>Saved</dt>
            <dd>
              {draft && <Ago time={draft.time} />} <span className="muted">by {draft?.author}</span>
            </dd>
          </>
        )}
      </dl>
      {isActive(app?.state) && <progress aria-label="Progress" max={100} value={app?.lastRun?.percent ?? 0} />}
      {app && app.missingConnections.length > 0 && (
        <Notice severity="warning">
          It needs the connection {app.missingConnections.join(", ")}. <code>weir connections put</code> adds one.
        </Notice>
      )}
      <div className="row">
        {may.execute && isActive(state) && (
          <OnceButton onClick={() => act(() => call("POST", url`apps/${name}/stop`))}>
            <Square /> {isTemplate ? "Stop all" : "Stop"}
          </OnceButton>
        )}
        {isTemplate && (
          <button onClick={() => open(<InstancesDialog app={name} />)}>
            <Layers /> Instances
          </button>
        )}
        {may.execute && !isActive(state) && !isTemplate && (
          <OnceButton disabled={!app || app.missingConnections.length > 0} onClick={() => act(start)}>
            <Play /> Start
          </OnceButton>
        )}
        <a className="button" href={link("pipelines", name)}>
          Open
        </a>
        <span className="grow" />
        <Menu
          label={`Actions for ${name}`}
          groups={[
            app
              ? [
                  { label: "Runs", icon: Activity, run: () => location.assign(link("runs", name)) },
                  may.execute && {
                    label: "Schedule",
                    icon: CalendarClock,
                    run: () => open(<ScheduleDialog app={name} />),
                  },
                  may.execute && {
                    label: "Backfill",
                    icon: CalendarRange,
                    run: () => open(<BackfillDialog app={name} />),
                  },
                  { label: "Instances", icon: Layers, run: () => open(<InstancesDialog app={name} />) },
                  { label: "Versions", icon: History, run: () => open(<VersionsDialog app={name} />) },
                  may.write && { label: "Clone", icon: Copy, run: () => open(<CloneDialog app={name} />) },
                  { label: "Export", icon: Download, run: () => act(exportIt) },
                ]
              : [],
            [may.write && { label: "Delete", icon: Trash2, run: () => open(<DeleteDialog name={name} app={app} />) }],
          ]}
        />
      </div>
    </article>
  );
}

function Facts({ app, instances }: { app: App; instances: Instance[] }) {
  const { schedule, version, author } = app;
  const [lastRun] = [app, ...instances]
    .flatMap((each) => each.lastRun ?? [])
    .sort((a, b) => Date.parse(b.created) - Date.parse(a.created));
  const [next] = [app, ...instances]
    .flatMap((each) => each.schedule?.next ?? [])
    .sort((a, b) => Date.parse(a) - Date.parse(b));
  const those = (test: (instance: Instance) => unknown) => instances.filter(test).length;
  const scheduled = those((each) => each.schedule);
  const schedules = [
    schedule && describeSchedule(schedule),
    scheduled > 0 && `${scheduled} of ${counted(instances.length, "instance")}`,
  ];
  return (
    <>
      {instances.length > 0 && (
        <>
          <dt>Instances</dt>
          <dd>
            {counted(instances.length, "instance")}, {those(({ state }) => isActive(state))} running,{" "}
            {those(({ state }) => state === "FAILED")} failed
          </dd>
        </>
      )}
      <dt>Last run</dt>
      <dd>
        {lastRun ? (
          <a href={link("run", lastRun.runId)}>
            <Ago time={lastRun.created} />
          </a>
        ) : (
          "None"
        )}
        {lastRun?.instance && ` (${lastRun.instance})`}
        {lastRun?.status === "SUCCEEDED" && `, ${count(lastRun.written)} written in ${duration(lastRun.seconds)}`}
      </dd>
      <dt>Schedule</dt>
      <dd>
        {schedules.filter(Boolean).join(", and ") || "None"}
        {next && (
          <span className="muted">
            , next <Ago time={next} />
          </span>
        )}
      </dd>
      <dt>Version</dt>
      <dd>
        {version ?? "Working copy"} <span className="muted">by {author}</span>
      </dd>
    </>
  );
}

function CloneDialog({ app }: { app: string }) {
  const [name, setName] = useState(`${app}-copy`);
  return (
    <Dialog
      title={`Clone ${app}`}
      action={{ label: "Clone", run: () => call("POST", url`apps/${app}/clone`, { json: { name } }) }}
    >
      <Labelled label="Name" hint="The clone writes to the same places until you change them.">
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Labelled>
    </Dialog>
  );
}

function DeleteDialog({ name, app }: Pipeline) {
  const run = () => call("DELETE", app ? url`apps/${name}` : url`drafts/${name}`).then(() => unsaved.clear(name));
  return (
    <Dialog title={`Delete ${name}?`} action={{ label: "Delete", danger: true, run }}>
      <p>
        {app
          ? "Its draft, versions, golden cases and schedule go with it, and its runs are stopped. Its history and its data stay."
          : "The draft cannot be brought back."}
      </p>
    </Dialog>
  );
}
