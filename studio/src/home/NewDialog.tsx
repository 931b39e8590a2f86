import { useState } from "react";
import { call, upload, url } from "../api/client";
import { unsaved } from "../editor/storage";
import { literal } from "../pipeline/document";
import { freeName } from "../pipeline/outline";
import { addStage, setHeading } from "../pipeline/wiring";
import { go } from "../shell/route";
import { Dialog } from "../ui/Dialog";
import { stemOf } from "../ui/files";
import { Labelled } from "../ui/Labelled";

export function NewDialog({ taken }: { taken: string[] }) {
  const [name, setName] = useState("");
  const [file, setFile] = useState<File>();
  const create = async () => {
    if (taken.includes(name)) throw new Error(`There is a pipeline called "${name}" already.`);
    // No URL can name these.
    if (/^\.\.?$/.test(name)) throw new Error("A name needs more than dots.");
    let pipeline = setHeading("", "name", literal(name));
    if (file) {
      const source = {
        name: freeName([], stemOf(file.name)),
        type: "read-file",
        properties: { path: await upload(file.name, file) },
      };
      pipeline = addStage(pipeline, new Map(), source, []);
    }
    await call("PUT", url`drafts/${name}`, { json: { pipeline }, headers: { "If-None-Match": "*" } });
    unsaved.clear(name);
    go("pipelines", name);
  };
  return (
    <Dialog title="New pipeline" action={{ label: "Create", run: create }}>
      <Labelled label="Name">
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Labelled>
      <Labelled
        label="Data file"
        hint="CSV, JSON, Parquet and more, up to 8 MB. Leave it out to read from the server's files or a database."
      >
        <input
          type="file"
          onChange={({ target }) => {
            setFile(target.files?.[0]);
            setName(name || stemOf(target.files?.[0]?.name ?? ""));
          }}
        />
      </Labelled>
    </Dialog>
  );
}
