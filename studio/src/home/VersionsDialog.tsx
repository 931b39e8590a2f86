import { Download } from "lucide-react";
import { useState } from "react";
import { call, send, url, useGet } from "../api/client";
import { useMay } from "../api/privileges";
import type { App, Version } from "../api/types";
import { IconButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/files";
import { Ago } from "../ui/format";
import { Labelled } from "../ui/Labelled";
import { Empty, Loaded, Notice } from "../ui/states";

/** @param hasEdits whether the editor that opened it has a text which is not the working copy yet */
export function VersionsDialog({
  app,
  hasEdits,
  restored,
}: {
  app: string;
  hasEdits?: boolean;
  restored?: () => void;
}) {
  const may = useMay();
  const versions = useGet<Version[]>(url`apps/${app}/versions?limit=1000`);
  const current = useGet<App>(url`apps/${app}/status`).data?.version;
  const [comment, setComment] = useState("");
  const [compared, setCompared] = useState<number>();
  const freeze = (text: string) => call("POST", url`apps/${app}/versions`, { json: { comment: text } });
  const restore = async (version: number) => {
    if (!(await call<App>("GET", url`apps/${app}/status`)).version)
      await freeze(`Before version ${version} was restored`);
    await call("POST", url`apps/${app}/versions/${version}/restore`);
    restored?.();
  };
  const exportIt = async (version: number) =>
    download(
      `${app}-${version}.weir.json`,
      await (await send("GET", url`apps/${app}/export?version=${version}`)).blob(),
    );
  return (
    <Dialog
      wide
      title={`Versions of ${app}`}
      action={
        may.write
          ? { label: "Create version", staysOpen: true, run: () => freeze(comment).then(() => setComment("")) }
          : undefined
      }
    >
      {(attempt) => (
        <>
          {hasEdits && (
            <Notice severity="advice">
              This is about the saved pipeline. Your edits are in no version, and stay in the editor.
            </Notice>
          )}
          <Loaded query={versions}>
            {(all) =>
              all.length === 0 ? (
                <Empty title="No versions yet">
                  A version freezes the working copy, so that you can go back to it.
                </Empty>
              ) : (
                <table>
                  <tbody>
                    {all.map(({ version, comment, user, time }) => (
                      <tr key={version}>
                        <th scope="row">{version}</th>
                        <td>
                          {comment} {version === current && <span className="badge good">Working copy</span>}
                        </td>
                        <td className="muted">
                          {user}, <Ago time={time} />
                        </td>
                        <td>
                          <div className="row">
                            <span className="grow" />
                            <button type="button" className="small" onClick={() => setCompared(version)}>
                              Compare
                            </button>
                            <button
                              type="button"
                              className="small"
                              hidden={!may.write}
                              disabled={version === current}
                              onClick={() => attempt(() => restore(version))}
                            >
                              Restore
                            </button>
                            <IconButton
                              small
                              label={`Export version ${version}`}
                              icon={Download}
                              onClick={() => attempt(() => exportIt(version))}
                            />
                          </div>
                        </td>
                      </tr>
                    ))}
                  </tbody>
                </table>
              )
            }
          </Loaded>
          {compared && <Diff app={app} version={compared} />}
          {may.write && (
            <Labelled label="Comment for the next version">
              <input value={comment} onChange={(event) => setComment(event.target.value)} />
            </Labelled>
          )}
        </>
      )}
    </Dialog>
  );
}

function Diff({ app, version }: { app: string; version: number }) {
  return (
    <Loaded query={useGet<{ diff: string }>(url`apps/${app}/diff?from=${version}`)}>
      {({ diff }) => (
        <pre className="diff" tabIndex={0}>
          {(diff || `Version ${version} and the working copy are the same.`).split("\n").map((line, index) => (
            <div
              key={index}
              className={line.startsWith("+") ? "toned good" : line.startsWith("-") ? "toned error" : ""}
            >
              {line}
            </div>
          ))}
        </pre>
      )}
    </Loaded>
  );
}
