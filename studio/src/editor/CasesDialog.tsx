import { Trash2 } from "lucide-react";
import { useState } from "react";
import { call, url, useGet } from "../api/client";
import { useMay } from "../api/privileges";
import type { CaseOutcome } from "../api/types";
import { IconButton } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/states";
import { CaseFailure, runCases } from "./cases";

export function CasesDialog({ app, pipeline, bounds }: { app: string; pipeline: string; bounds: string }) {
  const may = useMay();
  const cases = useGet<string[]>(url`apps/${app}/cases`);
  const [outcomes, setOutcomes] = useState(new Map<string, CaseOutcome>());
  const run = async () =>
    setOutcomes(new Map((await runCases(app, pipeline, bounds)).map((each) => [each.name, each])));
  return (
    <Dialog
      wide
      title="Golden cases"
      action={cases.data?.length && may.execute ? { label: "Run them", staysOpen: true, run } : undefined}
    >
      {(attempt) => (
        <Loaded query={cases}>
          {(names) =>
            names.length === 0 ? (
              <Empty title="No golden cases yet">
                A case keeps a preview's records, so that you can check here whether an edit changes what a stage gives.
                The flask above the data makes one.
              </Empty>
            ) : (
              names.map((name) => {
                const outcome = outcomes.get(name);
                return (
                  <div key={name} className="stack tight">
                    <div className="row">
                      <b className="grow">{name}</b>
                      {outcome && (
                        <span className={`badge ${outcome.failure ? "error" : "good"}`}>
                          {outcome.failure ? "Failed" : "Passed"}
                        </span>
                      )}
                      {may.write && (
                        <IconButton
                          small
                          label={`Delete ${name}`}
                          icon={Trash2}
                          onClick={() => attempt(() => call("DELETE", url`apps/${app}/cases/${name}`))}
                        />
                      )}
                    </div>
                    {outcome && <CaseFailure outcome={outcome} />}
                  </div>
                );
              })
            )
          }
        </Loaded>
      )}
    </Dialog>
  );
}
