import { useQuery } from "@tanstack/react-query";
import { Import, Plus, Sparkles } from "lucide-react";
import { allByName } from "../api/client";
import { useMay } from "../api/privileges";
import type { App, Draft } from "../api/types";
import { go, setParams, useParams, useTitle } from "../shell/route";
import { OnceButton, SearchBox } from "../ui/controls";
import { pickFile } from "../ui/files";
import { isActive } from "../ui/format";
import { useOverlays } from "../ui/overlays";
import { Empty, Loaded } from "../ui/states";
import "./home.css";
import { ImportDialog, nameIn } from "./ImportDialog";
import { NewDialog } from "./NewDialog";
import { addSample } from "./sample";
import { Tile, type Pipeline } from "./Tile";

async function readPipelines(): Promise<Pipeline[]> {
  const [apps, drafts] = await Promise.all([allByName<App>("apps"), allByName<Draft>("drafts")]);
  const all = new Map<string, Pipeline>(apps.map((app) => [app.name, { name: app.name, app }]));
  drafts.forEach((draft) => all.set(draft.name, { ...all.get(draft.name), name: draft.name, draft }));
  return [...all.values()].sort((a, b) => a.name.localeCompare(b.name));
}

export function Home() {
  const { open, act } = useOverlays();
  const may = useMay();
  const { q: filter = "" } = useParams();
  const pipelines = useQuery({
    queryKey: ["pipelines"],
    queryFn: readPipelines,
    refetchInterval: ({ state }) => (state.data?.some(({ app }) => isActive(app?.state)) ? 1000 : 5000),
  });
  useTitle("Pipelines");
  const names = pipelines.data?.map(({ name }) => name) ?? [];
  const create = may.write && (
    <button className="primary" onClick={() => open(<NewDialog taken={names} />)}>
      <Plus /> New pipeline
    </button>
  );
  const sample = may.write && (
    <OnceButton onClick={() => act(async () => go("pipelines", await addSample(names)))}>
      <Sparkles /> Sample project
    </OnceButton>
  );
  return (
    <div className="page">
      <div className="row wrap">
        <h1 className="grow">Pipelines</h1>
        {names.length > 0 && (
          <SearchBox label="Find a pipeline" value={filter} set={(q) => setParams({ q }, { replace: true })} />
        )}
        {names.length > 0 && sample}
        <button
          hidden={!may.write}
          onClick={() =>
            pickFile((file) =>
              act(async () => open(<ImportDialog file={file} proposed={await nameIn(file)} taken={names} />)),
            )
          }
        >
          <Import /> Import
        </button>
        {names.length > 0 && create}
      </div>
      <Loaded query={pipelines}>
        {(all) => {
          const shown = all.filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()));
          return all.length === 0 && !may.write ? (
            <Empty title="This namespace has no pipelines yet" />
          ) : all.length === 0 ? (
            <div className="card welcome">
              <Empty title="Build your first pipeline">
                <div className="stack">
                  <p>
                    Start from a CSV file, and see what each stage does to its records as you go. Or look around a
                    finished one, which cleans a week of bike hires.
                  </p>
                  <div className="row">
                    {create} {sample}
                  </div>
                </div>
              </Empty>
            </div>
          ) : shown.length === 0 ? (
            <Empty title="No pipeline has that in its name" />
          ) : (
            <div className="tiles">
              {shown.map((pipeline) => (
                <Tile key={pipeline.name} {...pipeline} />
              ))}
            </div>
          );
        }}
      </Loaded>
    </div>
  );
}
