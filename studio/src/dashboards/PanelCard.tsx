import { ArrowLeft, ArrowRight, Download, Pencil, Trash2 } from "lucide-react";
import { useMay } from "../api/privileges";
import { toCsv } from "../data/csv";
import { setParams } from "../shell/route";
import { Menu } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { download } from "../ui/files";
import { dateTime } from "../ui/format";
import { useOverlays } from "../ui/overlays";
import { ChartView } from "./ChartView";
import { movePanel, removePanel } from "./store";
import type { Panel, SavedDashboard } from "./types";
import { useChart } from "./useChart";

/** One chart of a dashboard, which follows its data. */
export function PanelCard({ dashboard, panel, range }: { dashboard: SavedDashboard; panel: Panel; range: string }) {
  const { name, zone, panels } = dashboard;
  const { chart, title } = panel;
  const { open, act } = useOverlays();
  const { write: mayEdit, execute: mayQuery } = useMay();
  // However many charts a page has, it makes at most four requests a second.
  const query = useChart({ chart, range, zone }, { enabled: mayQuery, every: Math.max(1000, 250 * panels.length) });
  const result = query.isPlaceholderData ? undefined : query.data?.result;
  const position = panels.indexOf(panel);
  const moveTo = (other: number) => () => act(() => movePanel(name, panel, other));
  const remove = () =>
    open(
      <Dialog
        title={`Remove ${title}?`}
        action={{ label: "Remove", danger: true, run: () => removePanel(name, panel) }}
      >
        <p>The chart is removed from this dashboard for everyone. Its data stays.</p>
      </Dialog>,
    );
  return (
    <figure className="card panel-card" data-size={panel.wide ? "wide" : chart.kind} aria-label={title}>
      <div className="row">
        <h2 className="grow clip" title={result ? `${title}, as read at ${dateTime(result.time)}` : title}>
          {title}
        </h2>
        {(mayEdit || result) && (
          <Menu
            small
            label={`Actions for ${title}`}
            groups={[
              [
                mayEdit && { label: "Edit", icon: Pencil, run: () => setParams({ chart: panel.id }) },
                result !== undefined && {
                  label: "Download these rows",
                  icon: Download,
                  run: () => download(`${title}.csv`, toCsv(result)),
                },
              ],
              [
                mayEdit && position > 0 && { label: "Move earlier", icon: ArrowLeft, run: moveTo(position - 1) },
                mayEdit &&
                  position < panels.length - 1 && { label: "Move later", icon: ArrowRight, run: moveTo(position + 1) },
              ],
              [mayEdit && { label: "Remove", icon: Trash2, run: remove }],
            ]}
          />
        )}
      </div>
      {mayQuery && <ChartView query={query} />}
    </figure>
  );
}
