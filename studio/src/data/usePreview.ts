import { useEffect, useMemo, useState } from "react";
import { discard, NO_COUNTS, runPreview, type Ended, type Request } from "../api/previews";

import type { Checked, Editing } from "../editor/editing";
import { downstream, ERRORS, stageOf, type Types } from "../pipeline/outline";
import { without } from "../pipeline/wiring";

/** Past this many records over all stages, only the stages that are on show keep theirs. */
const CAPTURED = 4000;

/** Its id is empty if it could not start. */
interface Outcome extends Ended {
  request: Request;
  /** The stages that it ran. */
  stages: ReadonlySet<string>;
}

/** The stages that have no error, and none before them. */
function runnable(
  { text, stages, review, problems }: Checked,
  types: Types,
): { pipeline: string; names: string[] } | undefined {
  const isWrong = (name: string) => problems.get(name)?.some(({ severity }) => severity === "error");
  const wrong = downstream(
    stages,
    stages.map(({ name }) => name).filter((name) => isWrong(name) || !review.stages.some((each) => each.name === name)),
  );
  const names = stages.map(({ name }) => name).filter((name) => !wrong.has(name));
  if (isWrong("") || names.every((name) => name === ERRORS)) return undefined;
  try {
    return { pipeline: wrong.size > 0 ? without(text, types, wrong) : text, names };
  } catch {
    // Its stages cannot be told apart, which the server has reported.
    return undefined;
  }
}

/** Previews what can run of the pipeline, after each edit or when asked. */
export function usePreview({ app, checked, types, params, bounds, selected, text }: Editing) {
  const [isAutomatic, setAutomatic] = useState(localStorage.getItem("auto-inspect") !== "off");
  const [limit, setLimit] = useState(100);
  const part = useMemo(() => checked && runnable(checked, types), [checked, types]);
  const onShow = selected ? [selected.name, ...selected.inputs.map(stageOf)] : [ERRORS];
  const wanted =
    part &&
    JSON.stringify({
      names: part.names,
      request: {
        pipeline: part.pipeline,
        app,
        params,
        limit,
        capture: limit * part.names.length > CAPTURED ? onShow : [],
      },
    });

  // An order is an object, so that the same preview can be ordered again.
  const [order, setOrder] = useState<{ wanted?: string; isStopped?: true }>({});
  if (isAutomatic && order.wanted !== wanted) setOrder({ wanted });
  const [done, setDone] = useState<{ order: object; wanted: string; outcome: Outcome }>();

  useEffect(() => {
    if (!order.wanted || order.isStopped) return;
    const { wanted } = order;
    const { request, names } = JSON.parse(wanted) as { request: Request; names: string[] };
    const cancel = new AbortController();
    let hasEnded = false;
    void runPreview(`previews${bounds}`, request, cancel.signal)
      .catch(({ message }: Error) => ({
        id: "",
        status: "RUNTIME_FAILED" as const,
        failureMessage: message,
        notes: [],
        counts: NO_COUNTS,
      }))
      .then((ended) => {
        hasEnded = true;
        if (!cancel.signal.aborted) setDone({ order, wanted, outcome: { ...ended, request, stages: new Set(names) } });
      });
    // One that has ended stays on show until the next has.
    return () => {
      if (!hasEnded) cancel.abort();
    };
  }, [order, bounds]);
  const id = done?.outcome.id;
  useEffect(() => () => discard(id), [id]);

  const isRunning = order.wanted !== undefined && !order.isStopped && done?.order !== order;
  const isCurrent = done !== undefined && done.wanted === wanted && checked?.text === text;
  return {
    outcome: done?.outcome,
    /** The stages that could be previewed now. */
    ready: part?.names ?? [],
    counts: done && (isCurrent || (isAutomatic && wanted && !order.isStopped)) ? done.outcome.counts : NO_COUNTS,
    isRunning,
    isCurrent,
    isAutomatic,
    isStopped: order.isStopped === true,
    limit,
    setLimit,
    setAutomatic(on: boolean) {
      localStorage.setItem("auto-inspect", on ? "on" : "off");
      setAutomatic(on);
    },
    start: () => setOrder({ wanted }),
    stop: () => setOrder({ wanted: order.wanted, isStopped: true }),
  };
}

export type Preview = ReturnType<typeof usePreview>;
