import { useState, type KeyboardEvent } from "react";
import type { StageType } from "../api/types";
import { useEditing } from "../editor/editing";
import { useAsking } from "../forms/useAsking";
import { capacityOf, ERRORS, freeName, freePortOf, roleOf, stageOf } from "../pipeline/outline";
import { addStage, readersOf } from "../pipeline/wiring";
import { SearchBox } from "../ui/controls";
import { StageGlyph } from "./icons";

const GROUPS = { source: "Read", transform: "Transform", sink: "Write" };

/** The palette is one stop for Tab, and the arrow keys go through it. */
function walk(event: KeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("input, button")];
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step) {
    event.preventDefault();
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  }
}

/** @param drag hears which type is being dragged */
export function Palette({ drag }: { drag: (type: string | undefined) => void }) {
  const { vocabulary, types, stages, selected, checked, change, select } = useEditing();
  const ask = useAsking();
  const [filter, setFilter] = useState("");
  const shown = vocabulary.stages
    .filter(({ type, inputs }) => inputs !== "action" && type.includes(filter.trim().toLowerCase()))
    .sort((a, b) => Number(b.type.endsWith("-file")) - Number(a.type.endsWith("-file")));

  /** It goes in right after the selected stage. A join or a union takes the loose ends too. */
  const add = (type: StageType) => {
    const freePort = (name: string | undefined) => freePortOf(stages, types, checked?.review, name);
    const anchor = selected ?? stages.findLast(({ name }) => name !== ERRORS);
    const port = freePort(anchor?.name) ?? anchor?.inputs[0];
    const loose = stages
      .map(({ name }) => freePort(name))
      .filter(
        (each) => each !== undefined && stageOf(each) !== stageOf(port ?? "") && readersOf(stages, each).length === 0,
      );
    const inputs = [port, ...loose].filter((each) => each !== undefined).slice(0, Math.min(2, capacityOf(type)));
    const readers = port && type.role === "transform" ? readersOf(stages, port) : [];
    const name = freeName(stages, type.type);
    if (change((text) => addStage(text, types, { name, type: type.type }, inputs, readers))) {
      select(name);
      ask(name, type.type);
    }
    setFilter("");
  };
  return (
    <nav className="palette" aria-label="Palette" onKeyDown={walk}>
      <SearchBox
        label="Add a stage"
        value={filter}
        set={setFilter}
        onKeyDown={(event) => {
          if (event.key !== "Enter" || !filter || !shown[0]) return;
          // The same key would otherwise go on to press a button of the dialog that the new stage may open.
          event.preventDefault();
          add(types.get(filter.trim()) ?? shown[0]);
        }}
      />
      <div tabIndex={-1}>
        {" "}
        {shown.length === 0 && <p className="hint">No stage type has that in its name.</p>}
        {Object.entries(GROUPS).map(([role, title]) => {
          const group = shown.filter((type) => roleOf(type) === role);
          return (
            group.length > 0 && (
              <section key={role}>
                <h3>{title}</h3>
                {group.map((type) => (
                  <button
                    key={type.type}
                    draggable
                    tabIndex={-1}
                    title={type.doc}
                    onClick={() => add(type)}
                    onDragStart={({ dataTransfer }) => {
                      dataTransfer.setData("application/x-weir-stage", type.type);
                      drag(type.type);
                    }}
                    onDragEnd={() => drag(undefined)}
                  >
                    <StageGlyph type={type} /> {type.type}
                  </button>
                ))}
              </section>
            )
          );
        })}
      </div>
    </nav>
  );
}
