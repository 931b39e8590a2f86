import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { ReactFlowProvider } from "@xyflow/react";
import { useCallback, useMemo, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { call, hasStatus } from "../api/client";
import { useMay } from "../api/privileges";
import type { Me, Params, Problem, Review, Vocabulary } from "../api/types";
import { Canvas } from "../canvas/Canvas";
import { Palette } from "../canvas/Palette";
import { DataPane } from "../data/DataPane";
import { usePreview } from "../data/usePreview";
import { parametersOf, parse } from "../pipeline/document";
import { outline, stageAt, type Types } from "../pipeline/outline";
import { keepingPrefixes } from "../pipeline/prefixes";
import { useSettled } from "../ui/controls";
import { useOverlays } from "../ui/overlays";
import { Notice } from "../ui/states";
import { EditingContext, TYPED, type Checked, type Editing } from "./editing";
import { SidePanel } from "./SidePanel";
import type { Stored } from "./storage";
import { Toolbar } from "./Toolbar";
import { useHistory } from "./useHistory";
import { useSaving } from "./useSaving";

const TYPING_MILLIS = 150;

interface Props {
  app: string;
  opened: { stored: Stored; text: string };
  vocabulary: Vocabulary;
  me: Me;
  /** Starts again from what the server has. */
  reload: () => void;
}

function sort(text: string, review: Review, types: Types): Checked {
  const stages = outline(parse(text), types);
  const problems = new Map<string, Problem[]>();
  for (const problem of review.problems) {
    const name = stageAt(stages, problem.start)?.name ?? "";
    problems.set(name, [...(problems.get(name) ?? []), problem]);
  }
  return { text, review, stages, problems };
}

export function Editor({ app, opened, vocabulary, me, reload }: Props) {
  const { tell } = useOverlays();
  const may = useMay();
  const isReadOnly = !may.write;
  const types = useMemo(() => new Map(vocabulary.stages.map((type) => [type.type, type])), [vocabulary]);
  const history = useHistory(opened.text);
  const { text, apply } = history;
  const saving = useSaving(app, opened.stored, text, reload);
  const { bounds, stored } = saving;

  const parsed = useMemo(() => parse(text), [text]);
  const [document, setDocument] = useState(parsed);
  if (parsed !== document && parsed.errors.length === 0) setDocument(parsed);
  const stages = useMemo(() => outline(document, types), [document, types]);
  const [chosen, select] = useState<string | undefined>(stages[0]?.name);

  const [given, setParams] = useState<Params>({});
  const declared = JSON.stringify(parametersOf(document).map(({ key }) => key));
  const params = useMemo(
    () => Object.fromEntries(Object.entries(given).filter(([key]) => (JSON.parse(declared) as string[]).includes(key))),
    [given, declared],
  );

  const check = useCallback(
    (pipeline: string) => call<Review>("POST", `validate${bounds}`, { json: { pipeline, params, app } }),
    [app, bounds, params],
  );
  const settled = useSettled(text, TYPING_MILLIS);
  const review = useQuery({
    queryKey: ["review", settled, params, bounds],
    queryFn: async () => sort(settled, await check(settled), types),
    enabled: may.execute,
    placeholderData: keepPreviousData,
    structuralSharing: false,
    gcTime: 0,
    refetchInterval: ({ state }) => hasStatus(state.error, 0) && 2000,
  });
  const { data: checked, refetch: recheck } = review;
  const change = useCallback<Editing["change"]>(
    (edit, group) => {
      if (isReadOnly) return false;
      try {
        apply((now) => (group === TYPED ? edit(now) : keepingPrefixes(now, edit(now), types, checked?.review)), group);
        return true;
      } catch (error) {
        tell("error", (error as Error).message);
        return false;
      }
    },
    [apply, tell, types, checked, isReadOnly],
  );

  const editing = useMemo(
    (): Editing => ({
      app,
      bounds,
      vocabulary,
      types,
      text,
      document,
      stages,
      change,
      isReadOnly,
      checked,
      check,
      selected: stages.find(({ name }) => name === chosen),
      select,
      params,
      setParams,
      failure: review.error ?? undefined,
      recheck,
    }),
    [
      app,
      bounds,
      vocabulary,
      types,
      text,
      document,
      stages,
      change,
      isReadOnly,
      checked,
      check,
      chosen,
      params,
      review.error,
      recheck,
    ],
  );
  const preview = usePreview(editing);
  const [dragged, setDragged] = useState<string>();
  return (
    <EditingContext value={editing}>
      <div className="editor">
        <div>
          <Toolbar history={history} saving={saving} />

          {me.administrator && !stored.trusted && (
            <Notice severity="warning">
              {stored.author} wrote this, so it has only what the namespace's users have.{" "}
              <button className="small" onClick={saving.trust}>
                Give it the administrator's access
              </button>
            </Notice>
          )}
        </div>
        <Group>
          <Panel minSize={420}>
            <Group orientation="vertical">
              <Panel defaultSize="48%" minSize={140} className="workbench">
                {!isReadOnly && <Palette drag={setDragged} />}
                <ReactFlowProvider>
                  <Canvas counts={preview.counts} dragged={dragged} />
                </ReactFlowProvider>
              </Panel>
              <Separator className="divider" aria-label="Height of the data" />
              <Panel minSize={40}>
                <DataPane preview={preview} />
              </Panel>
            </Group>
          </Panel>
          <Separator className="divider" aria-label="Width of the settings" />
          <Panel defaultSize={innerWidth < 1200 ? 310 : 360} minSize={280} groupResizeBehavior="preserve-pixel-size">
            <SidePanel />
          </Panel>
        </Group>
      </div>
    </EditingContext>
  );
}
