import {
  Background,
  ControlButton,
  Controls,
  MarkerType,
  ReactFlow,
  useReactFlow,
  useStore,
  type EdgeChange,
  type NodeChange,
} from "@xyflow/react";
import { Network } from "lucide-react";
import { useEffect, useEffectEvent, useMemo, useRef, useState, type DragEvent } from "react";
import { useEditing } from "../editor/editing";
import { sentence } from "../editor/Problems";
import { useAsking } from "../forms/useAsking";
import { marksOn } from "../pipeline/marks";
import { ERRORS, freeName, freePortOf, stageOf } from "../pipeline/outline";
import { addStage, canConnect, removeStage, setInputs, withInput } from "../pipeline/wiring";
import "../ui/flow.css";
import { Empty } from "../ui/states";
import "./canvas.css";
import { layOut, SIZE, type Point } from "./layout";
import { offerFor, type Offer } from "./nearness";
import { EDGE_TYPES, NODE_TYPES, type PortEdge, type StageNode } from "./parts";

const ARROW = { type: MarkerType.ArrowClosed, width: 14, height: 14, color: "#8a95a5" };
const FIT = { maxZoom: 1, padding: { x: "30px", top: "20px", bottom: "52px" } } as const;
const NONE: ReadonlyMap<string, Point> = new Map();

/**
 * @param counts the preview's, by port
 * @param dragged the type that is being dragged from the palette
 */
export function Canvas({ counts, dragged }: { counts: ReadonlyMap<string, number>; dragged?: string }) {
  const { types, stages: all, checked, selected, select, change, isReadOnly } = useEditing();
  const stages = useMemo(
    () => all.filter(({ name }, index) => all.findIndex((each) => each.name === name) === index),
    [all],
  );
  const flow = useReactFlow();
  const section = useRef<HTMLElement>(null);
  const ask = useAsking();
  const room = useStore(({ width, height }) => `${Math.round(width / 40) * 40} ${Math.round(height / 40) * 40}`);
  const [offer, setOffer] = useState<Offer>();
  const [chosenEdge, chooseEdge] = useState<string>();

  const links = stages
    .flatMap(({ name, inputs }) =>
      inputs.map((port, index) => ({ id: JSON.stringify([name, index]), port, index, reader: name })),
    )
    .filter(({ port }) => stages.some(({ name }) => name === stageOf(port)));
  // The handler has no edges, and is laid out as if it followed the last stage.
  const trailing = stages.slice(-2).map(({ name }) => name);
  const shape = JSON.stringify([
    stages.map(({ name }) => name),
    [...links.map(({ port, reader }) => [stageOf(port), reader]), ...(trailing[1] === ERRORS ? [trailing] : [])],
  ]);
  const layout = useMemo(() => {
    const [width = 0, height = 0] = room.split(" ").map(Number);
    return layOut(...(JSON.parse(shape) as [string[], [string, string][]]), {
      width: width || 800,
      height: height || 400,
    });
  }, [shape, room]);
  // A stage stays where it is put until the graph changes.
  const [put, setPut] = useState({ shape, places: NONE });
  const places = new Map([...layout.places, ...(put.shape === shape ? put.places : NONE)]);

  const show = useEffectEvent((whole: boolean) => {
    const place = places.get(selected?.name ?? "");
    const [width = 0, height = 0] = room.split(" ").map(Number);
    const { x, y, zoom } = flow.getViewport();
    const isCrowded = stages.length > 30;
    const isHidden =
      place &&
      !(
        place.x * zoom + x > -40 &&
        place.y * zoom + y > -20 &&
        (place.x + 60) * zoom + x < width &&
        (place.y + 20) * zoom + y < height
      );
    if (whole && (!isCrowded || !place)) void flow.fitView(FIT);
    else if (place && (isHidden || whole))
      void flow.setCenter(place.x + SIZE.width / 2, place.y + SIZE.height / 2, {
        zoom: Math.max(0.7, Math.min(1, zoom)),
      });
  });
  useEffect(() => show(true), [layout]);
  useEffect(() => show(false), [selected?.name]);

  const nodes = stages.map((stage): StageNode => {
    const { name, type } = stage;
    const marks = marksOn(stage);
    const problems = checked?.problems.get(name) ?? [];
    const severity = (["error", "warning", "advice"] as const).find(
      (each) => problems.some((problem) => problem.severity === each) || (each === "warning" && marks.length > 0),
    );
    return {
      id: name,
      type: "stage",
      position: places.get(name) ?? { x: 0, y: 0 },
      ...SIZE,
      measured: SIZE,
      selected: name === selected?.name,
      ariaLabel: `Stage ${name}`,
      data: {
        typeName: type,
        type: types.get(type),
        severity,
        messages: [marks, problems.map(sentence)].flat().join("\n"),
        rejects: counts.get(`${name}.${ERRORS}`),
        isNear: offer !== undefined && [stageOf(offer.port), offer.reader, offer.before].includes(name),
      },
    };
  });
  const edges = links.map(({ id, port, reader }): PortEdge => ({
    id,
    type: "port",
    source: stageOf(port),
    target: reader,
    selected: id === chosenEdge,
    className: offer?.port === port && offer.before === reader ? "lit" : port.endsWith(`.${ERRORS}`) ? "rejected" : "",
    ariaLabel: `${port} to ${reader}`,
    markerEnd: ARROW,
    data: { port, count: counts.get(port), gap: layout.gaps.get(reader) },
  }));
  if (offer && !offer.before)
    edges.push({
      id: "offer",
      type: "port",
      source: stageOf(offer.port),
      target: offer.reader,
      animated: true,
      className: "lit",
    });

  const stageCalled = (name: string) => stages.find((stage) => stage.name === name);
  const connect = (port: string | undefined, name: string) => {
    const reader = stageCalled(name);
    if (port && reader && canConnect(stages, types, port, reader))
      change((text) => setInputs(text, types, name, withInput(reader, types, port)));
  };
  const offerAt = (moved: Parameters<typeof offerFor>[0] | undefined, at: Point) =>
    moved && offerFor(moved, at, stages, types, checked?.review, places);

  const onNodesChange = (changes: NodeChange[]) => {
    for (const each of changes) {
      if (each.type === "select" && each.selected) select(each.id);
      if (each.type === "position" && each.position)
        setPut({ shape, places: new Map(places).set(each.id, each.position) });
    }
  };
  const onEdgesChange = (changes: EdgeChange[]) =>
    chooseEdge(changes.flatMap((each) => (each.type === "select" && each.selected ? [each.id] : []))[0]);
  // A stage that has just come from the palette is selected, and the focus is not on the canvas yet.
  const onKeyDown = useEffectEvent(({ key, target }: KeyboardEvent) => {
    if ((key !== "Delete" && key !== "Backspace") || !(target instanceof Element) || target.matches("input")) return;
    if (!target.closest(".workbench") && (key !== "Delete" || target !== document.body)) return;
    const focused = target.closest<HTMLElement>("[data-id]")?.dataset.id ?? chosenEdge ?? selected?.name ?? "";
    const link = links.find(({ id }) => id === focused);
    if (link)
      change((text) =>
        setInputs(text, types, link.reader, stageCalled(link.reader)?.inputs.toSpliced(link.index, 1) ?? []),
      );
    else if (stageCalled(focused) && change((text) => removeStage(text, types, focused)))
      select(stageCalled(focused)?.inputs.map(stageOf)[0]);
    chooseEdge(undefined);
    section.current?.focus();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => event.repeat || onKeyDown(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  const newStage = dragged === undefined ? undefined : { name: freeName(all, dragged), type: dragged, inputs: [] };
  const offerUnder = ({ clientX, clientY }: DragEvent) => {
    const { x, y } = flow.screenToFlowPosition({ x: clientX, y: clientY });
    return offerAt(newStage, { x: x - SIZE.width / 2, y: y - SIZE.height / 2 });
  };
  const onDrop = (event: DragEvent) => {
    const taken = offerUnder(event);
    setOffer(undefined);
    if (!newStage) return;
    event.preventDefault();
    const reader = stageCalled(taken?.reader ?? "");
    const added = change((text) => {
      const next = addStage(
        text,
        types,
        newStage,
        taken && !reader ? [taken.port] : [],
        taken?.before ? [taken.before] : [],
      );
      return reader ? setInputs(next, types, reader.name, [...reader.inputs, newStage.name]) : next;
    });
    if (!added) return;
    select(newStage.name);
    ask(newStage.name, newStage.type);
  };

  return (
    <section
      className="canvas"
      aria-label="Canvas"
      tabIndex={-1}
      ref={section}
      onDrop={onDrop}
      onDragLeave={() => setOffer(undefined)}
      onDragOver={(event) => {
        if (newStage) event.preventDefault();
        const next = offerUnder(event);
        if (JSON.stringify(next) !== JSON.stringify(offer)) setOffer(next);
      }}
    >
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={onNodesChange}
        onEdgesChange={onEdgesChange}
        onNodeDrag={(_, { id, position }) => setOffer(offerAt(stageCalled(id), position))}
        onNodeDragStop={() => {
          if (offer) connect(offer.port, offer.reader);
          setOffer(undefined);
        }}
        onConnect={({ source, target }) => connect(freePortOf(stages, types, checked?.review, source), target)}
        onConnectEnd={(event, { isValid, fromHandle }) => {
          // An edge that is dropped on a stage's body, and not on its dot, ends there too.
          const { clientX = 0, clientY = 0 } = ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
          const under = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node")
            ?.dataset.id;
          if (isValid || !fromHandle || under === undefined) return;
          const [writer, reader] =
            fromHandle.type === "source" ? [fromHandle.nodeId, under] : [under, fromHandle.nodeId];
          connect(freePortOf(stages, types, checked?.review, writer), reader);
        }}
        nodesConnectable={!isReadOnly}
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        minZoom={0.1}
        proOptions={{ hideAttribution: true }}
      >
        <Background gap={18} />
        <Controls showInteractive={false} fitViewOptions={FIT} orientation="horizontal" position="bottom-right">
          <ControlButton
            aria-label="Lay out"
            title="Lay out"
            onClick={() => {
              setPut({ shape, places: NONE });
              void flow.fitView(FIT);
            }}
          >
            <Network />
          </ControlButton>
        </Controls>
      </ReactFlow>
      {stages.length === 0 && (
        <Empty title="Start with a source">Drag read-file here from the palette, or click it.</Empty>
      )}
    </section>
  );
}
