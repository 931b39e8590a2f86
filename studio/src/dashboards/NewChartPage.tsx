import { useState } from "react";
import { link, useTitle } from "../shell/route";
import { Labelled } from "../ui/Labelled";
import { Loaded } from "../ui/states";
import { ChartEditor } from "./ChartEditor";
import { createDashboard, ownZone, savePanel, useDashboard, useDashboards } from "./store";
import type { Panel } from "./types";

/** A new chart of a dataset, which is saved to a dashboard of the user's choice or to a new one. */
export function NewChartPage({ dataset }: { dataset: string }) {
  const dashboards = useDashboards();
  const [chosen, setChosen] = useState("");
  const [newName, setNewName] = useState(dataset);
  // The preview is in the zone that the chart will have there.
  const zone = useDashboard(chosen).data?.zone ?? ownZone();
  useTitle("New chart");
  const save = async (panel: Panel) => {
    await (chosen ? savePanel(chosen, panel) : createDashboard(newName.trim(), { panels: [panel] }));
    location.replace(link("dashboards", chosen || newName.trim()));
  };
  return (
    <div className="page dashboards">
      <Loaded query={dashboards}>
        {(all) => (
          <ChartEditor
            dataset={dataset}
            range="all"
            zone={zone}
            back={{ name: "Dashboards", href: link("dashboards") }}
            save={save}
          >
            <Labelled label="Dashboard">
              <select value={chosen} onChange={({ target }) => setChosen(target.value)}>
                <option value="">A new dashboard</option>
                {all.map(({ name }) => (
                  <option key={name} value={name}>
                    {name}
                  </option>
                ))}
              </select>
            </Labelled>
            {!chosen && (
              <Labelled label="Name of the dashboard">
                <input
                  required
                  pattern=".*[^ .].*"
                  maxLength={256}
                  value={newName}
                  onChange={({ target }) => setNewName(target.value)}
                />
              </Labelled>
            )}
          </ChartEditor>
        )}
      </Loaded>
    </div>
  );
}
