import { useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import { session } from "./session";

export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
    /** The whole answer, which may say more than its message. */
    readonly answer: object = {},
  ) {
    super(message);
  }
}

export const hasStatus = (error: unknown, ...statuses: number[]): error is ApiError =>
  error instanceof ApiError && statuses.includes(error.status);

/** A template whose values are each encoded as one part of a URL. */
export const url = (parts: TemplateStringsArray, ...values: (string | number | boolean)[]): string =>
  String.raw(parts, ...values.map(encodeURIComponent));

interface Options {
  json?: unknown;
  body?: Blob | string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

/** A path with no leading slash is in the session's namespace. */
export async function send(method: string, path: string, options: Options = {}): Promise<Response> {
  const { token, namespace } = session();
  const response = await fetch(path.startsWith("/") ? path : url`/v3/namespaces/${namespace}/` + path, {
    method,
    headers: { Authorization: `Bearer ${token}`, ...options.headers },
    body: options.body ?? JSON.stringify(options.json),
    signal: options.signal,
  }).catch((error: unknown) => {
    throw options.signal?.aborted ? error : new ApiError(0, "The server cannot be reached. Is weir serve running?");
  });
  if (!response.ok) {
    const answer = (await response.json().catch(() => ({}))) as { message?: string };
    throw new ApiError(response.status, answer.message ?? `The server answered ${response.status}.`, answer);
  }
  return response;
}

export async function call<T = unknown>(method: string, path: string, options: Options = {}): Promise<T> {
  return (await send(method, path, options)).json() as Promise<T>;
}

const DOUBLE_CLICK_MILLIS = 600;
const keys = new Map<string, string>();

/**
 * Posts a request that starts something. The same request has the same idempotency key until just after the server has
 * answered it, so neither a double click nor another try after a lost answer starts anything twice.
 */
export async function postOnce<T = unknown>(path: string, json: object): Promise<T> {
  const request = JSON.stringify([session(), path, json]);
  const key = keys.get(request) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  keys.set(request, key);
  const forget = () => setTimeout(() => keys.get(request) === key && keys.delete(request), DOUBLE_CLICK_MILLIS);
  try {
    const answer = await call<T>("POST", path, { json, headers: { "Idempotency-Key": key } });
    forget();
    return answer;
  } catch (error) {
    if (!hasStatus(error, 0)) forget();
    throw error;
  }
}

/** Undefined in the place of a 404. */
export const optional = <T>(answer: Promise<T>): Promise<T | undefined> =>
  answer.catch((error: unknown) => {
    if (hasStatus(error, 404)) return undefined;
    throw error;
  });

/** Every page of a list that is in the order of its names. */
export async function allByName<T extends { name: string }>(path: string): Promise<T[]> {
  const PAGE = 1000;
  const all: T[] = [];
  for (;;) {
    const page = await call<T[]>("GET", path + url`?limit=${PAGE}&after=${all.at(-1)?.name ?? ""}`);
    all.push(...page);
    if (page.length < PAGE) return all;
  }
}

export function useGet<T>(path: string, options: Omit<UseQueryOptions<T>, "queryKey"> = {}): UseQueryResult<T> {
  return useQuery({ queryKey: [path], queryFn: ({ signal }) => call<T>("GET", path, { signal }), ...options });
}

/** Gives the path that a source reads it from. */
export async function upload(name: string, content: Blob | string): Promise<string> {
  const plain = name
    .replace(/[^\p{L}\p{M}\p{N} ()._-]+/gu, "-")
    .slice(-60)
    .replace(/^[^\p{L}\p{N}]+/u, "");
  if (content instanceof Blob && content.size > 8 << 20) {
    throw new Error(`${name} is larger than the 8 MB that can be uploaded. Put it on the server, and give its path.`);
  }
  return (await call<{ path: string }>("POST", url`uploads/${plain}`, { body: content })).path;
}
