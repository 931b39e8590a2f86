import { useState } from "react";
import type { Cell, Field, Records } from "../api/types";
import { ExpressionInput, type Scope } from "../forms/ExpressionInput";
import { ownProperty, PropertyInput } from "../forms/PropertyInput";
import { literal } from "../pipeline/document";
import { cellText, identifier, isNull, isNumeric, valueFor } from "../pipeline/expression";
import { same } from "../pipeline/stale";
import { aggregatesFor, conditionsFor, step, transformsFor } from "../pipeline/steps";
import type { NewStage } from "../pipeline/wiring";
import { Checks, Tabs } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Grouped, Labelled } from "../ui/Labelled";

export interface StepProps {
  field: Field;
  /** The one under the cursor, if that is in this column. */
  cell?: Cell;
  records: Records;
  scope: Scope;
  add: (stage: NewStage) => Promise<unknown>;
}

const adding = (run: () => Promise<unknown>) => ({ label: "Add the stage", run });

const Expression = ({ label, ...rest }: Parameters<typeof ExpressionInput>[0]) => (
  <Grouped label={label}>
    <ExpressionInput label={label} {...rest} />
  </Grouped>
);

function Choice({
  label,
  all,
  chosen,
  set,
}: {
  label: string;
  all: string[];
  chosen: string;
  set: (chosen: string) => void;
}) {
  return (
    <Labelled label={label}>
      <select value={chosen} onChange={(event) => set(event.target.value)}>
        {all.map((each) => (
          <option key={each} value={each}>
            {each}
          </option>
        ))}
      </select>
    </Labelled>
  );
}

function requireNew(name: string, { columns }: Records, except = ""): void {
  if (columns.some((column) => column.name !== except && same(column.name, name)))
    throw new Error(`There is a column "${name}" already.`);
  if (name !== name.trim()) throw new Error("The name starts or ends with a space.");
  if (/[.[]/.test(name)) throw new Error("A dot or a bracket would make the name a path into a nested record.");
}

export function FilterDialog({ field, cell, scope, add }: StepProps) {
  const conditions = conditionsFor(field);
  const [label, setLabel] = useState(cell !== undefined && isNull(cell) ? "is null" : (conditions[0]?.label ?? ""));
  const [typed, setTyped] = useState(cell === undefined || isNull(cell) ? "" : cellText(cell));
  const [custom, setCustom] = useState<string>();
  const condition = conditions.find((each) => each.label === label);
  const where = custom ?? condition?.spell(field, typed) ?? "";
  return (
    <Dialog title={`Filter by ${field.name}`} action={adding(() => add(step.filter(field.name, where)))}>
      <Choice
        label={`Keep the records where ${field.name}`}
        all={conditions.map((each) => each.label)}
        chosen={label}
        set={(next) => [setLabel(next), setCustom(undefined)]}
      />
      {condition?.takesValue && (
        <Labelled label="Value">
          <input value={typed} onChange={(event) => [setTyped(event.target.value), setCustom(undefined)]} />
        </Labelled>
      )}
      <Expression label="Condition" value={where} set={setCustom} scope={scope} />
    </Dialog>
  );
}

export function TransformDialog({ field, scope, add }: StepProps) {
  const transforms = new Map(transformsFor(field));
  const [label, setLabel] = useState([...transforms.keys()][0] ?? "");
  const [custom, setCustom] = useState<string>();
  const value = custom ?? transforms.get(label) ?? "";
  return (
    <Dialog title={`Transform ${field.name}`} action={adding(() => add(step.transform(field.name, value)))}>
      <Choice
        label="Change"
        all={[...transforms.keys()]}
        chosen={label}
        set={(next) => [setLabel(next), setCustom(undefined)]}
      />
      <Expression label="Expression" value={value} set={setCustom} scope={scope} />
    </Dialog>
  );
}

export function FillDialog({ field, scope, add }: StepProps) {
  const [kind, setKind] = useState("Value");
  const [typed, setTyped] = useState("");
  return (
    <Dialog
      title={`Fill in the missing values of ${field.name}`}
      action={adding(() => add(step.fill(field.name, kind === "Value" ? valueFor(field.type, typed) : typed)))}
    >
      <Tabs
        label="Fill with"
        tabs={["Value", "Expression"].map((id) => ({ id, label: id }))}
        current={kind}
        choose={setKind}
      />
      {kind === "Value" ? (
        <Labelled label="Value" hint="It takes the place of null, absent and empty values.">
          <input required value={typed} onChange={(event) => setTyped(event.target.value)} />
        </Labelled>
      ) : (
        <Expression label="Expression" value={typed} set={setTyped} scope={scope} />
      )}
    </Dialog>
  );
}

export function RenameDialog({
  field,
  records,
  rename,
}: StepProps & { rename: (old: string, next: string) => Promise<void> }) {
  const [next, setNext] = useState(field.name);
  const run = () => {
    requireNew(next, records, next === field.name ? "" : field.name);
    return rename(field.name, next);
  };
  return (
    <Dialog title={`Rename ${field.name}`} action={{ label: "Continue", run }}>
      <Labelled label="New name">
        <input
          required
          value={next}
          onFocus={({ target }) => target.select()}
          onChange={(event) => setNext(event.target.value)}
        />
      </Labelled>
    </Dialog>
  );
}

export function NewColumnDialog({ field, records, scope, add }: StepProps) {
  const [name, setName] = useState("");
  const [value, setValue] = useState(identifier(field.name));
  const run = () => {
    requireNew(name, records);
    return add(step.create(name, value));
  };
  return (
    <Dialog title="New column" action={adding(run)}>
      <Labelled label="Name">
        <input required value={name} onChange={(event) => setName(event.target.value)} />
      </Labelled>
      <Expression label="Expression" value={value} set={setValue} scope={scope} />
    </Dialog>
  );
}

const COUNT = { key: "records", value: "count(*)" };

export function GroupDialog({ field, records: { columns }, add }: StepProps) {
  const [keys, setKeys] = useState([field.name]);
  const [measured, setMeasured] = useState(
    (columns.findLast(({ name, type }) => name !== field.name && isNumeric(type)) ?? field).name,
  );
  const [chosen, setChosen] = useState([COUNT.value]);
  const all = [COUNT, ...columns.flatMap(aggregatesFor)];
  const offered = [COUNT, ...columns.filter(({ name }) => name === measured).flatMap(aggregatesFor)].map(
    ({ value }) => value,
  );
  const run = () =>
    add({
      name: `by_${keys.join("_")}`,
      type: "group-by",
      properties: { keys: keys.map(literal), aggregates: all.filter(({ value }) => chosen.includes(value)) },
    });
  return (
    <Dialog title={`Group by ${field.name}`} action={adding(run)}>
      <Grouped label="One record for each">
        <Checks all={columns.map(({ name }) => name)} chosen={keys} set={setKeys} />
      </Grouped>
      <Choice label="Measure" all={columns.map(({ name }) => name)} chosen={measured} set={setMeasured} />
      <Checks all={[...new Set([...offered, ...chosen])]} chosen={chosen} set={setChosen} />
    </Dialog>
  );
}

export function PivotDialog({ field, records: { columns }, scope, add }: StepProps) {
  const [keys, setKeys] = useState<string[]>([]);
  const [values, setValues] = useState<string[]>([]);
  const [aggregate, setAggregate] = useState(COUNT.value);
  const properties = {
    keys: keys.map(literal),
    column: literal(field.name),
    ...(values.length > 0 && { values: values.map(literal) }),
    aggregate,
  };
  return (
    <Dialog
      title={`Pivot on ${field.name}`}
      action={adding(() => add({ name: `pivot_${field.name}`, type: "pivot", properties }))}
    >
      <Grouped label="One record for each">
        <Checks
          all={columns.map(({ name }) => name).filter((name) => name !== field.name)}
          chosen={keys}
          set={setKeys}
        />
      </Grouped>
      <div className="scrolls">
        <PropertyInput
          property={ownProperty("Only these values", "", { shape: "list" })}
          value={values}
          set={(next) => setValues(next as string[])}
          scope={scope}
        />
      </div>
      <p className="hint">
        With none listed, each value in the whole input gets a column. With a list, records that have any other value
        count in no column.
      </p>
      <Expression label="Each holds" value={aggregate} set={setAggregate} scope={scope} />
    </Dialog>
  );
}
