import type { Removal } from "../pipeline/removal";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/states";
import { Settings } from "./Settings";

export function RemovalDialog({ field, removal, apply }: { field: string; removal: Removal; apply: () => void }) {
  const canUpdate = removal.removed.length > 0;
  return (
    <Dialog
      title={`Later stages use "${field}"`}
      cancel={canUpdate ? "Leave them" : "Close"}
      action={canUpdate ? { label: "Remove stale settings", run: apply } : undefined}
    >
      {canUpdate && (
        <>
          <p>
            These settings need it, or need one that does. Their fields go with them, and so does a stage that has no
            others:
          </p>
          <Settings settings={removal.removed} />
        </>
      )}
      {removal.broken.length > 0 && (
        <Notice severity="error">
          These cannot be updated, and are marked for you to mend: {removal.broken.join(", ")}.
        </Notice>
      )}
      {removal.doubtful.map(([stage, why]) => (
        <Notice key={stage} severity="warning">
          Check {stage}, which is marked. {why}
        </Notice>
      ))}
    </Dialog>
  );
}
