import { useState } from "react";
import { call, hasStatus, optional, send, url } from "../api/client";
import { unsaved } from "../editor/storage";
import { parse, textOf } from "../pipeline/document";
import { go } from "../shell/route";
import { Radios } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { stemOf } from "../ui/files";
import { Labelled } from "../ui/Labelled";
import { useOverlays, type Controls } from "../ui/overlays";
import { Message, Notice } from "../ui/states";

/** The export's definitions of the datasets that would read another namespace's data. */
type Unbound = Record<string, { path?: unknown }>;

const isYaml = (file: File) => /\.ya?ml$/i.test(file.name);

/** The name that a pipeline's file, or an export, gives itself. */
export async function nameIn(file: File): Promise<string> {
  const text = await file.text();
  if (isYaml(file)) return textOf(parse(text).get("name", true)) || stemOf(file.name);
  try {
    return String((JSON.parse(text) as { name?: string }).name ?? stemOf(file.name));
  } catch {
    throw new Error(`${file.name} is neither an exported pipeline nor a file whose name ends in .yaml.`);
  }
}

/** A pipeline's own file becomes a draft, since it may be unfinished. Where the name is taken it is an edit of that pipeline. */
async function importDraft(file: File, name: string): Promise<void> {
  const pipeline = (await file.text()).replaceAll("\r\n", "\n");
  const base = (await optional(send("GET", url`apps/${name}`)))?.headers.get("ETag") ?? "";
  await call("PUT", url`drafts/${name}`, { json: { pipeline, base }, headers: { "If-None-Match": "*" } }).catch(
    (error: unknown) => {
      throw hasStatus(error, 412)
        ? new Error(`"${name}" has a draft already. Open it, and save or discard that first.`)
        : error;
    },
  );
  unsaved.clear(name);
  go("pipelines", name);
}

/** Deploys an export. Its warnings stay on show until they are closed. */
async function post(path: string, body: Blob | string, { open, tell }: Controls): Promise<void> {
  const { name, warnings } = await call<{ name: string; warnings: string[] }>("POST", path, { body });
  if (warnings.length === 0) return tell("good", `Imported ${name}.`);
  open(
    <Dialog wide title={`Imported ${name}, with warnings`}>
      {warnings.map((warning) => (
        <Notice key={warning} severity="warning">
          <Message text={warning} />
        </Notice>
      ))}
    </Dialog>,
  );
}

const CLASHES: [string, string][] = [
  ["new", "Import it as a new pipeline, with a number after its name"],
  ["version", "Make it a new version, and keep the present one as a version too"],
  ["overwrite", "Overwrite the working copy"],
];

export function ImportDialog({ file, proposed, taken }: { file: File; proposed: string; taken: string[] }) {
  const overlays = useOverlays();
  const [name, setName] = useState(proposed);
  const [clash, setClash] = useState("new");
  const isTaken = taken.includes(name);
  const path = url`import?name=${name}&clash=${isTaken ? clash : ""}`;
  const importExport = () =>
    post(path, file, overlays).catch((error: unknown) => {
      const { unbound } = hasStatus(error, 409) ? (error.answer as { unbound?: Unbound }) : {};
      if (!unbound) throw error;
      overlays.open(<BindDialog file={file} path={path} unbound={unbound} />);
    });
  return (
    <Dialog
      title={`Import ${file.name}`}
      action={{ label: "Import", run: isYaml(file) ? () => importDraft(file, name) : importExport }}
    >
      <Labelled
        label="Name"
        hint={
          isTaken
            ? `A pipeline has that name already.${isYaml(file) ? " The file opens as an edit of it, which you can save or discard." : ""}`
            : undefined
        }
      >
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Labelled>
      {isTaken && !isYaml(file) && <Radios choices={CLASHES} chosen={clash} choose={setClash} />}
    </Dialog>
  );
}

function BindDialog({ file, path: target, unbound }: { file: File; path: string; unbound: Unbound }) {
  const overlays = useOverlays();
  const [paths, setPaths] = useState(new Map<string, string>());
  const [accepted, setAccepted] = useState<string[]>([]);
  const run = async () => {
    const bind = Object.fromEntries([...paths].filter(([name]) => !accepted.includes(name)));
    const exported = JSON.parse(await file.text()) as object;
    await post(target, JSON.stringify({ ...exported, bind, accept: accepted }), overlays);
  };
  return (
    <Dialog title="Choose the data that it reads" action={{ label: "Import", run }}>
      <p>These datasets lead to the data of the namespace that the pipeline was exported from.</p>
      {Object.entries(unbound).map(([name, definition]) => {
        const isAccepted = accepted.includes(name);
        const path = typeof definition.path === "string" ? definition.path : undefined;
        return (
          <div key={name} className="stack">
            {path === undefined ? (
              <p>To have {name} read other data, define it in this namespace before you import the pipeline.</p>
            ) : (
              <Labelled label={`Path of ${name}`}>
                <input
                  required
                  disabled={isAccepted}
                  value={paths.get(name) ?? ""}
                  onChange={(event) => setPaths(new Map(paths).set(name, event.target.value))}
                />
              </Labelled>
            )}
            <label className="row">
              <input
                type="checkbox"
                required={path === undefined}
                checked={isAccepted}
                onChange={() =>
                  setAccepted(isAccepted ? accepted.filter((each) => each !== name) : [...accepted, name])
                }
              />
              Let {name} go on reading {path ?? JSON.stringify({ ...definition, schema: undefined })}
            </label>
          </div>
        );
      })}
    </Dialog>
  );
}
