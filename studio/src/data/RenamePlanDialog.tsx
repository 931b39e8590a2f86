import type { RenamePlan } from "../api/types";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/states";
import { Settings } from "./Settings";

interface Props {
  old: string;
  next: string;
  plan: RenamePlan;
  /** The later stages that have an error, and so could not be looked into. */
  unchecked: string[];
  apply: () => void;
}

/** Says what a rename will do to the later stages, before it is made. */
export function RenamePlanDialog({ old, next, plan, unchecked, apply }: Props) {
  const warnings = Object.entries(plan.warnings);
  return (
    <Dialog
      title={`Rename "${old}" to "${next}"?`}
      action={{ label: warnings.length > 0 ? "Rename anyway" : "Rename", danger: warnings.length > 0, run: apply }}
    >
      {warnings.length + unchecked.length === 0 && <Notice severity="good">Every value stays as it is.</Notice>}
      {plan.keepOldName.length > 0 && (
        <p>
          Under another name the field could change the result of {plan.keepOldName.join(", ")}. It is therefore renamed
          after {plan.added.map(({ port }) => port).join(" and after ")}.
        </p>
      )}
      {plan.edits.length > 0 && (
        <>
          <p>These settings follow it:</p>
          <Settings settings={plan.edits.map(({ stage, property, after }) => [stage, `${property}: ${after}`])} />
        </>
      )}
      {plan.outputs.map((output) => (
        <p key={output}>{output}</p>
      ))}
      {warnings.map(([stage, why]) => (
        <Notice key={stage} severity="warning">
          {stage} will be marked for you to check. {why}
        </Notice>
      ))}
      {unchecked.length > 0 && (
        <Notice severity="warning">
          These have an error, so they cannot follow it and will be marked: {unchecked.join(", ")}.
        </Notice>
      )}
    </Dialog>
  );
}
