import { call, url } from "./client";
import type { Params, PreviewStatus } from "./types";

export interface Request {
  pipeline: string;
  params?: Params;
  /** The app that the pipeline is an edit of, whose scripts and models it may use. */
  app?: string;
  limit: number;
  capture: string[];
}

export interface Ended extends PreviewStatus {
  id: string;
  /** By port. */
  counts: ReadonlyMap<string, number>;
}

export const NO_COUNTS: Ended["counts"] = new Map();

/** Starts a preview with a POST, and waits for its end. The signal stops it and deletes it. */
export async function runPreview(path: string, request: Request | undefined, signal: AbortSignal): Promise<Ended> {
  const { previewId: id } = await call<{ previewId: string }>("POST", path, { json: request });
  if (signal.aborted) discard(id);
  else signal.addEventListener("abort", () => discard(id));
  for (;;) {
    const status = await call<PreviewStatus>("GET", url`previews/${id}/status?wait=true`, { signal });
    if (status.status !== "RUNNING") {
      const counts = Object.entries(await call<Record<string, number>>("GET", url`previews/${id}/ports`));
      // A job that did not finish has counted nothing, which is not a count of none.
      return {
        ...status,
        id,
        counts: new Map(counts.filter(([, count]) => count > 0 || status.status === "COMPLETED")),
      };
    }
    await new Promise((wake) => setTimeout(wake, 30));
  }
}

/** It would expire anyway. */
export const discard = (id: string | undefined) =>
  void (id && call("DELETE", url`previews/${id}`).catch(() => undefined));
