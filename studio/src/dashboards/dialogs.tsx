import { useState } from "react";
import { go } from "../shell/route";
import { Dialog } from "../ui/Dialog";
import { counted } from "../ui/format";
import { Grouped, Labelled } from "../ui/Labelled";
import { RangePicker } from "./RangePicker";
import { changeDashboard, createDashboard, deleteDashboard } from "./store";
import type { Dashboard, SavedDashboard } from "./types";

/** @param copyOf the dashboard whose charts and settings the new one starts with */
export function NewDashboardDialog({ copyOf }: { copyOf?: SavedDashboard }) {
  const [name, setName] = useState(copyOf ? `${copyOf.name} copy` : "");
  const run = async () => go("dashboards", (await createDashboard(name.trim(), copyOf ?? {})).name);
  return (
    <Dialog title={copyOf ? `Copy ${copyOf.name}` : "New dashboard"} action={{ label: "Create", run }}>
      <Labelled label="Name">
        <input
          required
          pattern=".*[^ .].*"
          maxLength={256}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
      </Labelled>
    </Dialog>
  );
}

/** It saves only the settings that were changed, so that it undoes nobody's change to another. */
export function SettingsDialog({ dashboard }: { dashboard: SavedDashboard }) {
  const [changed, setChanged] = useState<Partial<Dashboard>>({});
  const { description, zone, range } = { ...dashboard, ...changed };
  const zones = [...new Set([dashboard.zone, "UTC", ...Intl.supportedValuesOf("timeZone")])];
  return (
    <Dialog
      title={`Settings of ${dashboard.name}`}
      action={{ label: "Save", run: () => changeDashboard(dashboard.name, () => changed) }}
    >
      <Labelled label="Description">
        <textarea
          maxLength={2000}
          value={description}
          onChange={({ target }) => setChanged({ ...changed, description: target.value })}
        />
      </Labelled>
      <Labelled label="Time zone" hint="Its days begin and end in this zone, whoever views it.">
        <select value={zone} onChange={({ target }) => setChanged({ ...changed, zone: target.value })}>
          {zones.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Labelled>
      <Grouped label="Opens with">
        <RangePicker range={range} set={(other) => setChanged({ ...changed, range: other })} />
      </Grouped>
    </Dialog>
  );
}

export function DeleteDialog({ dashboard }: { dashboard: SavedDashboard }) {
  const run = async () => {
    await deleteDashboard(dashboard);
    go("dashboards");
  };
  return (
    <Dialog title={`Delete ${dashboard.name}?`} action={{ label: "Delete", danger: true, run }}>
      <p>It is deleted for everyone, with its {counted(dashboard.panels.length, "chart")}. The data stays.</p>
    </Dialog>
  );
}
