import { Plus, X } from "lucide-react";
import type { ComponentProps } from "react";
import type { Field } from "../api/types";
import { Checks, IconButton } from "../ui/controls";
import { Grouped, Labelled } from "../ui/Labelled";
import { AGGREGATES, fieldsFor, mayBeMoment, numbersOf, ROWS, withAggregate, withX } from "./suggestions";
import type { Aggregate, Bucket, Chart, Value } from "./types";

const BUCKETS: Bucket[] = ["minute", "hour", "day", "week", "month", "quarter", "year"];
const MAX_VALUES = 12;

interface SelectProps extends ComponentProps<"select"> {
  fields: Field[];
  value: string;
  /** What choosing no field is called, if that may be done. */
  none?: string;
  set: (name: string) => void;
}

/** A field that the dataset no longer has stays on show, so that the form says what is saved. */
export function FieldSelect({ fields, value, none, set, ...rest }: SelectProps) {
  const names = [...new Set([...fields.map(({ name }) => name), value])].filter((name) => name !== "");
  return (
    <select value={value} onChange={({ target }) => set(target.value)} {...rest}>
      {(none ?? value === "") && <option value="">{none}</option>}
      {names.map((name) => (
        <option key={name} value={name}>
          {name}
        </option>
      ))}
    </select>
  );
}

interface Props {
  chart: Chart;
  fields: Field[];
  set: (chart: Chart) => void;
}

/** The fields that a chart is made of, as far as its kind has a use for them. */
export function FieldChoices({ chart, fields, set }: Props) {
  const { kind, x, series, values } = chart;
  const named = (name: string) => fields.find((field) => field.name === name);
  const isGrouped = kind === "line" || kind === "bar";
  return (
    <>
      {isGrouped && (
        <div className="pair">
          <Labelled label="X axis">
            <FieldSelect fields={fields} value={x} set={(name) => set(withX(chart, named(name)))} />
          </Labelled>
          {(chart.bucket !== "none" || mayBeMoment(named(x)?.type ?? "")) && (
            <Labelled label="Period">
              <select
                value={chart.bucket}
                onChange={({ target }) => set({ ...chart, bucket: target.value as Bucket, top: 0 })}
              >
                <option value="none">Each value</option>
                {BUCKETS.slice(named(x)?.type === "date" ? 2 : 0).map((bucket) => (
                  <option key={bucket} value={bucket}>
                    By {bucket}
                  </option>
                ))}
              </select>
            </Labelled>
          )}
        </div>
      )}
      {kind === "table" && (
        <Grouped
          label="Columns"
          hint="With none chosen it shows all. With a value it has a row for each group of these."
        >
          <Checks
            all={[...new Set([...fields.map(({ name }) => name), ...chart.columns])]}
            chosen={chart.columns}
            set={(columns) => set({ ...chart, columns })}
          />
        </Grouped>
      )}
      {kind === "scatter" ? (
        <div className="pair">
          <Labelled label="X axis">
            <FieldSelect fields={numbersOf(fields)} value={x} set={(name) => set({ ...chart, x: name })} />
          </Labelled>
          <Labelled label="Y axis">
            <FieldSelect
              fields={numbersOf(fields)}
              value={values[0]?.field ?? ""}
              set={(field) => set({ ...chart, values: [{ aggregate: "none", field }] })}
            />
          </Labelled>
        </div>
      ) : (
        <Values chart={chart} fields={fields} set={set} />
      )}
      {(isGrouped || kind === "scatter") && values.length === 1 && (
        <Labelled label="A series for each">
          <FieldSelect
            fields={fields}
            none="No field"
            value={series}
            set={(name) => set({ ...chart, series: name, top: 0 })}
          />
        </Labelled>
      )}
      {(kind === "bar" || kind === "table") && !series && values.length > 0 && (
        <Labelled label="Show">
          <select value={chart.top} onChange={({ target }) => set({ ...chart, top: Number(target.value) })}>
            {[...new Set([0, 5, 10, 20, 50, chart.top])].map((top) => (
              <option key={top} value={top}>
                {top === 0 ? "All, in order" : `The largest ${top}`}
              </option>
            ))}
          </select>
        </Labelled>
      )}
    </>
  );
}

function Values({ chart, fields, set }: Props) {
  const { values } = chart;
  const setAll = (others: Value[]) => set({ ...chart, values: others, top: others.length > 0 ? chart.top : 0 });
  return (
    <Grouped label="Values">
      {values.map((value, index) => {
        const setOne = (other: Value) => setAll(values.with(index, other));
        return (
          <div key={index} className="row">
            <select
              aria-label={`Aggregate ${index + 1}`}
              value={value.aggregate}
              onChange={({ target }) => setOne(withAggregate(value, target.value as Aggregate, fields))}
            >
              {Object.entries(AGGREGATES).map(([aggregate, name]) => (
                <option key={aggregate} value={aggregate}>
                  {name}
                </option>
              ))}
            </select>
            <FieldSelect
              aria-label={`Field ${index + 1}`}
              fields={fieldsFor(value.aggregate, fields)}
              none={value.aggregate === "count" ? "Rows" : undefined}
              value={value.field}
              set={(field) => setOne({ ...value, field })}
            />
            {(["sum", "mean"].includes(value.aggregate) || value.decimals !== undefined) && (
              <select
                aria-label={`Rounding ${index + 1}`}
                value={value.decimals ?? ""}
                onChange={({ target }) =>
                  setOne({ ...value, decimals: target.value ? Number(target.value) : undefined })
                }
              >
                <option value="">Exact</option>
                {[...new Set([0, 1, 2, 4, 6, value.decimals ?? 0])].map((decimals) => (
                  <option key={decimals} value={decimals}>
                    To {decimals === 0 ? "1" : `0.${"1".padStart(decimals, "0")}`}
                  </option>
                ))}
              </select>
            )}
            {(values.length > 1 || chart.kind === "table") && (
              <IconButton
                small
                label={`Remove value ${index + 1}`}
                icon={X}
                onClick={() => setAll(values.toSpliced(index, 1))}
              />
            )}
          </div>
        );
      })}
      {!chart.series && values.length < MAX_VALUES && (
        <button type="button" className="plain small start" onClick={() => setAll([...values, ROWS])}>
          <Plus /> Add a value
        </button>
      )}
    </Grouped>
  );
}
