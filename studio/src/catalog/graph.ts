import type { Relation } from "../api/types";

/** A read or a write, from one entity's path to another's. */
export interface Link {
  from: string;
  to: string;
  isStale: boolean;
}

/** A name may hold dots, and a namespace's does not. */
export function linksOf(relations: Relation[]): Link[] {
  return relations.flatMap(({ data, program, accesses, stale }) => {
    const [kind = "", , ...name] = data.split(".");
    const [store, app] = [
      `${kind}s/${encodeURIComponent(name.join("."))}`,
      `apps/${encodeURIComponent(program.split(".").slice(2, -1).join("."))}`,
    ];
    return accesses.map((access) => ({
      from: access === "read" ? store : app,
      to: access === "read" ? app : store,
      isStale: stale === true,
    }));
  });
}

/**
 * The links that decide the layout. Where they run in a circle, the one that leads back towards the dataset in the
 * middle is left out, so that whatever is made from that dataset stands to its right. Stale links yield first.
 */
export function withoutCircles(here: string, links: Link[]): Link[] {
  const distances = new Map([[here, 0]]);
  for (const [path, distance] of distances) {
    links
      .filter(({ from, to }) => from === path && !distances.has(to))
      .forEach(({ to }) => distances.set(to, distance + 1));
  }
  const kept = new Map<string, Link[]>();
  const leads = (start: string, end: string) => {
    const met = new Set([start]);
    for (const path of met) kept.get(path)?.forEach(({ to }) => met.add(to));
    return met.has(end);
  };
  const distance = ({ from }: Link) => distances.get(from) ?? links.length;
  for (const link of links.toSorted((a, b) => Number(a.isStale) - Number(b.isStale) || distance(a) - distance(b))) {
    if (!leads(link.to, link.from)) kept.set(link.from, [...(kept.get(link.from) ?? []), link]);
  }
  return [...kept.values()].flat();
}

/** The fewest last parts of a path that tell it from the others. */
export function shortName(name: string, all: string[]): string {
  const parts = name.split("/");
  const endings = parts.map((_, index) => parts.slice(-1 - index).join("/"));
  return (
    endings.find(
      (ending) => ending && all.every((other) => other === name || (other !== ending && !other.endsWith(`/${ending}`))),
    ) ?? name
  );
}
