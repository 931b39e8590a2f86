import { acceptCompletion, autocompletion, type Completion } from "@codemirror/autocomplete";
import { StreamLanguage } from "@codemirror/language";
import { sql } from "@codemirror/legacy-modes/mode/sql";
import { setDiagnostics } from "@codemirror/lint";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useEffect, useMemo, useState } from "react";
import { useEditing } from "../editor/editing";
import { textOf } from "../pipeline/document";
import { identifier, RESERVED } from "../pipeline/expression";
import type { Stage } from "../pipeline/outline";
import { problemsWithin, tableNamed, type Table } from "../pipeline/query";
import { Code } from "../ui/Code";
import { completions, type Scope } from "./ExpressionInput";
import { fieldsAt, scopeOf } from "./scope";

const KEYWORDS = `select from where group by having order limit offset join left right full cross asof on using as with
  union intersect except all exists over partition rows range qualify rollup cube desc end filter values`.split(/\s+/);
const LANGUAGE = StreamLanguage.define(
  sql({ keywords: Object.fromEntries([...RESERVED, ...KEYWORDS].map((word) => [word, true])) }),
);

/** What may be typed after some text: a table after `from` or `join`, its fields after its name and a dot, or else anything. */
function choices(before: string, query: string, tables: Table[], scope: Scope): Completion[] {
  const names = tables.map(({ name }) => ({ label: name, apply: identifier(name), detail: "table", boost: 30 }));
  if (/\b(from|join)\s+$/i.test(before)) return names;
  const qualifier = /([\p{L}\p{N}_]+)\.$/u.exec(before)?.[1];
  if (qualifier === undefined) return [...completions(scope), ...names, ...KEYWORDS.map((label) => ({ label }))];
  const fields = tableNamed(qualifier, query, tables)?.fields ?? [];
  return completions({ fields, params: [], functions: [], aggregates: [] }).filter(({ boost }) => boost !== undefined);
}

/** The editor of a `query` stage's SQL. */
export function QueryInput({ stage, value, set }: { stage: Stage; value: string; set: (text: string) => void }) {
  const editing = useEditing();
  const { checked, vocabulary } = editing;
  const [view, setView] = useState<EditorView>();
  const inputs = stage.inputs.map((name) => ({ name, fields: fieldsAt(editing, name) }));
  const fields = [...new Map(inputs.flatMap((table) => table.fields).map((field) => [field.name, field])).values()];
  // Each check gives new objects, and a new source would close the list under the user's hands.
  const spelled = JSON.stringify([inputs, { ...scopeOf(editing, fields), functions: [] }]);
  const extensions = useMemo(() => {
    const [tables, scope] = JSON.parse(spelled) as [Table[], Scope];
    return [
      LANGUAGE,
      lineNumbers(),
      EditorView.lineWrapping,
      autocompletion({
        icons: false,
        override: [
          ({ state, pos, explicit }) => {
            const typed = state.sliceDoc(0, pos);
            const from = pos - (/(\$\{?[\w:]*|[\p{L}_][\p{L}\p{N}_]*)$/u.exec(typed.slice(-200))?.[0].length ?? 0);
            const before = typed.slice(Math.max(0, from - 200), from);
            const isWanted = explicit || from < pos || /\D\.$/.test(before);
            if (!isWanted || typed.split(/['"]/).length % 2 === 0) return null;
            const whole = { ...scope, functions: vocabulary.functions };
            return { from, options: choices(before, state.doc.toString(), tables, whole) };
          },
        ],
      }),
      keymap.of([{ key: "Tab", run: acceptCompletion }]),
    ];
  }, [spelled, vocabulary.functions]);

  // The marks of an earlier check stay, and move with the text, until one of this text has come.
  useEffect(() => {
    const node = checked?.stages.find(({ name }) => name === stage.name)?.block.get("sql", true);
    if (view && checked && textOf(node) === view.state.doc.toString())
      view.dispatch(setDiagnostics(view.state, problemsWithin(node, checked.review.problems)));
  }, [view, checked, stage.name, extensions]);

  return (
    <Code
      className="expression query"
      label="sql"
      value={value}
      onChange={set}
      extensions={extensions}
      onReady={setView}
    />
  );
}
