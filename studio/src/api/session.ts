/** The token and the namespace. They last as long as the tab, and a new tab asks the open ones for them. */

export interface Session {
  token: string;
  namespace: string;
}

const channel = new BroadcastChannel("weir-session");
const listeners = new Set<() => void>();
let current: Session = {
  token: sessionStorage.getItem("token") ?? "",
  namespace: sessionStorage.getItem("namespace") ?? "default",
};

export const session = (): Session => current;

export function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function setSession(change: Partial<Session>): void {
  // With one user's unsaved edits, which must not become the next one's.
  if (change.token !== undefined && change.token !== current.token) sessionStorage.clear();
  current = { ...current, ...change };
  sessionStorage.setItem("token", current.token);
  sessionStorage.setItem("namespace", current.namespace);
  listeners.forEach((listener) => listener());
}

export function signOut(): void {
  setSession({ token: "", namespace: "default" });
  channel.postMessage("out");
}

function followAddress(): void {
  const namespace = new URLSearchParams(location.hash.split("?")[1]).get("ns");
  if (namespace && namespace !== current.namespace) setSession({ namespace });
  const token = location.hash.startsWith("#token=") && new URLSearchParams(location.hash.slice(1)).get("token");
  if (token) {
    history.replaceState(null, "", "/#/");
    setSession({ token });
  }
}

export function startSession(): void {
  followAddress();
  addEventListener("hashchange", followAddress);
  channel.onmessage = ({ data }: MessageEvent<"ask" | "out" | Session>) => {
    if (data === "out") setSession({ token: "", namespace: "default" });
    else if (data !== "ask" && !current.token) {
      setSession(data);
      followAddress();
    } else if (data === "ask" && current.token) channel.postMessage(current);
  };
  if (!current.token) channel.postMessage("ask");
}
