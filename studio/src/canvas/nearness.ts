import type { Review } from "../api/types";
import { capacityOf, freePortOf, stageOf, type Stage, type Types } from "../pipeline/outline";
import { canConnect } from "../pipeline/wiring";
import { SIZE, type Point } from "./layout";

const REACH = 90;

/** What dropping a stage would do. */
export interface Offer {
  /** The port that would be read. */
  port: string;
  reader: string;
  /** If it is dropped on an edge, the stage at that edge's end. */
  before?: string;
}

/**
 * Joins a stage to the nearest one that it can read or feed. Only an input that is free is filled, so that moving a
 * stage never rewires it.
 */
export function offerFor(
  moved: Pick<Stage, "name" | "type" | "inputs">,
  at: Point,
  stages: Stage[],
  types: Types,
  review: Review | undefined,
  places: ReadonlyMap<string, Point>,
): Offer | undefined {
  const isNew = !stages.some(({ name }) => name === moved.name);
  const all = isNew ? [...stages, moved as Stage] : stages;
  const link = (writer: string, reader: Stage): Offer | undefined => {
    const port = freePortOf(all, types, review, writer);
    return port && reader.inputs.length < capacityOf(types.get(reader.type)) && canConnect(all, types, port, reader)
      ? { port, reader: reader.name }
      : undefined;
  };
  if (isNew && types.get(moved.type)?.role === "transform") {
    for (const { name, inputs } of stages) {
      const port = inputs.find((each) => {
        const [from, to] = [places.get(stageOf(each)), places.get(name)];
        return (
          from &&
          to &&
          to.x > from.x &&
          Math.abs((from.x + to.x) / 2 - at.x) < 40 &&
          Math.abs((from.y + to.y) / 2 - at.y) < 24
        );
      });
      if (port) return { port, reader: moved.name, before: name };
    }
  }
  return stages
    .filter(({ name }) => name !== moved.name)
    .map((stage) => {
      const { x, y } = places.get(stage.name) ?? { x: Infinity, y: Infinity };
      const gap = Math.hypot(
        Math.max(0, Math.abs(x - at.x) - SIZE.width),
        Math.max(0, Math.abs(y - at.y) - SIZE.height),
      );
      return { stage, gap, isLeft: x <= at.x };
    })
    .filter(({ gap }) => gap < REACH)
    .sort((a, b) => a.gap - b.gap)
    .map(({ stage, isLeft }) => {
      const [reads, feeds] = [link(stage.name, moved as Stage), link(moved.name, stage)];
      return isLeft ? (reads ?? feeds) : (feeds ?? reads);
    })
    .find((offer) => offer !== undefined);
}
