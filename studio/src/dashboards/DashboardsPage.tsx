import { useParams } from "../shell/route";
import { DashboardList } from "./DashboardList";
import { DashboardPage } from "./DashboardPage";
import "./dashboards.css";
import { NewChartPage } from "./NewChartPage";

/** @param name that of the dashboard to show, or empty for the list, or for a new chart of the address's `dataset` */
export default function DashboardsPage({ name }: { name: string }) {
  const { dataset } = useParams();
  if (name) return <DashboardPage key={name} name={name} />;
  return dataset ? <NewChartPage key={dataset} dataset={dataset} /> : <DashboardList />;
}
