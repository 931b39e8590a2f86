import { useQuery } from "@tanstack/react-query";
import { call, url } from "../api/client";
import type { Metadata, Run } from "../api/types";
import { link, setParams } from "../shell/route";
import { Notice } from "../ui/states";

async function locationAfter(run: string, path: string): Promise<string> {
  const { app } = await call<Run>("GET", url`runs/${run}`);
  const then = await call<(Metadata & { path: string })[]>("GET", url`apps/${app}/workflows/main/runs/${run}/metadata`);
  return then.find((each) => each.scope === "SYSTEM" && each.path === path)?.properties.location ?? "";
}

/**
 * Tells someone who came from a run's page that another run has written the dataset since.
 *
 * @param now the dataset's present system properties
 */
export function WrittenSince({ path, run, now }: { path: string; run: string; now: Record<string, string> }) {
  const then = useQuery({ queryKey: ["location", path, run], queryFn: () => locationAfter(run, path) }).data;
  const last = now["last-run"] ?? "";
  return (
    <Notice severity="warning">
      The run <a href={link("run", last)}>{last}</a> has written this dataset since the run{" "}
      <a href={link("run", run)}>{run}</a>
      {then && then !== now.location ? (
        <>
          , and in another place. Records shows <code>{then}</code>, which the earlier run wrote. All else here is about{" "}
          <code>{now.location}</code>.{" "}
          <button className="small" onClick={() => setParams({ run: undefined })}>
            Show the latest records
          </button>
        </>
      ) : (
        ". What is here may no longer be what the earlier run wrote."
      )}
    </Notice>
  );
}
