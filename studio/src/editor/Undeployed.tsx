import { useQuery } from "@tanstack/react-query";
import { call, optional, url } from "../api/client";
import { useMay } from "../api/privileges";
import type { Run } from "../api/types";
import { link } from "../shell/route";
import { OnceButton } from "../ui/controls";
import { useOverlays } from "../ui/overlays";
import { Empty, Loaded } from "../ui/states";

async function lastRun(app: string): Promise<{ run: Run; text: string } | null> {
  const [run] = (await optional(call<Run[]>("GET", url`apps/${app}/workflows/main/runs?limit=1`))) ?? [];
  const kept = run && (await optional(call<{ text: string }>("GET", url`runs/${run.runId}/pipeline?text=true`)));
  return run && kept ? { run, text: kept.text } : null;
}

/** The page of a pipeline that the server does not have, though it may have run from a file or been deleted. */
export function Undeployed({ app, drafted }: { app: string; drafted: () => void }) {
  const may = useMay();
  const { act } = useOverlays();
  const query = useQuery({ queryKey: ["last run", app], queryFn: () => lastRun(app) });
  // Nobody knows who wrote the text, so it starts with a user's bounds.
  const draft = (pipeline: string) =>
    call("PUT", url`drafts/${app}?confined=true`, { json: { pipeline }, headers: { "If-None-Match": "*" } }).then(
      drafted,
    );
  return (
    <Loaded query={query}>
      {(last) =>
        last ? (
          <div className="page">
            <div className="row wrap">
              <h1 className="grow">{app}</h1>
              <a className="button" href={link("runs", app)}>
                Runs
              </a>
              {may.write && <OnceButton onClick={() => act(() => draft(last.text))}>Edit a copy here</OnceButton>}
            </div>
            <p className="muted">
              {last.run.trigger === "file" ? "It was run from a file, and is not deployed." : "It has been deleted."}{" "}
              This is the text of its <a href={link("run", last.run.runId)}>last run</a>.
            </p>
            <pre className="card">{last.text}</pre>
          </div>
        ) : (
          <Empty title={`There is no pipeline "${app}"`}>
            <a href={link()}>Go to the pipelines</a>
          </Empty>
        )
      }
    </Loaded>
  );
}
