import { LayoutDashboard, Plus } from "lucide-react";
import { useState } from "react";
import { useMay } from "../api/privileges";
import { link, useTitle } from "../shell/route";
import { SearchBox } from "../ui/controls";
import { Ago, counted } from "../ui/format";
import { useOverlays } from "../ui/overlays";
import { Empty, Loaded } from "../ui/states";
import { NewDashboardDialog } from "./dialogs";
import { useDashboards } from "./store";

export function DashboardList() {
  const { open } = useOverlays();
  const { write: mayEdit } = useMay();
  const dashboards = useDashboards();
  const [filter, setFilter] = useState("");
  useTitle("Dashboards");
  const hasAny = Boolean(dashboards.data?.length);
  const create = mayEdit && (
    <button className="primary" onClick={() => open(<NewDashboardDialog />)}>
      <Plus /> New dashboard
    </button>
  );
  return (
    <div className="page dashboards">
      <div className="row wrap">
        <h1 className="grow">Dashboards</h1>
        {hasAny && <SearchBox label="Find a dashboard" value={filter} set={setFilter} />}
        {hasAny && create}
      </div>
      <Loaded query={dashboards}>
        {(all) => {
          const shown = all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
          return all.length === 0 ? (
            <div className="card">
              <Empty title="There are no dashboards yet">
                <div className="stack">
                  <p>
                    A dashboard is a page of charts of the catalog's datasets. Each follows its data as it is written.
                  </p>
                  <div>{create}</div>
                </div>
              </Empty>
            </div>
          ) : shown.length === 0 ? (
            <Empty title="No dashboard has that in its name" />
          ) : (
            <div className="dashboard-list">
              {shown.map(({ name, description, charts, author, time }) => (
                <a key={name} className="card" href={link("dashboards", name)}>
                  <div className="row">
                    <span className="glyph good">
                      <LayoutDashboard />
                    </span>
                    <h2 className="clip">{name}</h2>
                  </div>
                  <p className="clip">{description}</p>
                  <p className="hint">
                    {counted(charts, "chart")} · changed <Ago time={time} /> by {author}
                  </p>
                </a>
              ))}
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}
