import { acceptCompletion, autocompletion, completeFromList } from "@codemirror/autocomplete";
import { history, historyKeymap } from "@codemirror/commands";
import { StreamLanguage } from "@codemirror/language";
import { standardSQL } from "@codemirror/legacy-modes/mode/sql";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { useMemo } from "react";
import type { Field } from "../api/types";
import { Code } from "../ui/Code";

const LANGUAGE = StreamLanguage.define(standardSQL);

export const quotedName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** The editor of a chart's SQL, which completes the fields of its dataset. */
export function SqlInput({ sql, fields, set }: { sql: string; fields: Field[]; set: (sql: string) => void }) {
  const extensions = useMemo(() => {
    const names = fields.map(({ name, type }) => ({ label: name, detail: type, apply: quotedName(name) }));
    const complete = completeFromList(names);
    return [
      LANGUAGE,
      lineNumbers(),
      history(),
      EditorView.lineWrapping,
      autocompletion({
        icons: false,
        // Inside quotes the user is writing the name, or a text, already.
        override: [
          (context) => (context.state.sliceDoc(0, context.pos).split(/['"]/).length % 2 ? complete(context) : null),
        ],
      }),
      keymap.of([...historyKeymap, { key: "Tab", run: acceptCompletion }]),
    ];
  }, [fields]);
  return <Code className="expression query" label="SQL" value={sql} onChange={set} extensions={extensions} />;
}
