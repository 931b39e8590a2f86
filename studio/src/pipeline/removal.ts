import type { Review } from "../api/types";
import { parse } from "./document";
import { downstream, outline, stageOf, type Stage, type Types } from "./outline";
import { describe, references, removable, removeStale, same } from "./stale";

/** What later stages can do about a field that has been removed. */
export interface Removal {
  /** The pipeline without the settings that needed the field. */
  text: string;
  removed: [stage: string, what: string][];
  /** The stages that are left with an error. */
  broken: string[];
  /** Those whose meaning may have changed with no error to show for it. Only their author knows what they should do. */
  doubtful: [stage: string, why: string][];
}

const has = (fields: { name: string }[] | undefined, wanted: string) =>
  (fields ?? []).some(({ name }) => same(name, wanted));

/**
 * It takes rounds, since a stage's fields are known only once the stages before it are right.
 *
 * @param before the review from before the field was removed
 * @param readers the first stages that lack the field
 */
export async function followRemoval(
  text: string,
  types: Types,
  check: (text: string) => Promise<Review>,
  before: Review,
  readers: string[],
  field: string,
): Promise<Removal> {
  const stages = outline(parse(text), types);
  const later = downstream(stages, readers);
  const wereStale = new Set(before.problems.map(({ message }) => message));
  const removed = new Map<string, [string, string]>();
  for (let current = text; ;) {
    const review = await check(current);
    const problems = review.problems.filter(({ message }) => !wereStale.has(message));
    const stale = references(parse(current), types, problems).filter(({ stage }) => later.has(stage.name));
    const spare = removable(stale, types, review);
    const next =
      spare.length === 0
        ? current
        : removeStale(
            current,
            types,
            review,
            spare.map(({ problem }) => problem),
          );
    if (next === current) {
      const broken = [...new Set(stale.map(({ stage }) => stage.name))];
      const why = `Its "${field}" no longer has the values of the field that was removed.`;
      const doubtful = survivors(stages, later, review, readers, field).filter((name) => !broken.includes(name));
      return { text: current, removed: [...removed.values()], broken, doubtful: doubtful.map((name) => [name, why]) };
    }
    spare.forEach((each) => removed.set(`${each.stage.name} ${describe(each)}`, [each.stage.name, describe(each)]));
    current = next;
  }
}

/** The stages in which the name lives on, such as a union or a join whose other input has it. */
function survivors(stages: Stage[], later: Set<string>, review: Review, readers: string[], field: string): string[] {
  return review.stages
    .filter(
      ({ name, inputs, fields }) =>
        has(fields, field) &&
        stages
          .find((each) => each.name === name)
          ?.inputs.some(
            (port, index) => (readers.includes(name) || later.has(stageOf(port))) && !has(inputs[index], field),
          ),
    )
    .map(({ name }) => name);
}
