import { useGet } from "./client";
import { session } from "./session";
import type { Me } from "./types";

/** What the user may do in this namespace, so that no button is offered which the server would refuse. */
export function useMay(): { isKnown: boolean; write: boolean; execute: boolean } {
  const me = useGet<Me>("/v3/me", { staleTime: 60_000 }).data;
  const held = new Map(Object.entries(me?.privileges ?? {})).get(session().namespace) ?? [];
  const may = (privilege: string) => me?.administrator === true || held.includes("admin") || held.includes(privilege);
  return { isKnown: me !== undefined, write: may("write"), execute: may("execute") };
}
