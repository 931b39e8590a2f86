import { useMutation } from "@tanstack/react-query";
import { ChartColumn, ChartLine, ChartScatter, Hash, Table2 } from "lucide-react";
import { useId, useMemo, useRef, useState, type ReactNode } from "react";
import { useMay } from "../api/privileges";
import type { Field } from "../api/types";
import { Tabs, useSettled } from "../ui/controls";
import { Grouped, Labelled } from "../ui/Labelled";
import { Empty, Loading, Message, Notice, Spinner } from "../ui/states";
import { ChartView } from "./ChartView";
import { useDatasets, useFields } from "./datasets";
import { FieldChoices, FieldSelect } from "./FieldChoices";
import { RangePicker } from "./RangePicker";
import { quotedName, SqlInput } from "./SqlInput";
import { EditConflict } from "./store";
import { firstChart, mayBeMoment, plainChart, titleOf, withKind } from "./suggestions";
import type { Chart, Kind, Panel } from "./types";
import { useChart } from "./useChart";

const AXES = "The first column is x, and each other is a series of numbers. Or give x, a series' name and a number.";
const KINDS = [
  { kind: "line", name: "Line", icon: ChartLine, columns: AXES },
  { kind: "bar", name: "Bar", icon: ChartColumn, columns: AXES },
  { kind: "scatter", name: "Scatter", icon: ChartScatter, columns: AXES },
  { kind: "number", name: "Number", icon: Hash, columns: "Give one row. Each column is a number." },
  { kind: "table", name: "Table", icon: Table2, columns: "" },
] as const;
const MODES = [
  { id: "fields", label: "Fields" },
  { id: "sql", label: "SQL" },
];
const NO_FIELDS: Field[] = [];

interface Props {
  /** The chart to edit. Without one it makes a new chart. */
  panel?: Panel;
  /** The dataset that a new chart starts with. */
  dataset?: string;
  range: string;
  zone: string;
  back: { name: string; href: string };
  /** It is given the panel that the edit was made to, unless the user chooses to replace whatever is there. */
  save: (panel: Panel, base?: Panel) => Promise<void>;
  /** More controls about where the chart is saved. */
  children?: ReactNode;
}

/** Makes or edits one chart, beside a preview of it on all its rows. */
export function ChartEditor({ zone, back, save, children, ...first }: Props) {
  const { write: mayEdit, execute: mayQuery, isKnown } = useMay();
  const [base] = useState(first.panel);
  const [id] = useState(() => base?.id ?? crypto.randomUUID());
  const [title, setTitle] = useState(base?.title ?? "");
  const [wide, setWide] = useState(base?.wide ?? false);
  const [range, setRange] = useState(first.range);
  const [chosenDataset, setDataset] = useState(base?.chart.dataset ?? first.dataset);
  // The fields and the SQL are both kept, so that a look at one loses nothing of the other.
  const [edited, setEdited] = useState(base?.chart);
  const [sql, setSql] = useState(base?.chart.sql ?? "");
  const [isSql, setIsSql] = useState(sql !== "");
  const [generatedSql, setGeneratedSql] = useState("");

  const datasets = useDatasets();
  const names = datasets.data?.map(({ name }) => name) ?? [];
  const dataset = chosenDataset ?? names[0] ?? "";
  const schema = useFields(dataset);
  const fields = schema.data ?? NO_FIELDS;
  const choices = useMemo(() => {
    if (!edited) return firstChart(dataset, fields);
    return edited.sql ? withKind(edited, edited.kind, fields) : edited;
  }, [edited, dataset, fields]);
  const chart = useMemo((): Chart => (isSql ? { ...plainChart(choices), sql } : choices), [choices, isSql, sql]);

  const isReady = (each: Chart) => each.dataset !== "" && (each.sql.trim() !== "" || (!isSql && schema.isSuccess));
  const settled = useSettled(chart, isSql ? 400 : 0);
  const shown = isSql ? settled : chart;
  const preview = useChart({ chart: shown, range, zone }, { enabled: mayQuery && isReady(shown) });

  const formId = useId();
  const isSaving = useRef(false);
  const panel = { id, title: title.trim() || titleOf(chart).slice(0, 256), wide, chart };
  const saving = useMutation({
    mutationFn: (over: Panel | undefined) => save(panel, over),
    onError: () => (isSaving.current = false),
  });
  const submit = (over: Panel | undefined) => {
    if (!isSaving.current) saving.mutate(over);
    isSaving.current = true;
  };

  const chooseMode = (mode: string) => {
    if (mode === "sql" && !isSql && sql === generatedSql) {
      const own = !preview.isPlaceholderData && preview.data?.result.sql;
      const start = own ? own + (chart.top ? `\nlimit ${chart.top}` : "") : `select *\nfrom ${quotedName(dataset)}`;
      setSql(start);
      setGeneratedSql(start);
    }
    setIsSql(mode === "sql");
  };
  const chooseKind = (kind: Kind) => setEdited(withKind(choices, kind, fields));
  const chooseDataset = (name: string) => {
    setDataset(name);
    setEdited(isSql ? { ...plainChart({ kind: chart.kind, dataset: name, dateField: "" }), sql } : undefined);
  };
  const failure = datasets.error ?? schema.error;

  return (
    <>
      {/* The second half of a double click on the button that opened the editor lands here. */}
      <header className="row wrap" onClickCapture={(event) => event.detail > 1 && event.preventDefault()}>
        <div className="heading">
          <a href={back.href}>{back.name}</a>
          <h1>{base ? "Edit chart" : "New chart"}</h1>
        </div>
        <a className="button" href={back.href}>
          {mayEdit ? "Cancel" : "Close"}
        </a>
        {mayEdit && (
          <button className="primary" form={formId} disabled={!isReady(chart) || saving.isPending}>
            Save
          </button>
        )}
      </header>
      {saving.error && (
        <Notice severity="error">
          <div className="row wrap">
            <span className="grow">{saving.error.message}</span>
            {saving.error instanceof EditConflict && (
              <button type="button" className="small" onClick={() => submit(undefined)}>
                Save mine anyway
              </button>
            )}
          </div>
        </Notice>
      )}
      <div className="chart-editor">
        <form
          id={formId}
          className="card stack"
          onSubmit={(event) => {
            event.preventDefault();
            if (mayEdit && isReady(chart)) submit(base);
          }}
        >
          <Labelled label="Dataset">
            <select value={dataset} onChange={({ target }) => chooseDataset(target.value)}>
              {[...new Set([...names, dataset])].map((name) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
          </Labelled>
          <div className="kinds" role="group" aria-label="Kind">
            {KINDS.map(({ kind, name, icon: Icon }) => (
              <button
                key={kind}
                type="button"
                aria-pressed={kind === chart.kind}
                onClick={() => kind === chart.kind || chooseKind(kind)}
              >
                <Icon /> {name}
              </button>
            ))}
          </div>
          <Tabs label="Made of" tabs={MODES} current={isSql ? "sql" : "fields"} choose={chooseMode} />
          {isSql ? (
            <Grouped
              label="Query"
              hint={`Each table is a dataset. ${KINDS.find(({ kind }) => kind === chart.kind)?.columns}`}
            >
              <SqlInput sql={sql} fields={fields} set={setSql} />
            </Grouped>
          ) : (
            <FieldChoices chart={choices} fields={fields} set={setEdited} />
          )}
          <Labelled label="Date field" hint="The date range applies to this field.">
            <FieldSelect
              fields={fields.filter(({ type }) => mayBeMoment(type))}
              none="No field"
              value={chart.dateField}
              set={(dateField) => setEdited({ ...choices, dateField })}
            />
          </Labelled>
          {mayEdit && (
            <>
              <Labelled label="Title">
                <input
                  maxLength={256}
                  placeholder={panel.title}
                  value={title}
                  onChange={({ target }) => setTitle(target.value)}
                />
              </Labelled>
              <label className="row">
                <input type="checkbox" checked={wide} onChange={({ target }) => setWide(target.checked)} /> As wide as
                the page
              </label>
              {children}
            </>
          )}
        </form>
        <figure className="card panel-card" aria-label="Preview">
          <div className="row wrap">
            <h2 className="grow clip">{panel.title}</h2>
            {preview.isFetching && <Spinner />}
            <RangePicker range={range} set={setRange} />
          </div>
          {failure && (
            <Notice severity="error">
              <Message text={failure.message} />
            </Notice>
          )}
          {isKnown && !mayQuery ? (
            <Empty title="You need the privilege to execute to see a chart" />
          ) : datasets.isSuccess && !dataset ? (
            <Empty title="The catalog has no datasets">A run that reads or writes one makes it.</Empty>
          ) : isReady(shown) ? (
            <ChartView query={preview} />
          ) : isSql ? (
            <Empty title="Write a query" />
          ) : (
            !failure && <Loading />
          )}
        </figure>
      </div>
    </>
  );
}
