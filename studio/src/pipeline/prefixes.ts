import type { Review, StageType } from "../api/types";
import { parse } from "./document";
import { outline, stageOf, type Types } from "./outline";
import { setProperty } from "./wiring";

const hasPrefix = (type: StageType | undefined) =>
  type?.inputs === "two" && type.properties.some(({ name }) => name === "prefix");

/** A join names a clashing field after its right input. Where an edit changes that input, this keeps the field's name. */
export function keepingPrefixes(before: string, after: string, types: Types, review: Review | undefined): string {
  const joinsIn = (text: string) =>
    outline(parse(text), types).filter(
      ({ type, block }) => hasPrefix(types.get(type)) && block.has("keys") && !block.has("prefix"),
    );
  const earlier = after.includes("keys") ? joinsIn(before) : [];
  return (earlier.length > 0 ? joinsIn(after) : []).reduce((text, { name, inputs }) => {
    const right = stageOf(earlier.find((join) => join.name === name)?.inputs[1] ?? "");
    const mayClash =
      review?.stages.find((stage) => stage.name === name)?.fields.some((field) => field.name.startsWith(`${right}_`)) ??
      true;
    return right && right !== stageOf(inputs[1] ?? "") && mayClash
      ? setProperty(text, types, name, "prefix", `${right}_`)
      : text;
  }, after);
}
