/** Reads and changes the dashboards on the server. */
import { useQuery } from "@tanstack/react-query";
import { allByName, call, hasStatus, url, useGet } from "../api/client";
import type { Dashboard, DashboardSummary, Panel, SavedDashboard } from "./types";

const MAX_TRIES = 5;

const pathOf = (name: string) => url`dashboards/${name}`;

export const ownZone = (): string => Intl.DateTimeFormat().resolvedOptions().timeZone;

export const useDashboards = () =>
  useQuery({ queryKey: ["dashboards"], queryFn: () => allByName<DashboardSummary>("dashboards") });

/** A page that stays open follows other people's edits too. */
export const useDashboard = (name: string) =>
  useGet<SavedDashboard>(pathOf(name), { enabled: name !== "", refetchInterval: 10_000 });

export const createDashboard = (name: string, given: Partial<Dashboard>) =>
  call<SavedDashboard>("PUT", pathOf(name), { json: { zone: ownZone(), ...given } });

export const deleteDashboard = ({ name, revision }: SavedDashboard) =>
  call("DELETE", pathOf(name), { headers: { "If-Match": `"${revision}"` } });

/** Makes a change to the latest revision, so that it undoes nobody's edit of another part. */
export async function changeDashboard(name: string, change: (latest: Dashboard) => Partial<Dashboard>): Promise<void> {
  for (let tries = 1; ; tries++) {
    const latest = await call<SavedDashboard>("GET", pathOf(name));
    try {
      const headers = { "If-Match": `"${latest.revision}"` };
      await call("PUT", pathOf(name), { json: { ...latest, ...change(latest) }, headers });
      return;
    } catch (error) {
      if (!hasStatus(error, 412) || tries === MAX_TRIES) throw error;
    }
  }
}

/** Someone else has changed or removed the very chart that was edited. */
export class EditConflict extends Error {}

/**
 * Adds a panel, or replaces the one with its id, so that saving twice changes nothing more.
 * @param base the panel that the edit was made to. Without one, it replaces whatever is there
 */
export const savePanel = (name: string, panel: Panel, base?: Panel) =>
  changeDashboard(name, ({ panels }) => {
    const present = panels.find(({ id }) => id === panel.id);
    if (base && JSON.stringify(present) !== JSON.stringify(base)) {
      throw new EditConflict(`Someone else has ${present ? "changed" : "removed"} this chart since you opened it.`);
    }
    return { panels: present ? panels.map((each) => (each === present ? panel : each)) : [...panels, panel] };
  });

export const removePanel = (name: string, panel: Panel) =>
  changeDashboard(name, ({ panels }) => ({ panels: panels.filter(({ id }) => id !== panel.id) }));

/** Puts a panel at a position, and not a step further, so that doing it twice moves it once. */
export const movePanel = (name: string, panel: Panel, position: number) =>
  changeDashboard(name, ({ panels }) => ({
    panels: panels
      .filter(({ id }) => id !== panel.id)
      .toSpliced(position, 0, ...panels.filter(({ id }) => id === panel.id)),
  }));
