import { acceptCompletion, autocompletion, type Completion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { sql } from "@codemirror/legacy-modes/mode/sql";
import { EditorView, keymap } from "@codemirror/view";
import { useMemo } from "react";
import type { Field, Vocabulary } from "../api/types";
import { paths, RESERVED, shortType } from "../pipeline/expression";
import { Code } from "../ui/Code";

const FORMS = "cast try_cast coalesce nullif greatest least extract".split(" ");
const LANGUAGE = StreamLanguage.define(
  sql({ keywords: Object.fromEntries([...RESERVED, "as", "filter", "where"].map((word) => [word, true])) }),
);

/** What an expression may name. */
export interface Scope {
  fields: Field[];
  params: string[];
  functions: Vocabulary["functions"];
  aggregates: string[];
}

export function completions({ fields, params, functions, aggregates }: Scope): Completion[] {
  return [
    ...paths(fields).map(({ path, spelled, type }) => ({
      label: path,
      apply: spelled,
      detail: shortType(type),
      boost: 50,
    })),
    ...params.map((name) => ({ label: `\${${name}}`, detail: "parameter", boost: 20 })),
    ...functions.map(({ name, parameters, doc }) => ({
      label: name,
      apply: `${name}(`,
      detail: `(${parameters})`,
      info: doc,
    })),
    ...[...aggregates, ...FORMS].map((name) => ({ label: name, apply: `${name}(`, detail: "()" })),
    ...RESERVED.map((label) => ({ label })),
  ];
}

export function ExpressionInput({
  label,
  value,
  set,
  scope,
}: {
  label: string;
  value: string;
  set: (text: string) => void;
  scope: Scope;
}) {
  // Each check gives new objects, and a new source would close the list under the user's hands.
  const spelled = JSON.stringify({ ...scope, functions: [] });
  const { functions } = scope;
  const extensions = useMemo(() => {
    const options = completions({ ...(JSON.parse(spelled) as Scope), functions });
    return [
      LANGUAGE,
      EditorView.lineWrapping,
      autocompletion({
        icons: false,
        override: [
          (context) => {
            const word = context.matchBefore(/(\$\{?|[\p{L}_])[\p{L}\p{N}_.]*/u);
            const inQuotes = context.state.sliceDoc(0, context.pos).split(/['"]/).length % 2 === 0;
            return (word || context.explicit) && !inQuotes ? { from: word?.from ?? context.pos, options } : null;
          },
        ],
      }),
      keymap.of([
        { key: "Tab", run: acceptCompletion },
        { key: "Enter", run: ({ dom }) => (dom.closest("form")?.requestSubmit(), true) },
      ]),
    ];
  }, [spelled, functions]);
  return <Code className="expression" label={label} value={value} onChange={set} extensions={extensions} />;
}
