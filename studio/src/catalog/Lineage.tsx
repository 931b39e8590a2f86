import dagre from "@dagrejs/dagre";
import { keepPreviousData, useQueries } from "@tanstack/react-query";
import {
  Background,
  Controls,
  Handle,
  Position,
  ReactFlow,
  useReactFlow,
  useUpdateNodeInternals,
  type Edge,
  type Node,
  type NodeProps,
} from "@xyflow/react";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useEffect, useState } from "react";
import { call, url, useGet } from "../api/client";
import type { DatasetLineage, Field, FieldId, FieldLineage } from "../api/types";
import { shortType } from "../pipeline/expression";
import { link, setParams, useParams } from "../shell/route";
import { IconButton } from "../ui/controls";
import "../ui/flow.css";
import { Empty, Loaded, Notice } from "../ui/states";
import { EntityIcon } from "./Entity";
import { linksOf, shortName, withoutCircles } from "./graph";
import { parseSchema } from "./schema";

const [WIDTH, HEAD, ROW] = [240, 46, 24];

type Box = Node<{
  path: string;
  label: string;
  aliases: string[];
  /** "deleted", "stale" or empty. */
  mark: string;
  isHere: boolean;
  isOpen: boolean;
  fields: Field[];
  lit: string[];
  toggle?: () => void;
  trace: (field: string) => void;
}>;

const nameIn = (path: string) => decodeURIComponent(path.split("/")[1] ?? "");
const datasetPath = (name: string) => url`datasets/${name}`;

const LEVELS = 10;

/** Below this zoom the text cannot be read. */
const LEGIBLE = 0.72;

export function Lineage({ path }: { path: string }) {
  const [levels, setLevels] = useState(LEVELS);
  const query = useGet<DatasetLineage>(`${path}/lineage?maxLevels=${levels}`, { placeholderData: keepPreviousData });
  return (
    <Loaded query={query}>
      {(lineage) =>
        lineage.relations.length === 0 ? (
          <Empty title="No run has read or written it" />
        ) : (
          <>
            {lineage.truncated && (
              <Notice severity="advice">
                There are pipelines more than {levels} steps away.{" "}
                <button className="small" onClick={() => setLevels(levels * 2)}>
                  Show more
                </button>
              </Notice>
            )}
            <Graph here={path} graph={lineage} />
          </>
        )
      }
    </Loaded>
  );
}

function Graph({ here, graph }: { here: string; graph: DatasetLineage }) {
  const links = linksOf(graph.relations);
  const aliases = new Map(Object.entries(graph.aliases));
  const shown = ({ dataset, field }: FieldId) => ({
    dataset: [...aliases].find(([, others]) => others.includes(dataset))?.[0] ?? dataset,
    field,
  });
  const { field: tracedField, of = nameIn(here) } = useParams();
  const traced = tracedField === undefined ? undefined : { dataset: of, field: tracedField };
  const [opened, setOpened] = useState([here]);
  const lineage = useGet<FieldLineage>(url`datasets/${traced?.dataset ?? ""}/lineage/fields/${traced?.field ?? ""}`, {
    enabled: traced !== undefined,
  });
  const steps = (lineage.data?.steps ?? []).map(({ from, app, to }) => ({ from: shown(from), app, to: shown(to) }));
  const lit = [...(traced ? [traced] : []), ...steps.flatMap(({ from, to }) => [from, to])];
  const paths = [
    ...new Set([...links.flatMap(({ from, to }) => [from, to]), ...lit.map(({ dataset }) => datasetPath(dataset))]),
  ];
  const litIn = (path: string) => [
    ...new Set(lit.filter(({ dataset }) => datasetPath(dataset) === path).map(({ field }) => field)),
  ];
  const open = paths.filter((path) => opened.includes(path));
  const schemas = useQueries({
    queries: open.map((path) => ({
      queryKey: [path, "schema"],
      queryFn: async () =>
        parseSchema((await call<{ schema?: string }>("GET", `${path}/metadata/properties?scope=system`)).schema ?? ""),
    })),
  });

  const layout = new dagre.graphlib.Graph()
    .setGraph({ rankdir: "LR", ranksep: 70, nodesep: 28 })
    .setDefaultEdgeLabel(() => ({}));
  const boxes = paths.map((path) => {
    // One that is closed still shows the fields that the trace passes through.
    const all = schemas[open.indexOf(path)]?.data ?? [];
    const fields = [
      ...all,
      ...litIn(path)
        .filter((name) => !all.some((field) => field.name === name))
        .map((name) => ({ name, type: "" })),
    ];
    const size = { width: WIDTH, height: HEAD + (fields.length > 0 ? fields.length * ROW + 9 : 0) };
    layout.setNode(path, { ...size });
    return { path, fields, size };
  });
  withoutCircles(here, links).forEach(({ from, to }) => layout.setEdge(from, to));
  dagre.layout(layout);
  const nodes = boxes.map(({ path, fields, size }): Box => {
    const { x = 0, y = 0 } = layout.node(path) as { x?: number; y?: number };
    const toggle = () => setOpened(opened.includes(path) ? opened.filter((each) => each !== path) : [...opened, path]);
    return {
      id: path,
      type: "box",
      position: { x: x - WIDTH / 2, y: y - size.height / 2 },
      ...size,
      measured: size,
      data: {
        path,
        fields,
        label: shortName(
          nameIn(path),
          paths.filter((other) => other.startsWith("apps/") === path.startsWith("apps/")).map(nameIn),
        ),
        aliases: path.startsWith("datasets/") ? (aliases.get(nameIn(path)) ?? []) : [],
        mark: graph.deleted.includes(path)
          ? "deleted"
          : links.some(({ from, to, isStale }) => !isStale && [from, to].includes(path))
            ? ""
            : "stale",
        isHere: path === here,
        isOpen: opened.includes(path),
        lit: litIn(path),
        toggle: path.startsWith("datasets/") && !graph.deleted.includes(path) ? toggle : undefined,
        trace: (field) => setParams({ field, of: path === here ? undefined : nameIn(path) }),
      },
    };
  });
  const edges: Edge[] = [
    ...links.map(({ from, to, isStale }) => ({
      id: `${from} ${to}`,
      source: from,
      target: to,
      className: isStale ? "stale" : "",
      sourceHandle: "whole",
      targetHandle: "whole",
    })),
    ...steps.map(({ from, to }, index) => ({
      id: String(index),
      source: datasetPath(from.dataset),
      sourceHandle: url`:${from.field}`,
      target: datasetPath(to.dataset),
      targetHandle: url`:${to.field}`,
      className: "lit",
      zIndex: 1,
    })),
  ];
  return (
    <>
      <div className="card lineage" role="group" aria-label="Lineage graph">
        <ReactFlow
          nodes={nodes}
          edges={edges}
          nodeTypes={NODE_TYPES}
          nodesDraggable={false}
          nodesConnectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          onNodeClick={() => undefined}
          minZoom={0.1}
          proOptions={{ hideAttribution: true }}
        >
          <Background gap={18} />
          <Controls showInteractive={false} />
          <Refit shape={boxes.map(({ size }) => size.height).join()} centre={opened.at(-1) ?? here} />
        </ReactFlow>
      </div>
      {links.some(({ isStale }) => isStale) && (
        <p className="hint">A dashed line is a read or a write that the pipeline no longer makes.</p>
      )}
      {!traced ? (
        <p className="hint">Open a dataset and choose a field to see where it comes from and goes.</p>
      ) : (
        <Loaded query={lineage}>
          {() => (
            <ul className="card stack tight" aria-label="Field lineage">
              {steps.length === 0 && (
                <li className="muted">{traced.field} is computed from no other field, and none is computed from it.</li>
              )}
              {steps.map(({ from, app, to }, index) => (
                <li key={index}>
                  <code>
                    {to.dataset}.{to.field}
                  </code>{" "}
                  comes from{" "}
                  <code>
                    {from.dataset}.{from.field}
                  </code>{" "}
                  in <a href={link("catalog", url`apps/${app}`)}>{app}</a>
                </li>
              ))}
            </ul>
          )}
        </Loaded>
      )}
    </>
  );
}

/** Shows the whole graph if its text can then be read, and otherwise the part around one box. */
function Refit({ shape, centre }: { shape: string; centre: string }) {
  const { fitView, getZoom } = useReactFlow();
  useEffect(() => {
    void fitView({ maxZoom: 1, padding: 0.04 }).then(
      () => getZoom() < LEGIBLE && fitView({ nodes: [{ id: centre }], minZoom: LEGIBLE, maxZoom: LEGIBLE }),
    );
  }, [shape, centre, fitView, getZoom]);
  return null;
}

const Ends = ({ id }: { id: string }) => (
  <>
    <Handle id={id} type="target" position={Position.Left} />
    <Handle id={id} type="source" position={Position.Right} />
  </>
);

function BoxNode({
  id,
  data: { path, label, aliases, mark, isHere, isOpen, fields, lit, toggle, trace },
}: NodeProps<Box>) {
  const update = useUpdateNodeInternals();
  const names = JSON.stringify(fields.map(({ name }) => name));
  useEffect(() => update(id), [id, names, update]);
  return (
    <div className={`box ${isHere ? "here" : ""} ${mark ? "gone" : ""}`}>
      <header className="row">
        <Ends id="whole" />
        <EntityIcon path={path} />
        <a
          className="grow"
          title={[nameIn(path), ...aliases].join("\nalso ")}
          href={mark === "deleted" ? undefined : link("catalog", path)}
        >
          {label}
        </a>
        {mark && <span className="badge warning">{mark}</span>}
        {toggle && (
          <IconButton
            small
            label={`Fields of ${nameIn(path)}`}
            aria-expanded={isOpen}
            icon={isOpen ? ChevronDown : ChevronRight}
            onClick={toggle}
          />
        )}
      </header>
      {fields.length > 0 && (
        <div className="fields">
          {fields.map(({ name, type }) => (
            <button key={name} aria-pressed={lit.includes(name)} onClick={() => trace(name)}>
              <Ends id={url`:${name}`} />
              <span className="grow clip">{name}</span>
              <span className="hint">{shortType(type)}</span>
            </button>
          ))}
        </div>
      )}
    </div>
  );
}

const NODE_TYPES = { box: BoxNode };
