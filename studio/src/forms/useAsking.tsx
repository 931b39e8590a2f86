import { useState } from "react";
import type { Property } from "../api/types";
import { useEditing } from "../editor/editing";
import { setProperty } from "../pipeline/wiring";
import { Radios } from "../ui/controls";
import { Dialog } from "../ui/Dialog";
import { useOverlays } from "../ui/overlays";
import { Prose } from "../ui/states";

/** Gives what asks, for a stage that has just been added, for the property whose default is seldom what is wanted. */
export function useAsking(): (stage: string, type: string) => void {
  const { types, change } = useEditing();
  const { open } = useOverlays();
  return (stage, type) => {
    const property = types.get(type)?.properties.find(({ askedFor }) => askedFor);
    if (property)
      open(
        <AskDialog
          stage={stage}
          property={property}
          set={(value) => change((text) => setProperty(text, types, stage, property.name, value))}
        />,
      );
  };
}

function AskDialog({ stage, property, set }: { stage: string; property: Property; set: (value: string) => void }) {
  const [chosen, choose] = useState("");
  return (
    <Dialog
      title={`Choose the ${property.name} of ${stage}`}
      cancel="Later"
      action={{ label: "Choose", run: () => set(chosen) }}
    >
      <p>
        <Prose text={property.doc} />
      </p>
      <Radios choices={property.choices.map((choice) => [choice, choice])} chosen={chosen} choose={choose} />
    </Dialog>
  );
}
