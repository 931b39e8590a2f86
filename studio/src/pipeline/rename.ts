import { visit } from "yaml";
import type { RenamePlan } from "../api/types";
import { edit, literal, setText, textOf } from "./document";
import { withMarks } from "./marks";
import type { Types } from "./outline";
import { addStage } from "./wiring";

/** Makes the changes that the server has worked out for this very text. */
export function applyRename(text: string, types: Types, plan: RenamePlan, next: string): string {
  const edited = edit(text, (document) => {
    const waiting = new Set(plan.edits);
    visit(document, {
      Scalar(_, scalar) {
        const [start = 0, end = 0] = scalar.range ?? [];
        const found = plan.edits.find(
          ({ index, before }) => start <= index && index < end && before === textOf(scalar),
        );
        if (found && !scalar.anchor && waiting.delete(found)) setText(scalar, found.after);
      },
    });
    for (const { stage } of waiting)
      throw new Error(`"${stage}" shares a value through an anchor. Rename the field in the YAML.`);
  });
  const renamed = plan.added.reduce(
    (sofar, { name, port, readers, field }) =>
      addStage(
        sofar,
        types,
        { name, type: "rename", properties: { fields: [{ key: literal(field), value: literal(next) }] } },
        [port],
        readers,
      ),
    edited,
  );
  return withMarks(renamed, types, Object.entries(plan.warnings));
}
