import {
  Activity,
  CalendarClock,
  Download,
  FlaskConical,
  History,
  Play,
  Redo2,
  RotateCcw,
  Save,
  Undo2,
} from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { useMay } from "../api/privileges";
import { ScheduleDialog } from "../home/ScheduleDialog";
import { startRun, withParameters } from "../home/StartDialog";
import { VersionsDialog } from "../home/VersionsDialog";
import { parametersOf } from "../pipeline/document";
import { go } from "../shell/route";
import { IconButton, Menu, OnceButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/files";
import { useOverlays } from "../ui/overlays";
import { CasesDialog } from "./CasesDialog";
import { useEditing } from "./editing";
import type { useHistory } from "./useHistory";
import type { Saving } from "./useSaving";

export function Toolbar({ history, saving }: { history: ReturnType<typeof useHistory>; saving: Saving }) {
  const { app, text, bounds, document: parsed, isReadOnly } = useEditing();
  const may = useMay();
  const { open, act } = useOverlays();
  const { stored, isDirty, isBusy, isAhead } = saving;
  const save = () => isBusy || isReadOnly || act(saving.save);
  // Nothing is saved until the parameters have been given, so that Cancel leaves the working copy as it was.
  const run = () =>
    act(() =>
      withParameters(app, parametersOf(parsed), open, (params) =>
        saving.whenSaved(async () => go("run", await startRun(app, params))),
      ),
    );

  const saveLatest = useEffectEvent(save);
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const commitAndSave = () => {
      document.querySelector<HTMLElement>("[data-commits-on-blur]:focus")?.blur();
      setTimeout(() => saveLatest());
    };
    const key = (event.ctrlKey || event.metaKey) && !document.querySelector("dialog[open]") && event.key.toLowerCase();
    // An input whose text is not the pipeline's, such as the palette's search, has the browser's own undo.
    const hasOwnUndo =
      event.target instanceof Element && event.target.matches("input:not([type=checkbox], [data-edits-pipeline])");
    const command =
      key === "s"
        ? commitAndSave
        : hasOwnUndo
          ? undefined
          : key === "y" || (key === "z" && event.shiftKey)
            ? history.redo
            : key === "z" && history.undo;
    if (command) {
      event.preventDefault();
      command();
    }
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);

  // A pipeline that is only a draft has nothing else to go back to.
  const discard = stored.base && stored.draft ? saving.discard : saving.reload;
  const confirmDiscard = () =>
    open(
      <Dialog title="Discard your changes?" action={{ label: "Discard", danger: true, run: discard }}>
        <p>The editor goes back to {stored.base ? "the pipeline that runs use" : "the saved draft"}.</p>
      </Dialog>,
    );
  return (
    <div className="toolbar row">
      <h1 className="clip">{app}</h1>
      <span className={`badge ${isDirty || stored.draft ? "warning" : "good"}`} role="status" aria-label="Saving">
        {isDirty ? "Unsaved changes" : stored.draft ? "Draft" : "Saved"}
      </span>
      <span className="grow" />
      {isReadOnly ? (
        <span className="badge">Read only</span>
      ) : (
        <>
          <IconButton label="Undo" icon={Undo2} disabled={!history.canUndo} onClick={history.undo} />
          <IconButton label="Redo" icon={Redo2} disabled={!history.canRedo} onClick={history.redo} />
        </>
      )}
      <Menu
        label="More actions"
        groups={[
          [
            stored.base !== "" && { label: "Runs", icon: Activity, run: () => go("runs", app) },
            stored.base !== "" && {
              label: "Versions",
              icon: History,
              run: () =>
                open(<VersionsDialog app={app} hasEdits={isAhead} restored={isAhead ? undefined : saving.reload} />),
            },
            {
              label: "Golden cases",
              icon: FlaskConical,
              run: () => open(<CasesDialog app={app} pipeline={text} bounds={bounds} />),
            },
            { label: "Download the YAML", icon: Download, run: () => download(`${app}.yaml`, text) },
          ],
          [
            !isReadOnly &&
              (isDirty || (stored.draft !== "" && stored.base !== "")) && {
                label: "Discard changes",
                icon: RotateCcw,
                run: confirmDiscard,
              },
          ],
        ]}
      />
      {may.execute && (
        <button
          disabled={isBusy || !stored.base}
          title={stored.base ? undefined : "Save a finished pipeline first."}
          onClick={() => open(<ScheduleDialog app={app} hasEdits={isAhead} />)}
        >
          <CalendarClock /> Schedule
        </button>
      )}
      {!isReadOnly && (
        <OnceButton disabled={isBusy} onClick={save}>
          <Save /> Save
        </OnceButton>
      )}
      {may.execute && !(isReadOnly && isAhead) && (
        <OnceButton className="primary run" disabled={isBusy} onClick={run}>
          <Play /> {isAhead ? "Save and run" : "Run"}
        </OnceButton>
      )}
    </div>
  );
}
