import { useEffect, useState } from "react";
import { call, hasStatus, url } from "../api/client";
import { useMay } from "../api/privileges";
import type { Review } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/format";
import { useOverlays } from "../ui/overlays";
import { CaseFailure, runCases } from "./cases";
import { deploy, isCurrent, rebase, saveDraft, unsaved, withdraw, type Stored } from "./storage";

type Outcome = Awaited<ReturnType<typeof deploy>>;

/** Saving makes the text the working copy if it is finished, and else keeps it as a draft. */
export function useSaving(app: string, first: Stored, text: string, reload: () => void) {
  const { open, tell } = useOverlays();
  const [stored, setStored] = useState(first);
  const [isBusy, setBusy] = useState(false);
  const isDirty = text !== stored.text;
  const isAhead = isDirty || stored.draft !== "";
  const may = useMay();
  const bounds = stored.trusted ? "" : "?confined=true";

  useEffect(() => unsaved.set(app, stored, text), [app, stored, text]);
  useEffect(() => {
    const warn = (event: Event) => isDirty && event.preventDefault();
    addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [isDirty]);

  async function saveOver(present: Stored) {
    const draft = await saveDraft(app, present, text, bounds);
    setStored(draft);
    const outcome = await deploy(app, draft).catch(async (error: unknown) => {
      if (hasStatus(error, 412)) setStored(await withdraw(app, draft, present, bounds));
      throw error;
    });
    setStored(outcome.stored);
    return outcome;
  }

  function report({ stored, unfinished, warnings }: Outcome) {
    if (unfinished)
      tell(
        "advice",
        `Saved as a draft.${stored.base ? " Runs go on with the last finished pipeline." : ""} It cannot run yet:\n${unfinished.split("\n", 1)[0]?.replace(/^\S+:\d+:\d+: /, "")}`,
      );
    else tell(warnings.length > 0 ? "warning" : "good", ["Saved.", ...warnings].join("\n"));
  }

  /** A pipeline with an error becomes a draft, which nothing runs, so its cases can wait. */
  async function failingCases() {
    const failing = may.execute ? (await runCases(app, text, bounds)).filter(({ failure }) => failure) : [];
    const review =
      failing.length > 0 && (await call<Review>("POST", `validate${bounds}`, { json: { pipeline: text, app } }));
    return review && review.deployable ? failing : [];
  }

  /** Saves, unless someone else came first. The user is then asked what to do. */
  async function saveOrAsk(then: (outcome: Outcome) => unknown) {
    const outcome =
      (await isCurrent(app, stored)) &&
      (await saveOver(stored).catch((error: unknown) => {
        if (!hasStatus(error, 412)) throw error;
      }));
    if (outcome) return then(outcome);
    const run = async () => report(await saveOver(await rebase(app, stored)));
    open(
      <Dialog title={`Someone else has changed ${app}`} action={{ label: "Save mine over it", danger: true, run }}>
        <p>
          Their working copy would be kept as a version, and a draft of theirs would be lost. To see theirs instead,
          discard your changes.
        </p>
      </Dialog>,
    );
  }

  /** Runs the golden cases first, and asks before it saves a pipeline that fails one. */
  async function save(then: (outcome: Outcome) => unknown) {
    setBusy(true);
    try {
      const failing = await failingCases();
      if (failing.length === 0) return void (await saveOrAsk(then));
      open(
        <Dialog
          wide
          title={`This edit fails ${counted(failing.length, "golden case")}`}
          action={{ label: "Save anyway", danger: true, run: () => saveOrAsk(then) }}
        >
          {failing.map((outcome) => (
            <div key={outcome.name} className="stack tight">
              <b>{outcome.name}</b>
              <CaseFailure outcome={outcome} />
            </div>
          ))}
        </Dialog>,
      );
    } finally {
      setBusy(false);
    }
  }

  async function discard() {
    if (stored.draft)
      await call("DELETE", url`drafts/${app}`, { headers: { "If-Match": stored.draft } }).catch((error: unknown) => {
        // It is someone else's draft by now.
        if (!hasStatus(error, 412)) throw error;
      });
    reload();
  }

  return {
    stored,
    bounds,
    isDirty,
    isBusy,
    reload,
    discard,
    trust: () => setStored({ ...stored, trusted: true }),
    /** Whether the text differs from what runs use. */
    isAhead,
    save: async () => (isAhead ? save(report) : report({ stored, warnings: [] })),
    /** Does something once the working copy is this text, which it saves first if it must. */
    async whenSaved(work: () => Promise<unknown>) {
      if (isAhead) {
        return save(({ unfinished }) => {
          if (unfinished) throw new Error(`Saved as a draft. It cannot run yet:\n${unfinished}`);
          return work();
        });
      }
      if (await isCurrent(app, stored)) return work();
      reload();
      throw new Error("Someone else has changed this pipeline, so nothing was done. This is what it is now.");
    },
  };
}

export type Saving = ReturnType<typeof useSaving>;
