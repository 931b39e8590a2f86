import { useInfiniteQuery } from "@tanstack/react-query";
import { call, url } from "../api/client";
import type { Metadata } from "../api/types";
import { dateTime } from "../ui/format";
import { Loaded } from "../ui/states";

type Entry = Metadata & { time: string };

const PAGE = 100;

/** What an entry changed, against the one before it. */
function changes({ properties, tags }: Entry, earlier: Entry | undefined): string[] {
  const [now, before] = [new Map(Object.entries(properties)), new Map(Object.entries(earlier?.properties ?? {}))];
  return [
    ...[...now].filter(([key, value]) => before.get(key) !== value).map(([key, value]) => `${key} = ${value}`),
    ...[...before.keys()].filter((key) => !now.has(key)).map((key) => `${key} was removed`),
    ...tags.filter((tag) => !earlier?.tags.includes(tag)).map((tag) => `tagged ${tag}`),
    ...(earlier?.tags ?? []).filter((tag) => !tags.includes(tag)).map((tag) => `the tag ${tag} was removed`),
  ];
}

/** Each scope has a list of its own, so that many runs do not bury a change that someone made. */
export const History = ({ path }: { path: string }) => (
  <>
    <Changes path={path} scope="user" title="Changes by people" />
    <Changes path={path} scope="system" title="Changes by runs and deploys" />
  </>
);

function Changes({ path, scope, title }: { path: string; scope: string; title: string }) {
  const first = `${path}/metadata/history?scope=${scope}&limit=${PAGE}`;
  const query = useInfiniteQuery({
    queryKey: [first],
    queryFn: ({ pageParam }) => call<Entry[]>("GET", first + url`&until=${pageParam}`),
    initialPageParam: "",
    getNextPageParam: (page) => (page.length < PAGE ? undefined : page.at(-1)?.time),
    // A page starts with all the entries of the time at which the one before it ended.
    select: ({ pages }) =>
      pages.flatMap((page, index) => page.filter(({ time }) => time !== pages[index + 1]?.[0]?.time)),
  });
  return (
    <section className="card stack tight wide-table">
      <h2>{title}</h2>
      <Loaded query={query}>
        {(entries) => {
          // What the last entry changed is not known until the one before it has been read.
          const rows = (query.hasNextPage ? entries.slice(0, -1) : entries)
            .map((entry, index) => ({ time: entry.time, text: changes(entry, entries[index + 1]).join("\n") }))
            .filter(({ text }) => text);
          return rows.length === 0 ? (
            <p className="muted">There are none.</p>
          ) : (
            <table aria-label={title} className="history">
              <tbody>
                {rows.map(({ time, text }, index) => (
                  <tr key={index}>
                    <td className="muted clip">{dateTime(time)}</td>
                    <td>
                      <pre>{text}</pre>
                    </td>
                  </tr>
                ))}
              </tbody>
            </table>
          );
        }}
      </Loaded>
      {query.hasNextPage && (
        <button className="start" onClick={() => void query.fetchNextPage()}>
          Show earlier changes
        </button>
      )}
    </section>
  );
}
