import { useState, type ReactNode } from "react";
import { call, postOnce, url } from "../api/client";
import type { Params } from "../api/types";
import { parametersOf, parse, type Parameter } from "../pipeline/document";
import { Dialog } from "../ui/Dialog";
import { Labelled } from "../ui/Labelled";
import { Notice } from "../ui/states";

export async function readParameters(app: string): Promise<Parameter[]> {
  return parametersOf(parse((await call<{ text: string }>("GET", url`apps/${app}?text=true`)).text));
}

/** Gives the run's id. */
export const startRun = async (app: string, params: Params): Promise<string> =>
  (await postOnce<{ runId: string }>(url`apps/${app}/workflows/main/runs`, { params })).runId;

/** Asks for a run's parameters if the pipeline has any, and then starts it. */
export async function withParameters(
  app: string,
  declared: Parameter[],
  open: (dialog: ReactNode) => void,
  run: (params: Params) => Promise<unknown>,
): Promise<void> {
  if (declared.length === 0) await run({});
  else open(<StartDialog app={app} declared={declared} run={run} />);
}

function StartDialog({
  app,
  declared,
  run,
}: {
  app: string;
  declared: Parameter[];
  run: (params: Params) => Promise<unknown>;
}) {
  const [params, setParams] = useState<Params>({});
  return (
    <Dialog title={`Run ${app}`} action={{ label: "Start", run: () => run(params) }}>
      <Parameters declared={declared} params={params} set={setParams} />
    </Dialog>
  );
}

/** One that is left empty has its default. A value for a parameter that has been renamed or removed can be moved or dropped. */
export function Parameters({
  declared,
  params,
  set,
}: {
  declared: Parameter[];
  params: Params;
  set: (params: Params) => void;
}) {
  const given = new Map(Object.entries(params));
  const change = (key: string, value: string) =>
    set(Object.fromEntries([...new Map(given).set(key, value)].filter(([, each]) => each !== "")));
  const move = (old: string, next: string) => {
    const moved = new Map(given);
    moved.delete(old);
    set(Object.fromEntries(next ? moved.set(next, given.get(old) ?? "") : moved));
  };
  const strays = [...given]
    .filter(([name]) => !declared.some(({ key }) => key === name))
    .map(([name, value]) => (
      <Notice key={name} severity="warning">
        <div className="stack tight">
          <div>
            The pipeline no longer has the parameter <code>{name}</code>, which is set to <code>{value}</code> here.
          </div>
          <div className="row wrap">
            {declared.map(({ key }) => (
              <button key={key} type="button" className="small" onClick={() => move(name, key)}>
                Use it for {key}
              </button>
            ))}
            <button type="button" className="small" onClick={() => move(name, "")}>
              Remove it
            </button>
          </div>
        </div>
      </Notice>
    ));
  const inputs = declared.map(({ key, value, isRequired }) => (
    <Labelled key={key} label={key}>
      <input
        className="mono"
        required={isRequired}
        placeholder={value}
        value={given.get(key) ?? ""}
        onChange={(event) => change(key, event.target.value)}
      />
    </Labelled>
  ));
  return [...strays, ...inputs];
}
