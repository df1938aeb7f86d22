// The editor of a cell. The build bundles this file with CodeMirror: see builder/editor.py.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
import { EditorState } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

/** Tab is left to the browser, so that it always leads out of the editor. */
export function createEditor(parent, { code, label, onChange, onRun }) {
  const run = () => (onRun(), true);
  const extensions = [
    keymap.of([{ key: "Shift-Enter", run }, { key: "Mod-Enter", run }, ...defaultKeymap, ...historyKeymap]),
    [history(), lineNumbers(), bracketMatching(), indentOnInput(), indentUnit.of("    "), EditorView.lineWrapping],
    [pythonLanguage, syntaxHighlighting(classHighlighter)],
    EditorView.contentAttributes.of({ "aria-label": label }),
    EditorView.updateListener.of(({ docChanged }) => docChanged && onChange()),
  ];
  const view = new EditorView({ parent, doc: code, extensions });
  return {
    code: () => view.state.doc.toString(),
    focus: () => view.focus(),
    destroy: () => view.destroy(),
    /** As an edit, which can be undone. */
    replace: (insert) => view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert } }),
    /** With no history, and without `onChange`. */
    restart: (doc) => view.setState(EditorState.create({ doc, extensions })),
  };
}
