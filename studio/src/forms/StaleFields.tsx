import { useEditing } from "../editor/editing";
import { parse } from "../pipeline/document";
import type { Stage } from "../pipeline/outline";
import { describe, references, removable, removeStale, replaceField } from "../pipeline/stale";
import { fieldsAt } from "./scope";

/** The ways out for a stage that names fields which its input lacks. */
export function StaleFields({ stage }: { stage: Stage }) {
  const editing = useEditing();
  const { text, types, checked, change } = editing;
  const problems = checked?.problems.get(stage.name)?.filter(({ missing }) => missing) ?? [];
  if (!checked || problems.length === 0) return null;
  // The problems' places are those of the text that was checked.
  const isCurrent = checked.text === text;
  const stale = references(parse(checked.text), types, problems);
  const spare = removable(stale, types, checked.review);
  const fields = [...new Set(stage.inputs.flatMap((port) => fieldsAt(editing, port)).map(({ name }) => name))];
  const replace = (old: string, next: string) =>
    change(() => replaceField(text, types, checked.review, stage.name, old, next));
  return (
    <>
      {[...new Set(stale.map(({ field }) => field))].map((field) => (
        <select
          key={field}
          aria-label={`Replace ${field}`}
          disabled={!isCurrent}
          value=""
          onChange={(event) => replace(field, event.target.value)}
        >
          <option value="">Replace "{field}" with</option>
          {fields.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      ))}
      {spare.length > 0 && (
        <button
          disabled={!isCurrent}
          title={spare.map(describe).join("\n")}
          onClick={() => change(() => removeStale(text, types, checked.review, problems))}
        >
          Remove stale settings
        </button>
      )}
    </>
  );
}
