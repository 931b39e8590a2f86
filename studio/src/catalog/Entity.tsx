import { Cog, Database, Package, Radio, Workflow } from "lucide-react";
import { Fragment } from "react";
import { url, useGet } from "../api/client";
import { useMay } from "../api/privileges";
import type { Field, Metadata } from "../api/types";
import { StoredRecords } from "../data/StoredRecords";
import { shortType } from "../pipeline/expression";
import { link, linkWith, setParams, useParams } from "../shell/route";
import { Tabs } from "../ui/controls";
import { Loaded } from "../ui/states";
import { History } from "./History";
import { Lineage } from "./Lineage";
import { parseSchema } from "./schema";
import { UserMetadata } from "./UserMetadata";
import { WrittenSince } from "./WrittenSince";

export function EntityIcon({ path }: { path: string }) {
  const [kind, , inner] = path.split("/");
  if (kind === "apps") return <span className="glyph good">{inner ? <Cog /> : <Workflow />}</span>;
  if (kind === "artifacts")
    return (
      <span className="glyph role-sink">
        <Package />
      </span>
    );
  return <span className="glyph role-source">{kind === "streams" ? <Radio /> : <Database />}</span>;
}

export function Entity({ path }: { path: string }) {
  const query = useGet<Metadata[]>(`${path}/metadata`);
  const may = useMay();
  const { tab = "Overview", run = "" } = useParams();
  const [kind = "", first = "", inner] = path.split("/");
  const name = decodeURIComponent(first);
  const hasLineage = ["datasets", "streams"].includes(kind) && !inner;
  const tabs = [
    "Overview",
    ...(kind === "datasets" && may.execute ? ["Records"] : []),
    ...(hasLineage ? ["Lineage"] : []),
    "History",
  ].map((each) => ({ id: each, label: each }));
  const trace = (field: string) => setParams({ tab: "Lineage", field, of: undefined });
  return (
    <Loaded query={query}>
      {(scopes) => {
        const [user, system] = ["USER", "SYSTEM"].map((wanted) => scopes.find(({ scope }) => scope === wanted));
        const { schema = "", description, ...facts } = system?.properties ?? {};
        const fields = parseSchema(schema);
        return (
          <div className="page">
            <div className="row wrap">
              <EntityIcon path={path} />
              <h1 className="grow">{facts.name ?? name}</h1>
              {kind === "datasets" && may.execute && (
                <a className="button" href={linkWith({ dataset: name }, "dashboards")}>
                  Make a chart
                </a>
              )}
              {kind === "apps" && (
                <a className="button" href={link("pipelines", name)}>
                  Open
                </a>
              )}
              {kind === "apps" && (
                <a className="button" href={link("runs", name)}>
                  Runs
                </a>
              )}
            </div>
            {description && <p className="muted">{description}</p>}
            {run && facts["last-run"] && facts["last-run"] !== run && (
              <WrittenSince path={path} run={run} now={facts} />
            )}
            <Tabs label="About it" tabs={tabs} current={tab} choose={(id) => setParams({ tab: id })} />
            {tab === "Overview" && (
              <div className="columns">
                {fields.length > 0 && (
                  <section className="card stack tight">
                    <h2>Schema</h2>
                    <table aria-label="Schema" className="schema">
                      <tbody>
                        <Fields fields={fields} depth={0} trace={kind === "datasets" ? trace : undefined} />
                      </tbody>
                    </table>
                  </section>
                )}
                <div className="stack">
                  <UserMetadata path={path} metadata={user} />
                  <section className="card stack">
                    <h2>System metadata</h2>
                    <dl className="facts">
                      {Object.entries({
                        ...facts,
                        ...(system?.tags.length ? { tags: system.tags.join(", ") } : {}),
                      }).map(([key, value]) => (
                        <Fragment key={key}>
                          <dt>{key}</dt>
                          <dd>
                            {key === "last-run" ? (
                              <a href={link("run", value)}>{value}</a>
                            ) : key === "last-app" ? (
                              <a href={link("catalog", url`apps/${value}`)}>{value}</a>
                            ) : (
                              value
                            )}
                          </dd>
                        </Fragment>
                      ))}
                    </dl>
                  </section>
                </div>
              </div>
            )}
            {tab === "Lineage" && <Lineage path={path} />}
            {tab === "Records" && <StoredRecords path={url`datasets/${name}/previews?run=${run}`} />}
            {tab === "History" && <History path={path} />}
          </div>
        );
      }}
    </Loaded>
  );
}

function Fields({ fields, depth, trace }: { fields: Field[]; depth: number; trace?: (field: string) => void }) {
  return fields.map(({ name, type, fields: members = [] }) => (
    <Fragment key={name}>
      <tr>
        <td style={{ paddingLeft: depth * 16 }}>{name}</td>
        <td className="mono muted">{shortType(type)}</td>
        <td className="number">
          {trace && (
            <button className="plain small" aria-label={`Lineage of ${name}`} onClick={() => trace(name)}>
              Lineage
            </button>
          )}
        </td>
      </tr>
      <Fields fields={members} depth={depth + 1} />
    </Fragment>
  ));
}
