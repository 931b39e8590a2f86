import { useQuery } from "@tanstack/react-query";
import { CalendarClock, Download, Pencil, Play, Plus, Square, Trash2 } from "lucide-react";
import { useState } from "react";
import { call, postOnce, send, url, useGet } from "../api/client";
import { useMay } from "../api/privileges";
import type { Instance, Params } from "../api/types";
import { link } from "../shell/route";
import { IconButton, OnceButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/files";
import { Status } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { useClose, useOverlays } from "../ui/overlays";
import { Empty, Loaded, Notice } from "../ui/states";
import { describeSchedule, ScheduleDialog } from "./ScheduleDialog";
import { Parameters, readParameters } from "./StartDialog";

/** @param warnings about the instance that has just been saved */
export function InstancesDialog({ app, warnings = [] }: { app: string; warnings?: string[] }) {
  const { open } = useOverlays();
  const close = useClose();
  const may = useMay();
  const instances = useGet<Instance[]>(url`apps/${app}/instances`, { refetchInterval: 1000 });
  const [unchosen, setUnchosen] = useState<string[]>([]);
  const names = instances.data?.map(({ name }) => name) ?? [];
  const chosen = names.filter((name) => !unchosen.includes(name));
  const order = (verb: string) => postOnce(url`apps/${app}/${verb}`, { instances: chosen });
  const template = async () =>
    download(`${app}-template.json`, await (await send("GET", url`apps/${app}/template`)).blob());
  const confirmDelete = (name: string) => {
    const run = () =>
      call("DELETE", url`apps/${app}/instances/${name}`).then(() => open(<InstancesDialog app={app} />));
    open(
      <Dialog title={`Delete the instance ${name}?`} action={{ label: "Delete", danger: true, run }}>
        <p>Its schedule goes with it, and its runs are stopped.</p>
      </Dialog>,
    );
  };
  return (
    <Dialog wide title={`Instances of ${app}`}>
      {(attempt) => (
        <>
          <div className="row">
            <button type="button" hidden={!may.write} onClick={() => open(<InstanceDialog app={app} taken={names} />)}>
              <Plus /> New instance
            </button>
            <IconButton label="Download the configuration template" icon={Download} onClick={() => attempt(template)} />
            <span className="grow" />
            <button
              type="button"
              hidden={!may.execute}
              disabled={chosen.length === 0}
              onClick={() => attempt(() => order("stop"))}
            >
              <Square /> Stop
            </button>
            <OnceButton
              hidden={!may.execute}
              className="primary"
              disabled={chosen.length === 0}
              onClick={() => attempt(() => order("start"))}
            >
              <Play /> Start {chosen.length || ""}
            </OnceButton>
          </div>
          {warnings.map((warning) => (
            <Notice key={warning} severity="warning">
              {warning}
            </Notice>
          ))}
          <Loaded query={instances}>
            {(all) =>
              all.length === 0 ? (
                <Empty title="No instances yet">
                  An instance runs this pipeline with parameters of its own, and makes it a template.
                </Empty>
              ) : (
                <table>
                  <tbody>
                    {all.map((instance) => (
                      <tr key={instance.name}>
                        <td>
                          <label className="row">
                            <input
                              type="checkbox"
                              checked={chosen.includes(instance.name)}
                              onChange={({ target }) =>
                                setUnchosen(
                                  target.checked
                                    ? unchosen.filter((name) => name !== instance.name)
                                    : [...unchosen, instance.name],
                                )
                              }
                            />
                            {instance.name}
                          </label>
                        </td>
                        <td className="muted">
                          <code>
                            {Object.entries(instance.params)
                              .map(([key, value]) => `${key}=${value}`)
                              .join(" ")}
                          </code>
                          <div>{instance.schedule && describeSchedule(instance.schedule)}</div>
                        </td>
                        <td>
                          <a
                            href={instance.lastRun && link("run", instance.lastRun.runId)}
                            onClick={() => instance.lastRun && close()}
                          >
                            <Status status={instance.state} />
                          </a>
                        </td>
                        <td className="number clip">
                          <IconButton
                            small
                            label={`Edit ${instance.name}`}
                            icon={Pencil}
                            hidden={!may.write}
                            onClick={() => open(<InstanceDialog app={app} present={instance} taken={[]} />)}
                          />
                          <IconButton
                            small
                            label={`Schedule ${instance.name}`}
                            icon={CalendarClock}
                            hidden={!may.execute}
                            onClick={() => open(<ScheduleDialog app={app} instance={instance.name} />)}
                          />
                          <IconButton
                            small
                            label={`Delete ${instance.name}`}
                            icon={Trash2}
                            hidden={!may.write}
                            onClick={() => confirmDelete(instance.name)}
                          />
                        </td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              )
            }
          </Loaded>
        </>
      )}
    </Dialog>
  );
}

function InstanceDialog({ app, present, taken }: { app: string; present?: Instance; taken: string[] }) {
  const { open } = useOverlays();
  const declared = useQuery({ queryKey: ["parameters", app], queryFn: () => readParameters(app) });
  const [name, setName] = useState(present?.name ?? "");
  const [params, setParams] = useState<Params>(present?.params ?? {});
  const save = async () => {
    if (taken.includes(name)) throw new Error(`There is an instance called "${name}" already.`);
    const saved = await call<{ warnings?: string[] }>("PUT", url`apps/${app}/instances/${name}`, { json: { params } });
    open(<InstancesDialog app={app} warnings={saved.warnings} />);
  };
  return (
    <Dialog title={present ? `Edit ${present.name}` : `New instance of ${app}`} action={{ label: "Save", run: save }}>
      <Labelled label="Name">
        <input
          required
          disabled={present !== undefined}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      </Labelled>
      <Loaded query={declared}>
        {(all) =>
          all.length + Object.keys(params).length > 0 ? (
            <Parameters declared={all} params={params} set={setParams} />
          ) : (
            <p className="hint">The pipeline has no parameters, so its instances all do the same.</p>
          )
        }
      </Loaded>
    </Dialog>
  );
}
