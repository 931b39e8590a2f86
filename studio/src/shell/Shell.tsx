import { QueryCache, QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { Activity, LayoutDashboard, Library, LogOut, Workflow } from "lucide-react";
import { Component, lazy, Suspense, useEffect, useState, useSyncExternalStore, type ReactNode } from "react";
import { hasStatus, useGet } from "../api/client";
import { session, setSession, signOut, subscribe } from "../api/session";
import type { Me } from "../api/types";
import { Home } from "../home/Home";
import { Overlays } from "../ui/overlays";
import { Empty, Failure, Loaded, Loading } from "../ui/states";
import logo from "./logo.svg";
import { link, linkWith, setParams, useParams, useRoute } from "./route";
import "./shell.css";
import { SignIn } from "./SignIn";

const EditorPage = lazy(() => import("../editor/EditorPage"));
const RunsPage = lazy(() => import("../runs/RunsPage"));
const RunPage = lazy(() => import("../runs/RunPage"));
const CatalogPage = lazy(() => import("../catalog/CatalogPage"));
const DashboardsPage = lazy(() => import("../dashboards/DashboardsPage"));

export function Shell() {
  const { token, namespace } = useSyncExternalStore(subscribe, session);
  return token ? <SignedIn key={`${token} ${namespace}`} /> : <SignIn />;
}

/** It has a cache of its own, so nothing that one user or namespace has read is shown to the next. */
function SignedIn() {
  const [client] = useState(
    () =>
      new QueryClient({
        defaultOptions: { queries: { retry: false, networkMode: "always" }, mutations: { networkMode: "always" } },
        queryCache: new QueryCache({ onError: (error) => hasStatus(error, 401) && setSession({ token: "" }) }),
      }),
  );
  return (
    <QueryClientProvider client={client}>
      <Overlays>
        <Frame />
      </Overlays>
    </QueryClientProvider>
  );
}

function Frame() {
  const [page = "", ...names] = useRoute();
  const me = useGet<Me>("/v3/me");
  const namespaces = useGet<{ name: string }[]>("/v3/namespaces");
  const { namespace } = session();
  const tab = (name: string, pages: string[], icon: ReactNode) => (
    <a href={link(pages[0] ?? "")} aria-current={pages.includes(page) ? "page" : undefined}>
      {icon} {name}
    </a>
  );
  const { ns } = useParams();
  const usable = namespaces.data?.map(({ name }) => name);
  // An address that names no namespace is given one that the user may use.
  const chosen = !ns && usable && (usable.includes(namespace) ? namespace : usable[0]);
  useEffect(() => {
    if (chosen) setParams({ ns: chosen }, { replace: true });
  }, [chosen]);
  return (
    <div className="shell">
      <header className="masthead">
        <a className="brand" href={link()}>
          <img src={logo} alt="" /> Weir
        </a>
        <nav aria-label="Sections">
          {tab("Pipelines", ["", "pipelines"], <Workflow />)}
          {tab("Runs", ["runs", "run"], <Activity />)}
          {tab("Catalog", ["catalog"], <Library />)}
          {tab("Dashboards", ["dashboards"], <LayoutDashboard />)}
        </nav>
        <select
          aria-label="Namespace"
          value={namespace}
          onChange={(event) => location.assign(linkWith({ ns: event.target.value }))}
        >
          {[...new Set([namespace, ...(usable ?? [])])].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        <span className="muted">{me.data?.name}</span>
        <button className="icon" aria-label="Sign out" title="Sign out" onClick={signOut}>
          <LogOut />
        </button>
      </header>
      <main>
        <Loaded query={namespaces}>
          {(all) =>
            all.some(({ name }) => name === namespace) ? (
              <Guard key={page}>
                <Suspense fallback={<Loading />}>
                  <Page page={page} name={names[0] ?? ""} />
                </Suspense>
              </Guard>
            ) : chosen ? (
              <Loading />
            ) : (
              <Empty title={`You have no privilege in "${namespace}"`}>
                Choose another namespace above, or ask the administrator.
              </Empty>
            )
          }
        </Loaded>
      </main>
    </div>
  );
}

function Page({ page, name }: { page: string; name: string }) {
  if (page === "") return <Home />;
  if (page === "pipelines" && name) return <EditorPage key={name} app={name} />;
  if (page === "runs") return <RunsPage key={name} app={name} />;
  if (page === "run" && name) return <RunPage key={name} id={name} />;
  if (page === "catalog") return <CatalogPage path={name} />;
  if (page === "dashboards") return <DashboardsPage name={name} />;
  return (
    <Empty title="There is no such page">
      <a href={link()}>Go to the pipelines</a>
    </Empty>
  );
}

class Guard extends Component<{ children: ReactNode }, { error?: Error }> {
  override state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  override render() {
    return this.state.error ? (
      <Failure error={this.state.error} retry={() => location.reload()} />
    ) : (
      this.props.children
    );
  }
}
