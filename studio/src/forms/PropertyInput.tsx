import { Plus, X } from "lucide-react";
import { useId, useState } from "react";
import type { Property } from "../api/types";
import { isPairs, type Pairs, type Value } from "../pipeline/document";
import { paths } from "../pipeline/expression";
import { IconButton } from "../ui/controls";
import { Grouped } from "../ui/Labelled";
import { ExpressionInput, type Scope } from "./ExpressionInput";

const TYPES = "string long int decimal(18,2) double boolean date time timestamp timestamptz bytes any".split(" ");

/** One that no plugin declares. */
export const ownProperty = (name: string, doc: string, more: Partial<Property> = {}): Property => ({
  name,
  doc,
  shape: "single",
  kind: "text",
  choices: [],
  required: false,
  default: "",
  mayBeList: false,
  secret: false,
  ...more,
});

interface Props {
  property: Property;
  value: Value | undefined;
  set: (value: Value) => void;
  scope: Scope;
  /** The names to suggest for a map's values, where they differ from those for its keys. */
  otherScope?: Scope;
}

/** The controls for one property, from its declaration alone. */
export function PropertyInput({ property, value, set, scope, otherScope = scope }: Props) {
  return (
    <Grouped label={property.name} note={property.required ? "required" : ""} hint={property.doc}>
      {property.shape === "single" ? (
        <Single
          label={property.name}
          property={property}
          value={typeof value === "string" ? value : ""}
          set={set}
          scope={scope}
        />
      ) : (
        <Entries property={property} value={value} set={set} scope={scope} otherScope={otherScope} />
      )}
    </Grouped>
  );
}

interface SingleProps {
  label: string;
  property: Pick<Property, "kind" | "choices" | "default" | "secret">;
  value: string;
  set: (text: string) => void;
  scope: Scope;
  isKey?: boolean;
  leave?: () => void;
}

function Single({
  label,
  property: { kind, choices, default: fallback, secret },
  value,
  set,
  scope,
  isKey,
  leave,
}: SingleProps) {
  const list = useId();
  const [isFocused, setFocused] = useState(false);
  if (kind === "expression") return <ExpressionInput label={label} value={value} set={set} scope={scope} />;
  if (kind === "choice") {
    return (
      <select aria-label={label} value={value} onChange={(event) => set(event.target.value)}>
        <option value="">{fallback && `${fallback} (default)`}</option>
        {[...new Set([...choices, value])].filter(Boolean).map((choice) => (
          <option key={choice}>{choice}</option>
        ))}
      </select>
    );
  }
  const suggestions = !isFocused
    ? []
    : kind === "type"
      ? TYPES
      : kind === "name"
        ? paths(scope.fields).map(({ path }) => path)
        : choices;
  // An input would drop the line breaks of a text that has them.
  const Control = value.includes("\n") ? "textarea" : "input";
  return (
    <>
      <Control
        className={isKey ? "mono key" : "mono"}
        aria-label={label}
        list={list}
        spellCheck={false}
        data-edits-pipeline
        onBlur={leave}
        placeholder={secret ? "${secret:NAME}" : fallback}
        value={value}
        onFocus={() => setFocused(true)}
        onChange={(event) => set(event.target.value)}
      />
      <datalist id={list}>
        {suggestions.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

type Rows = (Pairs[number] & {
  /** An empty text that the file has in a list is a value, and no row that waits to be filled in. */
  isEmptyText?: true;
  /** What the name is being retyped to, while it is empty or another row's. The row keeps its name and comments until then. */
  unfinished?: string;
})[];

function toRows(value: Value | undefined, isMap: boolean): Rows {
  return isPairs(value)
    ? value
    : [value ?? []]
        .flat()
        .map((each) => ({ key: each, value: isMap ? each : "", ...(each === "" && { isEmptyText: true }) }));
}

/** YAML cannot hold a row with no key, or a second with the same one, so such rows wait here while they are typed. */
const complete = (rows: Rows, isMap: boolean) =>
  rows.filter(
    ({ key, isEmptyText }, index) =>
      (key !== "" || isEmptyText) && !(isMap && rows.findIndex((row) => row.key === key) < index),
  );

function Entries({ property, value, set, scope, otherScope }: Required<Props>) {
  const { name, mayBeList } = property;
  const isMap = property.shape === "map";
  const written = toRows(value, isMap);
  const [typed, setTyped] = useState(written);
  const filled = (all: Rows) =>
    complete(all, isMap).map((row) => (mayBeList && row.value === "" ? { ...row, value: row.key } : row));
  const spell = (all: Rows) => JSON.stringify(all.map(({ key, value }) => [key, value]));
  const kept = spell(filled(typed)) === spell(written) ? typed : written;
  // Pairs of fields, such as a join's keys, are nearly always given, even where they may be left out.
  const rows = kept.length === 0 && (property.required || (isMap && mayBeList)) ? [{ key: "", value: "" }] : kept;
  const update = (next: Rows) => {
    setTyped(next);
    const all = filled(next);
    set(isMap && !(mayBeList && all.every((row) => row.key === row.value)) ? all : all.map(({ key }) => key));
  };
  const retype = (index: number, row: Rows[number], key: string) => {
    const isTaken = isMap && rows.some((other) => other !== row && other.key === key);
    const isWritten = complete(rows, isMap).includes(row) && !row.isEmptyText;
    if (isWritten && (key === "" || isTaken)) setTyped(rows.with(index, { ...row, unfinished: key }));
    else update(rows.with(index, { key, value: row.value }));
  };
  return (
    <>
      {rows.map((row, index) => (
        <div key={index} className="entry">
          <Single
            isKey={isMap}
            label={isMap ? `${name}: name ${index + 1}` : `${name} ${index + 1}`}
            property={
              isMap ? { ...property, kind: "name" } : { ...property, default: row.isEmptyText ? "an empty text" : "" }
            }
            value={row.unfinished ?? row.key}
            set={(key) => retype(index, row, key)}
            leave={() => row.unfinished !== undefined && setTyped(rows.with(index, { key: row.key, value: row.value }))}
            scope={scope}
          />
          {isMap && (
            <Single
              label={`${name}: value ${index + 1}`}
              property={property}
              value={row.value}
              set={(text) => update(rows.with(index, { ...row, value: text }))}
              scope={otherScope}
            />
          )}
          <IconButton
            small
            label={`Remove entry ${index + 1} of ${name}`}
            icon={X}
            onClick={() => update(rows.toSpliced(index, 1))}
          />
        </div>
      ))}
      {isMap && rows.filter(({ key }) => key).length > complete(rows, isMap).length && (
        <div className="hint toned error">A name comes twice, and only the first counts.</div>
      )}
      <button
        type="button"
        className="plain small start"
        aria-label={`Add to ${name}`}
        onClick={() => setTyped([...rows, { key: "", value: "" }])}
      >
        <Plus /> Add
      </button>
    </>
  );
}
