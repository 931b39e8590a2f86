import { call } from "../api/client";
import type { RenamePlan } from "../api/types";
import { useEditing } from "../editor/editing";
import { sentence } from "../editor/Problems";
import { parse } from "../pipeline/document";
import { withMarks } from "../pipeline/marks";
import { downstream, freeName, outline, stageAt } from "../pipeline/outline";
import { followRemoval } from "../pipeline/removal";
import { applyRename } from "../pipeline/rename";
import { step } from "../pipeline/steps";
import { addStage, type NewStage } from "../pipeline/wiring";
import { useOverlays } from "../ui/overlays";
import { RemovalDialog } from "./RemovalDialog";
import { RenamePlanDialog } from "./RenamePlanDialog";

/** Where a step goes: after a port, and before some of its readers. */
export interface Site {
  port: string;
  readers: string[];
}

/** The edits that a column's menu makes. Each throws, and changes nothing, if it would make a stage that cannot run. */
export function useColumnEdits({ port, readers }: Site) {
  const { app, bounds, params, text, types, stages, change, check, select } = useEditing();
  const { open } = useOverlays();

  /** Gives the new text, with whatever the editor has added to the edit. */
  function replace(expected: string, next: string): string {
    let now = "";
    change((present) => (now = present));
    if (now !== expected) throw new Error("The pipeline has been edited meanwhile, so nothing was changed. Try again.");
    change(() => next);
    change((present) => (now = present));
    return now;
  }

  async function add(stage: NewStage): Promise<string> {
    const name = freeName(stages, stage.name);
    const next = addStage(text, types, { ...stage, name }, [port], readers);
    const all = outline(parse(next), types);
    const errors = (await check(next)).problems.filter(
      ({ severity, start }) => severity === "error" && stageAt(all, start)?.name === name,
    );
    if (errors.length > 0) throw new Error(errors.map(sentence).join("\n"));
    const added = replace(text, next);
    select(name);
    return added;
  }

  async function remove(field: string): Promise<void> {
    const before = await check(text);
    const dropped = await add(step.remove(field));
    const removal = await followRemoval(dropped, types, check, before, readers, field);
    const marked = replace(dropped, withMarks(dropped, types, removal.doubtful));
    const apply = () => replace(marked, withMarks(removal.text, types, removal.doubtful));
    if (removal.removed.length + removal.broken.length + removal.doubtful.length > 0)
      open(<RemovalDialog field={field} removal={removal} apply={apply} />);
  }

  async function rename(field: string, to: string): Promise<void> {
    const [plan, review] = await Promise.all([
      call<RenamePlan>("POST", `rename-field${bounds}`, {
        json: { pipeline: text, params, app, port, readers, field, to },
      }),
      check(text),
    ]);
    const unchecked = [...downstream(stages, readers)].filter(
      (name) => !review.stages.some((each) => each.name === name),
    );
    const why = `It had an error when "${field}" was renamed to "${to}", so it has not followed.`;
    const renamed = withMarks(
      applyRename(text, types, plan, to),
      types,
      unchecked.map((name) => [name, why]),
    );
    const apply = () => {
      replace(text, renamed);
      select(plan.added[0]?.name);
    };
    if (readers.length === 0) apply();
    else open(<RenamePlanDialog old={field} next={to} plan={plan} unchecked={unchecked} apply={apply} />);
  }

  return { add, remove, rename };
}
