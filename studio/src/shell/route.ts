/**
 * The address of a page. Pages are named after the `#`, so the server has only one to hand out. Every address names
 * its namespace, so that a link opens the same thing for whoever follows it: `#/catalog/NAME?ns=test&tab=Lineage`.
 */
import { useEffect, useSyncExternalStore } from "react";
import { session } from "../api/session";

type Params = Record<string, string | undefined>;

function withQuery(path: string, params: Params): string {
  const given = Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `${path}?${new URLSearchParams(given).toString()}`;
}

function split(hash: string): [path: string, params: Params] {
  const [path = "", ...query] = hash.split("?");
  return [path || "#/", Object.fromEntries(new URLSearchParams(query.join("?")))];
}

/** A link to a page in the present namespace, or in the one that `params.ns` names. */
export const linkWith = (params: Params, ...parts: string[]): string =>
  withQuery(`#/${parts.map(encodeURIComponent).join("/")}`, { ns: session().namespace, ...params });

export const link = (...parts: string[]): string => linkWith({}, ...parts);

export const go = (...parts: string[]): void => location.assign(link(...parts));

/**
 * Changes parameters of the present address. An empty value removes one. Back undoes the change, unless it replaces
 * the address, as each letter typed into a search should.
 */
export function setParams(change: Params, { replace = false } = {}): void {
  const [path, params] = split(location.hash);
  location[replace ? "replace" : "assign"](withQuery(path, { ...params, ...change }));
  // The browser's own event comes later, and an input that shows a parameter would lose its cursor meanwhile.
  dispatchEvent(new HashChangeEvent("hashchange"));
}

function subscribe(listener: () => void): () => void {
  addEventListener("hashchange", listener);
  return () => removeEventListener("hashchange", listener);
}

const useHash = (): string => useSyncExternalStore(subscribe, () => location.hash);

/** The parameters of the present address. */
export const useParams = (): Params => split(useHash())[1];

export function useRoute(): string[] {
  const [path] = split(useHash());
  try {
    return path.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [path];
  }
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Weir`;
  }, [title]);
}
