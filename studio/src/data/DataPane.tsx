import { useQuery } from "@tanstack/react-query";
import { Braces, FlaskConical, RefreshCw, Sheet, Square } from "lucide-react";
import { useState } from "react";
import { call, url } from "../api/client";
import { useMay } from "../api/privileges";
import type { Profile, Records } from "../api/types";
import { RecordCaseDialog } from "../editor/cases";
import { useEditing } from "../editor/editing";
import { Problems } from "../editor/Problems";
import { fieldsAt } from "../forms/scope";
import { ERRORS, portsOf, stageOf, type Stage } from "../pipeline/outline";
import { readersOf } from "../pipeline/wiring";
import { IconButton, Menu, Tabs } from "../ui/controls";
import { download } from "../ui/files";
import { count } from "../ui/format";
import { useOverlays } from "../ui/overlays";
import { Empty, Failure, Loading, Message, Notice, Spinner } from "../ui/states";
import { toCsv, toJsonLines } from "./csv";
import { Table } from "./Table";
import { useColumnMenu } from "./useColumnMenu";
import type { Preview } from "./usePreview";

interface View {
  id: string;
  label: string;
  port: string;
  /** The stages that a step added here would feed. Left out where none can be added. */
  readers?: string[];
}

function useViews(stage: Stage | undefined): View[] {
  const { stages, types, checked } = useEditing();
  if (!stage) return [];
  if (stage.name === ERRORS) return [{ id: "out", label: "Input", port: ERRORS }];
  const outputs = portsOf(stage, types, checked?.review);
  const rejects = `${stage.name}.${ERRORS}`;
  return [
    ...stage.inputs.map((port, index) => ({
      id: `in${index}`,
      label: stage.inputs.length > 1 ? `Input ${port}` : "Input",
      port,
      readers: [stage.name],
    })),
    ...outputs.map((port, index) => ({
      id: index === 0 ? "out" : port,
      label: port === stage.name ? "Output" : port.slice(stage.name.length + 1),
      port,
      readers: readersOf(stages, port),
    })),
    { id: ERRORS, label: "Rejects", port: rejects },
  ];
}

export function DataPane({ preview }: { preview: Preview }) {
  const editing = useEditing();
  const may = useMay();
  const { selected, checked, text, failure, recheck } = editing;
  const { open } = useOverlays();
  const { outcome, counts, ready } = preview;
  const views = useViews(selected);
  const [chosen, choose] = useState({ stage: "", id: "" });
  // While a stage is being written, what it has to work on is the next best thing to its output.
  const canShow = ({ port }: View) => ready.includes(stageOf(port));
  const view =
    views.find(({ id }) => chosen.stage === selected?.name && id === chosen.id) ??
    views.find((each) => each.id === "out" && canShow(each)) ??
    views[0];
  const port = view?.port ?? "";

  const isCaptured =
    outcome?.stages.has(stageOf(port)) &&
    (outcome.request.capture.length === 0 || outcome.request.capture.includes(stageOf(port)));
  const path = outcome?.id && isCaptured ? url`previews/${outcome.id}/ports/${port}` : "";
  const usePart = <T,>(suffix: string) =>
    useQuery<T, Error, T, string[]>({
      queryKey: [port, path + suffix],
      queryFn: ({ signal }) => call<T>("GET", path + suffix, { signal }),
      enabled: path !== "",
      placeholderData: (earlier, query) => (query?.queryKey[0] === port ? earlier : undefined),
      staleTime: "static",
      gcTime: 0,
      structuralSharing: false,
    });
  const records = usePart<Records>("");
  const profiles = usePart<Profile[]>("/profile");
  const shown = view && canShow(view) ? records.data : undefined;

  const menuOf = useColumnMenu(shown, view?.readers && { port, readers: view.readers });

  const record = () =>
    outcome && open(<RecordCaseDialog editing={editing} request={outcome.request} shown={stageOf(port)} />);
  const tabs = views.map(({ id, label, port }) => ({
    id,
    label: (
      <>
        {label}{" "}
        {counts.has(port) && (
          <span className={id === ERRORS && counts.get(port) ? "badge warning" : "badge"}>
            {count(counts.get(port))}
          </span>
        )}
      </>
    ),
  }));
  // The others repeat the pipeline's warnings.
  const notes = outcome?.notes.filter((note) => !note.startsWith("pipeline.yaml:")) ?? [];
  const isOld = !preview.isCurrent || records.isPlaceholderData;

  const body = () => {
    if (!may.execute) return <Empty title="Records are shown only to those who may run pipelines here" />;
    if (failure) return <Failure error={failure} retry={recheck} />;
    if (!selected || !view) return <Empty title="Select a stage to see its records" />;
    if (checked && !canShow(view) && checked.stages.some(({ name }) => name === selected.name)) {
      const errors = [...checked.problems]
        .filter(([name]) => name === "" || name === selected.name)
        .flatMap(([, all]) => all.filter(({ severity }) => severity === "error"));
      return (
        <div className="state">
          {errors.length > 0 ? <Problems problems={errors.slice(0, 2)} /> : <h2>A stage before it has an error</h2>}
        </div>
      );
    }
    if (records.error && !isOld) return <Failure error={records.error} retry={preview.start} />;
    if (shown)
      return (
        <Table
          key={port}
          records={shown}
          profiles={profiles.data}
          before={view.id === "out" && selected.inputs.length > 0 ? fieldsAt(editing, selected.inputs[0]) : undefined}
          menuOf={menuOf}
        />
      );
    if (preview.isRunning || records.isFetching || checked?.text !== text) return <Loading />;
    return (
      <Empty title={preview.isStopped ? "The preview was stopped" : "Nothing to show yet"}>
        <button onClick={preview.start}>Inspect now</button>
      </Empty>
    );
  };
  return (
    <section className="data" aria-label="Data" aria-busy={isOld || records.isFetching}>
      <header className="row wrap">
        <b className="clip">{selected?.name ?? "Data"}</b>
        <div className="grow">
          <Tabs
            label="Records"
            tabs={tabs}
            current={view?.id ?? ""}
            choose={(id) => choose({ stage: selected?.name ?? "", id })}
          />
        </div>
        {preview.isRunning ? (
          <Spinner />
        ) : (
          shown &&
          isOld &&
          (!preview.isAutomatic || preview.isStopped) && <span className="badge warning">Out of date</span>
        )}
        <label className="row muted clip">
          <input
            type="checkbox"
            checked={preview.isAutomatic}
            onChange={(event) => preview.setAutomatic(event.target.checked)}
          />{" "}
          Auto-inspect
        </label>
        <select
          aria-label="Records from each source"
          value={preview.limit}
          onChange={(event) => preview.setLimit(Number(event.target.value))}
        >
          {[100, 1000, 10_000].map((limit) => (
            <option key={limit} value={limit}>
              First {count(limit)}
            </option>
          ))}
        </select>
        {preview.isRunning ? (
          <IconButton label="Stop inspecting" icon={Square} onClick={preview.stop} />
        ) : (
          <IconButton label="Inspect again" icon={RefreshCw} disabled={ready.length === 0} onClick={preview.start} />
        )}
        {!editing.isReadOnly && (
          <IconButton label="Make a golden case" icon={FlaskConical} disabled={!shown || isOld} onClick={record} />
        )}
        <Menu
          label="Download these records"
          groups={[
            [
              {
                label: "CSV, for a spreadsheet",
                icon: Sheet,
                run: () => shown && download(`${port}.csv`, toCsv(shown)),
              },
              {
                label: "JSON Lines, exact",
                icon: Braces,
                run: () => shown && download(`${port}.jsonl`, toJsonLines(shown)),
              },
            ],
          ]}
        />
      </header>
      <div className="notes">
        {ready.length > 0 && outcome?.failureMessage && (
          <Notice severity="error">
            <Message text={outcome.failureMessage} />
          </Notice>
        )}
        {[
          ...(shown?.truncated ? ["Only the first of these records are shown, and the figures are of those."] : []),
          ...notes,
        ].map((note) => (
          <Notice key={note} severity="advice">
            {note}
          </Notice>
        ))}
      </div>
      <div className={isOld && shown && !failure ? "body old" : "body"}>{body()}</div>
    </section>
  );
}
