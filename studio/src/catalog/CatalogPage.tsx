import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { send, url } from "../api/client";
import type { Hit } from "../api/types";
import { linkWith, setParams, useParams, useTitle } from "../shell/route";
import { SearchBox, useSettled } from "../ui/controls";
import { Empty, Loaded } from "../ui/states";
import "./catalog.css";
import { Entity, EntityIcon } from "./Entity";

const TARGETS = {
  all: "Everything",
  dataset: "Datasets",
  app: "Pipelines",
  program: "Programs",
  stream: "Streams",
  view: "Views",
  artifact: "Artifacts",
};

/** The last word may be unfinished. */
const asQuery = (typed: string) =>
  typed.trim() === "" ? "*" : /[\p{L}\p{N}]$/u.test(typed) && !/\bOR$/.test(typed) ? `${typed}*` : typed;

const SearchHint = () => (
  <>
    Every word must match. <code>tags: pii</code> finds a whole tag, <code>owner: dora</code> a property,{" "}
    <code>schema: price</code> a field, and <code>a OR b</code> either.
  </>
);

/** @param path that of the entity to show, or empty */
export default function CatalogPage({ path }: { path: string }) {
  const { q: typed = "", kind } = useParams();
  const target = kind ?? "all";
  const settled = useSettled(typed, 80);
  const first = url`metadata/search?details=true&limit=50&target=${target}&query=${asQuery(settled)}`;
  const hits = useInfiniteQuery({
    queryKey: [first],
    queryFn: async ({ pageParam, signal }) => {
      const response = await send("GET", pageParam, { signal });
      return { hits: (await response.json()) as Hit[], next: /<(.*)>/.exec(response.headers.get("Link") ?? "")?.[1] };
    },
    initialPageParam: first,
    getNextPageParam: (page) => page.next,
    select: ({ pages }) => pages.flatMap((page) => page.hits),
    placeholderData: keepPreviousData,
  });
  useTitle("Catalog");
  return (
    <div className={path ? "catalog open" : "catalog"}>
      <aside aria-label="Search">
        <div className="stack tight">
          <SearchBox
            label="Search names, fields and tags"
            autoFocus={!path}
            value={typed}
            set={(q) => setParams({ q }, { replace: true })}
          />
          <select aria-label="Kind" value={target} onChange={(event) => setParams({ kind: event.target.value })}>
            {Object.entries(TARGETS).map(([value, label]) => (
              <option key={value} value={value}>
                {label}
              </option>
            ))}
          </select>
        </div>
        <div className="hits">
          <Loaded query={hits}>
            {(all) =>
              all.length === 0 ? (
                <Empty title={settled || target !== "all" ? "Nothing matches" : "The catalog is empty"}>
                  {settled ? <SearchHint /> : "Each run adds what it read and wrote."}
                </Empty>
              ) : (
                <ul aria-label="Results">
                  {all.map((hit) => (
                    <li key={hit.path}>
                      <a
                        className="row"
                        href={linkWith({ q: typed, kind }, "catalog", hit.path)}
                        aria-current={hit.path === path ? "page" : undefined}
                      >
                        <EntityIcon path={hit.path} />
                        <span className="grow">
                          <div className="clip">
                            {decodeURIComponent(
                              hit.type === "program" || hit.type === "artifact"
                                ? hit.path
                                    .split("/")
                                    .filter((_, index) => index % 2)
                                    .join(" ")
                                : encodeURIComponent(hit.name),
                            )}
                          </div>
                          <div className="clip hint">
                            {[
                              hit.type,
                              ...hit.matches
                                .filter(({ key }) => key !== "name")
                                .map(({ key, value }) => `${key}: ${value}`),
                            ].join(" · ")}
                          </div>
                        </span>
                      </a>
                    </li>
                  ))}
                </ul>
              )
            }
          </Loaded>
          {hits.hasNextPage && (
            <button className="plain" onClick={() => void hits.fetchNextPage()}>
              Show more
            </button>
          )}
        </div>
      </aside>
      <div className="entity">
        {/^(apps|datasets|streams|artifacts)(\/(?!\.\.?(\/|$)|%2e)[^/?#\\]+)+$/i.test(path) ? (
          <Entity key={path} path={path} />
        ) : (
          <Empty title="Find a dataset, a field or a pipeline">
            Try a field's name, <code>fare: decimal</code> or <code>tags: finance</code>. Each result shows its schema,
            its metadata and where its fields come from.
          </Empty>
        )}
      </div>
    </div>
  );
}
