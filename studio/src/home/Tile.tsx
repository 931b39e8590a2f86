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
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call, send, url } from "../api/client";
import type { App, Draft, Instance } from "../api/types";
import { unsaved } from "../editor/storage";
import { link } from "../shell/route";
import { Menu } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/files";
import { Ago, count, counted, duration, isActive, Status } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { useOverlays } from "../ui/overlays";
import { Notice } from "../ui/states";
import { BackfillDialog } from "./BackfillDialog";
import { InstancesDialog } from "./InstancesDialog";
import { describeSchedule, ScheduleDialog } from "./ScheduleDialog";
import { start } from "./StartDialog";
import { VersionsDialog } from "./VersionsDialog";

export interface Pipeline {
  name: string;
  app?: App;
  draft?: Draft;
}

export function Tile({ name, app, draft }: Pipeline) {
  const { open, act } = useOverlays();
  const isTemplate = (app?.instances ?? 0) > 0;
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
        {app && (!isTemplate || app.lastRun) && <Status status={app.state} />}
      </div>
      <dl className="facts">
        {app ? (
          <Facts app={app} />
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
        {isActive(app?.state) ? (
          <button onClick={() => act(() => call("POST", url`apps/${name}/stop`))}>
            <Square /> Stop
          </button>
        ) : isTemplate ? (
          <button onClick={() => open(<InstancesDialog app={name} />)}>
            <Layers /> Instances
          </button>
        ) : (
          <button disabled={!app || app.missingConnections.length > 0} onClick={() => act(() => start(name, open))}>
            <Play /> Start
          </button>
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
                  { label: "Schedule", icon: CalendarClock, run: () => open(<ScheduleDialog app={name} />) },
                  { label: "Backfill", icon: CalendarRange, run: () => open(<BackfillDialog app={name} />) },
                  { label: "Instances", icon: Layers, run: () => open(<InstancesDialog app={name} />) },
                  { label: "Versions", icon: History, run: () => open(<VersionsDialog app={name} />) },
                  { label: "Clone", icon: Copy, run: () => open(<CloneDialog app={name} />) },
                  { label: "Export", icon: Download, run: () => act(exportIt) },
                ]
              : [],
            [{ label: "Delete", icon: Trash2, run: () => open(<DeleteDialog name={name} app={app} />) }],
          ]}
        />
      </div>
    </article>
  );
}

function Facts({ app: { name, lastRun, schedule, version, author, instances } }: { app: App }) {
  return (
    <>
      {instances > 0 && <InstanceStates app={name} />}
      {(instances === 0 || lastRun) && (
        <>
          <dt>Last run</dt>
          <dd>
            {lastRun ? (
              <a href={link("run", lastRun.runId)}>
                <Ago time={lastRun.created} />
              </a>
            ) : (
              "None"
            )}
            {lastRun?.status === "SUCCEEDED" && `, ${count(lastRun.written)} written in ${duration(lastRun.seconds)}`}
          </dd>
        </>
      )}
      <dt>Schedule</dt>
      <dd>
        {schedule ? describeSchedule(schedule) : "None"}
        {schedule?.next && (
          <span className="muted">
            , next <Ago time={schedule.next} />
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

function InstanceStates({ app }: { app: string }) {
  const path = url`apps/${app}/instances`;
  const { data = [] } = useQuery({
    queryKey: [path],
    queryFn: () => call<Instance[]>("GET", path),
    refetchInterval: 5000,
  });
  const [active, failed] = [
    data.filter(({ state }) => isActive(state)),
    data.filter(({ state }) => state === "FAILED"),
  ];
  return (
    <>
      <dt>Instances</dt>
      <dd>
        {counted(data.length, "instance")}, {active.length} running, {failed.length} failed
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
