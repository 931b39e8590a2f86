import { keepPreviousData, useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useRef } from "react";
import { call } from "../api/client";
import type { Answered, ChartQuery, ChartResult } from "./types";

type Answer = { status: "RUNNING"; ticket: string } | { status: "UNCHANGED" } | ({ status: "DONE" } & ChartResult);

/** A browser has six connections to a server, and the rest of the studio needs some. */
const AT_ONCE = 4;
const waiting: (() => void)[] = [];
let running = 0;

async function inTurn<T>(work: () => Promise<T>): Promise<T> {
  if (running === AT_ONCE) await new Promise<void>((resolve) => waiting.push(resolve));
  else running++;
  try {
    return await work();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

/** Asks until the query has ended. The server stops one that is no longer asked for. */
async function ask(query: ChartQuery, known: Answered | undefined, signal: AbortSignal): Promise<Answered> {
  for (let ticket = ""; ;) {
    const json = { ...query, version: known?.result.version, ticket };
    const answer = await call<Answer>("POST", "charts/query", { json, signal });
    if (answer.status === "DONE") return { ...query, result: answer };
    if (answer.status === "RUNNING") ticket = answer.ticket;
    else if (known) return known;
  }
}

/**
 * A chart's rows. While they are read for a new query, those of the last one stay as a placeholder.
 * @param every the least milliseconds between two looks at the data, or 0 to look once. Where a look runs the query again, they are rarer
 */
export function useChart(query: ChartQuery, { enabled = true, every = 0 }): UseQueryResult<Answered> {
  const client = useQueryClient();
  const took = useRef(0);
  const queryKey = ["chart", query];
  return useQuery({
    queryKey,
    queryFn: ({ signal }) =>
      inTurn(() => {
        const started = Date.now();
        return ask(query, client.getQueryData<Answered>(queryKey), signal).finally(() => {
          took.current = Date.now() - started;
        });
      }),
    enabled,
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchOnWindowFocus: every > 0,
    refetchInterval: ({ state }) =>
      every > 0 &&
      (state.error || !state.data?.result.version
        ? Math.max(5000, every, 10 * took.current)
        : Math.max(every, 2 * took.current)),
  });
}
