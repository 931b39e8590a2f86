import { useQuery } from "@tanstack/react-query";
import cronstrue from "cronstrue";
import { useState } from "react";
import { call, optional, url } from "../api/client";
import type { Schedule } from "../api/types";
import type { Parameter } from "../pipeline/document";
import { Tabs } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { dateTime } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { useOverlays } from "../ui/overlays";
import { Loaded, Notice } from "../ui/states";
import { Parameters, readParameters } from "./StartDialog";

const inWords = (cron: string) =>
  cronstrue.toString(cron, { use24HourTimeFormat: true, throwExceptionOnParseError: false, verbose: true });

export function describeSchedule({ cron, zone, every, datasets = [], all, files }: Schedule): string {
  if (cron) return inWords(cron) + (zone ? ` (${zone})` : "");
  if (every) return `Every ${every}`;
  if (files) return `When files arrive in ${files}`;
  return all ? `When ${datasets.join(" and ")} are written` : `When ${datasets.join(" or ")} is written`;
}

/** @param hasEdits whether the editor that opened it has a text which runs do not use yet */
export function ScheduleDialog({ app, instance, hasEdits }: { app: string; instance?: string; hasEdits?: boolean }) {
  const path = instance === undefined ? url`apps/${app}/schedule` : url`apps/${app}/instances/${instance}/schedule`;
  const title = `Schedule ${instance ?? app}`;
  const query = useQuery({
    queryKey: ["schedule", path],
    queryFn: () => Promise.all([optional(call<Schedule>("GET", path)), readParameters(app)]),
    gcTime: 0,
  });
  return query.data ? (
    <ScheduleForm
      title={title}
      path={path}
      present={query.data[0]}
      declared={
        instance === undefined
          ? query.data[1]
          : query.data[1].map((each) => ({ ...each, value: "As the instance has it", isRequired: false }))
      }
      hasEdits={hasEdits}
    />
  ) : (
    <Dialog title={title}>
      <Loaded query={query}>{() => null}</Loaded>
    </Dialog>
  );
}

const KINDS = [
  { id: "cron", label: "At set times" },
  { id: "every", label: "At intervals" },
  { id: "datasets", label: "When data arrives" },
  { id: "files", label: "When files arrive" },
];

function ScheduleForm({
  title,
  path,
  present,
  declared,
  hasEdits,
}: {
  title: string;
  path: string;
  present?: Schedule;
  declared: Parameter[];
  hasEdits?: boolean;
}) {
  const { tell } = useOverlays();
  const [kind, setKind] = useState(
    present?.every
      ? "every"
      : present?.datasets?.length
        ? "datasets"
        : present?.files && !present.cron
          ? "files"
          : "cron",
  );
  const [cron, setCron] = useState(present?.cron ?? "0 3 * * *");
  const [zone, setZone] = useState(present ? (present.zone ?? "") : Intl.DateTimeFormat().resolvedOptions().timeZone);
  const [every, setEvery] = useState(present?.every ?? "1h");
  const [datasets, setDatasets] = useState(present?.datasets?.join("\n") ?? "");
  const [all, setAll] = useState(present?.all ?? false);
  const [files, setFiles] = useState(present?.files ?? "");
  const [catchUp, setCatchUp] = useState(present?.catchUp ?? false);
  const [deadline, setDeadline] = useState(present?.deadline ?? "");
  const [params, setParams] = useState(present?.params ?? {});
  const save = async () => {
    const when =
      kind === "cron"
        ? { cron, files, catchUp }
        : kind === "every"
          ? { every, files, catchUp }
          : kind === "files"
            ? { files }
            : { datasets: datasets.split("\n").filter(Boolean), all };
    const hasZone = kind === "cron" || deadline !== "";
    const { next, warnings = [] } = await call<Schedule>("PUT", path, {
      json: { ...when, zone: hasZone ? zone : "", deadline, params },
    });
    tell(
      warnings.length > 0 ? "warning" : "good",
      [next ? `Scheduled. The next run is on ${dateTime(next)}.` : "Scheduled.", ...warnings].join("\n"),
    );
  };
  return (
    <Dialog title={title} action={{ label: "Schedule", run: save }}>
      {(attempt) => (
        <>
          {hasEdits && (
            <Notice severity="advice">
              Scheduled runs use the saved pipeline, and get your edits once you save them.
            </Notice>
          )}
          <Tabs label="Kind of schedule" tabs={KINDS} current={kind} choose={setKind} />
          {kind === "cron" && (
            <>
              <Labelled
                label="Cron expression"
                hint={cron.trim().split(/\s+/).length === 5 ? inWords(cron) : "Minute, hour, day, month and weekday."}
              >
                <input className="mono" required value={cron} onChange={(event) => setCron(event.target.value)} />
              </Labelled>
              <Labelled label="Time zone">
                <input
                  list="zones"
                  placeholder="The pipeline's own"
                  value={zone}
                  onChange={(event) => setZone(event.target.value)}
                />
              </Labelled>
              <datalist id="zones">
                {Intl.supportedValuesOf("timeZone").map((name) => (
                  <option key={name} value={name} />
                ))}
              </datalist>
            </>
          )}
          {kind === "every" && (
            <Labelled label="Every" hint="Such as `30s`, `15m`, `6h` or `1d`.">
              <input className="mono" required value={every} onChange={(event) => setEvery(event.target.value)} />
            </Labelled>
          )}
          {kind === "datasets" && (
            <Labelled label="Datasets" hint="One on each line. It runs when another pipeline has written any of them.">
              <textarea
                className="mono"
                required
                value={datasets}
                onChange={(event) => setDatasets(event.target.value)}
              />
            </Labelled>
          )}
          {kind === "datasets" ? (
            <label className="row">
              <input type="checkbox" checked={all} onChange={(event) => setAll(event.target.checked)} />
              Wait until all are written for the same time
            </label>
          ) : (
            <Labelled
              label="Files"
              hint={kind === "files" ? "A folder or a glob." : "A path that each run waits for, if any."}
            >
              <input
                className="mono"
                required={kind === "files"}
                value={files}
                onChange={(event) => setFiles(event.target.value)}
              />
            </Labelled>
          )}
          {(kind === "cron" || kind === "every") && (
            <label className="row">
              <input type="checkbox" checked={catchUp} onChange={(event) => setCatchUp(event.target.checked)} />
              Catch up missed runs one by one
            </label>
          )}
          <Labelled label="Deadline" hint="Such as `06:00`. A run that has not come or not ended by then is a notice.">
            <input className="mono" value={deadline} onChange={(event) => setDeadline(event.target.value)} />
          </Labelled>
          <Parameters declared={declared} params={params} set={setParams} />
          {present && (
            <button
              type="button"
              className="start"
              onClick={() => attempt(() => call("DELETE", path), { thenClose: true })}
            >
              Remove the schedule
            </button>
          )}
        </>
      )}
    </Dialog>
  );
}
