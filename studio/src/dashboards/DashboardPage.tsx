import { Copy, Link, Plus, Settings, Trash2 } from "lucide-react";
import { useMay } from "../api/privileges";
import { hasStatus } from "../api/client";
import { link, linkWith, setParams, useParams, useTitle } from "../shell/route";
import { Menu } from "../ui/controls";
import { useOverlays } from "../ui/overlays";
import { Empty, Loaded, Notice } from "../ui/states";
import { ChartEditor } from "./ChartEditor";
import { DeleteDialog, NewDashboardDialog, SettingsDialog } from "./dialogs";
import { PanelCard } from "./PanelCard";
import { RangePicker } from "./RangePicker";
import { savePanel, useDashboard } from "./store";
import type { SavedDashboard } from "./types";

/** The address holds the date range as `range`, and as `chart` the id of the chart that is being edited, or `new`. */
export function DashboardPage({ name }: { name: string }) {
  const query = useDashboard(name);
  const { range, chart } = useParams();
  useTitle(name);
  if (hasStatus(query.error, 404) && !(chart && query.data)) {
    return (
      <Empty title={`There is no dashboard "${name}"`}>
        <a href={link("dashboards")}>Go to the dashboards</a>
      </Empty>
    );
  }
  return (
    <div className="page dashboards">
      <Loaded query={query}>
        {(dashboard) =>
          chart ? (
            <ChartEditor
              key={chart}
              panel={dashboard.panels.find(({ id }) => id === chart)}
              dataset={dashboard.panels.at(-1)?.chart.dataset}
              range={range ?? dashboard.range}
              zone={dashboard.zone}
              back={{ name, href: linkWith({ range }, "dashboards", name) }}
              save={async (panel, base) => {
                await savePanel(name, panel, base);
                await query.refetch();
                setParams({ chart: undefined }, { replace: true });
              }}
            />
          ) : (
            <Charts dashboard={dashboard} range={range ?? dashboard.range} />
          )
        }
      </Loaded>
    </div>
  );
}

function Charts({ dashboard, range }: { dashboard: SavedDashboard; range: string }) {
  const { name, description, zone, panels } = dashboard;
  const { open, tell } = useOverlays();
  const { isKnown, write: mayEdit, execute: mayQuery } = useMay();
  const share = async () => {
    const address = new URL(linkWith({ range }, "dashboards", name), location.href).href;
    try {
      await navigator.clipboard.writeText(address);
      tell("good", "The link is copied. Whoever opens it sees the charts with their own privileges.");
    } catch {
      tell("warning", `The browser would not copy the link, which is ${address}`);
    }
  };
  const add = mayEdit && (
    <button className="primary" onClick={() => setParams({ chart: "new" })}>
      <Plus /> Add a chart
    </button>
  );
  return (
    <>
      <header className="row wrap">
        <div className="heading">
          <a href={link("dashboards")}>Dashboards</a>
          <h1>{name}</h1>
        </div>
        <RangePicker range={range} set={(other) => setParams({ range: other })} />
        <div className="row">
          <button onClick={() => void share()}>
            <Link /> Copy link
          </button>
          {panels.length > 0 && add}
          {mayEdit && (
            <Menu
              label="More actions"
              groups={[
                [
                  { label: "Settings", icon: Settings, run: () => open(<SettingsDialog dashboard={dashboard} />) },
                  { label: "Make a copy", icon: Copy, run: () => open(<NewDashboardDialog copyOf={dashboard} />) },
                ],
                [{ label: "Delete", icon: Trash2, run: () => open(<DeleteDialog dashboard={dashboard} />) }],
              ]}
            />
          )}
        </div>
      </header>
      {description && <p className="description">{description}</p>}
      {isKnown && !mayQuery && (
        <Notice severity="warning">
          A chart runs a query on the data, for which you need the privilege to execute.
        </Notice>
      )}
      {panels.length === 0 ? (
        <div className="card">
          <Empty title="This dashboard has no charts yet">{add}</Empty>
        </div>
      ) : (
        <>
          <div className="panel-cards">
            {panels.map((panel) => (
              <PanelCard key={panel.id} dashboard={dashboard} panel={panel} range={range} />
            ))}
          </div>
          <p className="hint">Each chart follows its data as it is written. Days begin and end in {zone}.</p>
        </>
      )}
    </>
  );
}
