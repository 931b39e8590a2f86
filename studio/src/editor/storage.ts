import { call, hasStatus, optional, send, url } from "../api/client";
import { session } from "../api/session";
import type { App, Draft } from "../api/types";
import { fromJson } from "../pipeline/document";

/** A pipeline as the server has it: its draft if there is one, and else its working copy. */
export interface Stored {
  text: string;
  /** The `ETag` of the working copy that it is, or was made from. Empty if there is none. */
  base: string;
  /** The draft's, or empty. */
  draft: string;
  author: string;
  trusted: boolean;
  /** What tells the pipeline from a deleted one of the same name. A draft has none. */
  life?: string;
}

const tagOf = (response: Response) => response.headers.get("ETag") ?? "";

/** Null if there is neither, as for a pipeline that has only been run from a file. */
export async function load(app: string): Promise<Stored | null> {
  const draft = await optional(send("GET", url`drafts/${app}`));
  if (draft) return { ...((await draft.json()) as Draft & { text: string }), draft: tagOf(draft) };
  const copy = await optional(send("GET", url`apps/${app}?text=true`));
  if (!copy) return null;
  const { text, language, author, trusted, life } = (await copy.json()) as Stored & { language: string };
  return {
    text: language === "json" ? fromJson(text) : text.replaceAll("\r\n", "\n"),
    base: tagOf(copy),
    draft: "",
    author,
    trusted,
    life,
  };
}

export async function saveDraft(app: string, stored: Stored, text: string, bounds: string): Promise<Stored> {
  const headers: Record<string, string> = stored.draft ? { "If-Match": stored.draft } : { "If-None-Match": "*" };
  return {
    ...stored,
    text,
    draft: tagOf(
      await send("PUT", url`drafts/${app}` + bounds, { json: { pipeline: text, base: stored.base }, headers }),
    ),
  };
}

/** The draft stays if the pipeline is not finished, and the reason is given. */
export async function deploy(
  app: string,
  stored: Stored,
): Promise<{ stored: Stored; warnings: string[]; unfinished?: string }> {
  try {
    const response = await send("POST", url`drafts/${app}/deploy`, { headers: { "If-Match": stored.draft } });
    return {
      stored: { ...stored, base: tagOf(response), draft: "" },
      ...((await response.json()) as { warnings: string[] }),
    };
  } catch (error) {
    if (hasStatus(error, 400)) return { stored, warnings: [], unfinished: error.message };
    throw error;
  }
}

/** Whether the working copy is still the one that the text was made from. */
export async function isCurrent(app: string, { base }: Stored): Promise<boolean> {
  const copy = await optional(send("GET", url`apps/${app}`));
  return (copy ? tagOf(copy) : "") === base;
}

/** Takes back a draft that was written on the way to a save which was refused, so that the next editor does not get it. */
export async function withdraw(app: string, draft: Stored, before: Stored, bounds: string): Promise<Stored> {
  if (before.draft) return saveDraft(app, draft, before.text, bounds);
  await call("DELETE", url`drafts/${app}`, { headers: { "If-Match": draft.draft } });
  return before;
}

/** The same text, as an edit of whatever is there now. A working copy that it will replace is kept as a version. */
export async function rebase(app: string, stored: Stored): Promise<Stored> {
  const [draft, copy] = await Promise.all([
    optional(send("GET", url`drafts/${app}`)),
    optional(send("GET", url`apps/${app}`)),
  ]);
  if (copy && tagOf(copy) !== stored.base && !(await call<App>("GET", url`apps/${app}/status`)).version) {
    await call("POST", url`apps/${app}/versions`, {
      json: { comment: "Before it was saved over" },
      headers: { "If-Match": tagOf(copy) },
    });
  }
  return { ...stored, draft: draft ? tagOf(draft) : "", base: copy ? tagOf(copy) : "" };
}

/** Edits that are not saved, which outlive a visit to another page or a reload. */
export const unsaved = {
  key: (app: string) => url`unsaved/${session().namespace}/${app}`,
  /** Nothing if the pipeline that they were made to has gone, and another has its name. */
  get(app: string, now: Stored) {
    const kept = JSON.parse(sessionStorage.getItem(unsaved.key(app)) ?? "null") as {
      stored: Stored;
      text: string;
    } | null;
    const isNamesake = kept?.stored.life && now.life && kept.stored.life !== now.life;
    return kept && !isNamesake && (now.base || kept.stored.draft === now.draft) ? kept : undefined;
  },
  clear: (app: string) => sessionStorage.removeItem(unsaved.key(app)),
  set(app: string, stored: Stored, text: string): void {
    if (text === stored.text) unsaved.clear(app);
    else sessionStorage.setItem(unsaved.key(app), JSON.stringify({ stored, text }));
  },
};
