import { useGet } from "../api/client";
import { session } from "../api/session";

interface Privileges {
  administrator: boolean;
  privileges: Record<string, string[] | undefined>;
}

/** What the user may do with the namespace's dashboards. Until that is known, nothing is offered. */
export function useRights(): { isKnown: boolean; mayEdit: boolean; mayQuery: boolean } {
  const me = useGet<Privileges>("/v3/me").data;
  const held = me?.privileges[session().namespace] ?? [];
  const may = (privilege: string) => Boolean(me?.administrator) || held.includes("admin") || held.includes(privilege);
  return { isKnown: me !== undefined, mayEdit: may("write"), mayQuery: may("read") && may("execute") };
}
