import { Trash2, Upload, X } from "lucide-react";
import { useState } from "react";
import { upload, useGet } from "../api/client";
import type { Property, StageType } from "../api/types";
import { StageGlyph } from "../canvas/icons";
import { useEditing } from "../editor/editing";
import { Problems } from "../editor/Problems";
import { read, type Value } from "../pipeline/document";
import { marksOn, withoutMarks } from "../pipeline/marks";
import { canConnect, removeStage, renameStage, setInputs, setProperty } from "../pipeline/wiring";
import { capacityOf, ERRORS, portsOf, roleOf, type Stage } from "../pipeline/outline";
import { IconButton } from "../ui/controls";
import { pickFile } from "../ui/files";
import { Grouped } from "../ui/Labelled";
import { useOverlays } from "../ui/overlays";
import { Notice, Prose } from "../ui/states";
import { ownProperty, PropertyInput } from "./PropertyInput";
import { QueryInput } from "./QueryInput";
import { fieldsAt, scopeOf } from "./scope";
import { StaleFields } from "./StaleFields";

const DATASET = ownProperty("dataset", "Its name in the catalog; by default its path or its table.");
const MAX = ownProperty("max", "The most rejects that a run may have: a number, or a share such as `0.1%`.");
const FEW = 4;

export function StageForm({ stage }: { stage: Stage }) {
  const editing = useEditing();
  const { types, document, change, checked, select } = editing;
  const { act } = useOverlays();
  const type = types.get(stage.type);
  const connections = useGet<{ name: string }[]>("connections", { enabled: type?.connection !== undefined });
  const valueOf = (name: string) => read(document, stage.block, name);
  const set = (key: string, value: Value) =>
    change((text) => setProperty(text, types, stage.name, key, value), `${stage.name}.${key}`);

  const given = valueOf("connection") ? (type?.connection ?? []) : [];
  const properties: Property[] = [
    ...(type?.connection
      ? [
          ownProperty("connection", `A named connection, which gives ${type.connection.join(", ")}.`, {
            kind: "choice",
            choices: connections.data?.map(({ name }) => name) ?? [],
          }),
        ]
      : []),
    ...(type?.properties ?? []).map((each) => (given.includes(each.name) ? { ...each, required: false } : each)),
    ...(roleOf(type) !== "transform" && !type?.properties.some(({ name }) => name === "dataset") ? [DATASET] : []),
    ...(stage.name === ERRORS ? [MAX] : []),
  ];
  // Which are folded away is settled once, so that none moves while it is being typed in.
  const [upFront] = useState(() =>
    properties
      .filter((each, index) => index < FEW || each.required || each.askedFor || valueOf(each.name) !== undefined)
      .map(({ name }) => name),
  );
  const [left, right] = [stage.inputs[0], stage.inputs[1] ?? stage.inputs[0]].map((port) =>
    scopeOf(editing, fieldsAt(editing, port)),
  );
  const textIn = (value: Value | undefined) => (typeof value === "string" ? value : "");
  const input = (property: Property) =>
    property.query ? (
      <Grouped key={property.name} label={property.name} hint={property.doc}>
        <QueryInput stage={stage} value={textIn(valueOf(property.name))} set={(text) => set(property.name, text)} />
      </Grouped>
    ) : (
      left && (
        <PropertyInput
          key={property.name}
          property={property}
          value={valueOf(property.name)}
          set={(value) => set(property.name, value)}
          scope={left}
          otherScope={right}
        />
      )
    );
  const folded = properties.filter(({ name }) => !upFront.includes(name));

  return (
    <div className="stack">
      <div className="row">
        <StageGlyph type={type} />
        <Name stage={stage} />
        <IconButton
          label="Delete the stage"
          icon={Trash2}
          onClick={() => change((text) => removeStage(text, types, stage.name)) && select(stage.inputs[0])}
        />
      </div>
      <p className="hint">
        <b>{stage.type}.</b>{" "}
        <Prose text={stage.name === ERRORS ? "Gets every reject that no stage takes." : (type?.doc ?? "")} />
      </p>
      {stage.name !== ERRORS && capacityOf(type) > 0 && <Inputs stage={stage} type={type} />}
      {stage.type === "read-file" && (
        <button
          className="start"
          onClick={() => pickFile((file) => act(async () => set("path", await upload(file.name, file))))}
        >
          <Upload /> Upload a file
        </button>
      )}
      {properties.filter(({ name }) => upFront.includes(name)).map(input)}
      {folded.length > 0 && (
        <details className="example">
          <summary>More settings</summary>
          <div className="stack">
            <span />
            {folded.map(input)}
          </div>
        </details>
      )}
      {type?.example && (
        <details className="example">
          <summary>Example</summary>
          <pre>{type.example}</pre>
        </details>
      )}
      <div className="stack tight findings">
        {marksOn(stage).length > 0 && (
          <Notice severity="warning">
            {marksOn(stage).join(" ")}{" "}
            <button className="small" onClick={() => change((text) => withoutMarks(text, types, stage.name))}>
              I have checked it
            </button>
          </Notice>
        )}
        <Problems problems={checked?.problems.get(stage.name)} />
        <StaleFields stage={stage} />
      </div>
    </div>
  );
}

/** It changes when it is left, since a name that is half typed may be another stage's. */
function Name({ stage }: { stage: Stage }) {
  const { types, change, select } = useEditing();
  const [name, setName] = useState(stage.name);
  const commit = () => {
    if (name !== stage.name && change((text) => renameStage(text, types, stage.name, name))) select(name);
    else setName(stage.name);
  };
  return (
    <input
      aria-label="Stage name"
      data-commits-on-blur
      disabled={stage.name === ERRORS}
      value={name}
      onChange={(event) => setName(event.target.value)}
      onBlur={commit}
      onKeyDown={({ key }) => key === "Enter" && commit()}
    />
  );
}

function Inputs({ stage, type }: { stage: Stage; type: StageType | undefined }) {
  const { types, stages, checked, change } = useEditing();
  const capacity = capacityOf(type);
  const open = stages
    .flatMap((each) => [...portsOf(each, types, checked?.review), `${each.name}.${ERRORS}`])
    .filter((port) => canConnect(stages, types, port, stage));
  const slots = stage.inputs.length < capacity ? [...stage.inputs, ""] : stage.inputs;
  const set = (index: number, port: string) =>
    change((text) => setInputs(text, types, stage.name, slots.with(index, port).filter(Boolean)));
  return (
    <Grouped label="from" note={capacity === 2 ? "left, then right" : ""}>
      {slots.map((port, index) => (
        <div key={index} className="row">
          <select aria-label={`Input ${index + 1}`} value={port} onChange={(event) => set(index, event.target.value)}>
            <option value={port}>{port || "Choose a stage"}</option>
            {open.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
          {port && capacity > 1 && (
            <IconButton small label={`Remove input ${index + 1}`} icon={X} onClick={() => set(index, "")} />
          )}
        </div>
      ))}
    </Grouped>
  );
}
