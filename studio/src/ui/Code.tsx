import { defaultKeymap } from "@codemirror/commands";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { Compartment, Transaction, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffectEvent, useLayoutEffect, useRef } from "react";
import "./code.css";

const BASICS = [
  EditorView.cspNonce.of(document.querySelector<HTMLMetaElement>("meta[property=csp-nonce]")?.nonce ?? ""),
  keymap.of(defaultKeymap),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.comment, color: "var(--muted)", fontStyle: "italic" },
      { tag: [tags.propertyName, tags.keyword], color: "var(--violet)" },
      { tag: tags.string, color: "var(--accent)" },
      { tag: [tags.number, tags.bool, tags.atom], color: "var(--advice)" },
    ]),
  ),
];
const given = new Compartment();

interface Props {
  className: string;
  label: string;
  value: string;
  extensions: Extension;
  onChange: (text: string) => void;
  onCursor?: (index: number) => void;
  onReady?: (view: EditorView) => void;
}

/** A code editor. It has no undo of its own, and Tab leaves it. */
export function Code({ className, label, value, extensions, onChange, onCursor, onReady }: Props) {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const changed = useEffectEvent(onChange);
  const moved = useEffectEvent((index: number) => onCursor?.(index));
  const ready = useEffectEvent((made: EditorView) => onReady?.(made));

  useLayoutEffect(() => {
    const listener = EditorView.updateListener.of(({ docChanged, state, transactions }) => {
      if (docChanged && !transactions.some((each) => each.annotation(Transaction.remote)))
        changed(state.doc.toString());
      else if (transactions.some((each) => each.isUserEvent("select"))) moved(state.selection.main.head);
    });
    const made = new EditorView({ parent: parent.current ?? undefined, extensions: [given.of([]), BASICS, listener] });
    ready((view.current = made));
    return () => made.destroy();
  }, []);

  useLayoutEffect(() => {
    view.current?.dispatch({
      effects: given.reconfigure([
        extensions,
        EditorView.contentAttributes.of({ "aria-label": label }),
        EditorView.editable.of(!parent.current?.closest("fieldset:disabled")),
      ]),
    });
  }, [extensions, label]);

  // Only what differs is replaced, so that the cursor and the scroll stay.
  useLayoutEffect(() => {
    const present = view.current?.state.doc.toString() ?? value;
    if (present === value) return;
    let [from, tail] = [0, 0];
    const shared = Math.min(present.length, value.length);
    while (from < shared && present[from] === value[from]) from++;
    while (from + tail < shared && present.at(-1 - tail) === value.at(-1 - tail)) tail++;
    view.current?.dispatch({
      changes: { from, to: present.length - tail, insert: value.slice(from, value.length - tail) },
      annotations: Transaction.remote.of(true),
    });
  });

  return <div ref={parent} className={`code ${className}`} />;
}
