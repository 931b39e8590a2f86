import type { Field } from "../api/types";
import type { Editing } from "../editor/editing";
import { parametersOf } from "../pipeline/document";
import { ERRORS, stageOf } from "../pipeline/outline";
import type { Scope } from "./ExpressionInput";

const REJECT = ["stage", "code", "message", "record"].map((name) => ({
  name,
  type: name === "record" ? "any" : "string",
}));

/** The fields that leave by a port, as far as they are known. */
export function fieldsAt({ checked }: Editing, port: string | undefined): Field[] {
  if (port?.endsWith(`.${ERRORS}`)) return REJECT;
  return checked?.review.stages.find(({ name }) => name === stageOf(port ?? ""))?.fields ?? [];
}

export const scopeOf = ({ document, vocabulary }: Editing, fields: Field[]): Scope => ({
  fields,
  params: [...parametersOf(document).map(({ key }) => key), "run:date", "run:time"],
  functions: vocabulary.functions,
  aggregates: vocabulary.aggregates,
});
