import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { completion } from "../editing/completion";
import { hover } from "../editing/hover";
import type { Vocabulary } from "../editing/vocabulary";
import type { Problem } from "../protocol";
import "../style/editing.css";

const highlights = HighlightStyle.define([
  { tag: tags.comment, color: "var(--quiet)", fontStyle: "italic" },
  { tag: tags.string, color: "var(--string)" },
  { tag: tags.number, color: "var(--number)" },
  { tag: tags.atom, color: "var(--accent)", fontWeight: "600" },
]);

/** A field for TOML, in which a fault can be marked. */
export class TextField {
  readonly view = new EditorView();
  private readonly extensions: Extension;
  /** Completion and hover, which are added once the vocabulary has come. */
  private assistance: Extension = [];
  private readonly assistanceSlot = new Compartment();

  constructor(
    private readonly readOnly: boolean,
    onApply: () => void,
    onEdit: () => void,
  ) {
    const run = (): boolean => {
      if (!readOnly) onApply();
      return true;
    };
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      StreamLanguage.define(toml),
      syntaxHighlighting(highlights),
      EditorView.lineWrapping,
      EditorState.readOnly.of(readOnly),
      EditorView.contentAttributes.of({ "aria-label": "Scenario text" }),
      EditorView.updateListener.of(({ docChanged }) => docChanged && onEdit()),
      keymap.of([{ key: "Mod-Enter", run }, { key: "Mod-s", run }, ...defaultKeymap, ...historyKeymap]),
    ];
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Begins afresh, with nothing to undo. */
  load(text: string): void {
    const extensions = [this.extensions, this.assistanceSlot.of(this.assistance)];
    this.view.setState(EditorState.create({ doc: text, extensions }));
  }

  /** From now on it explains words on hover and, unless it is read-only, completes them. */
  assist(vocabulary: Vocabulary): void {
    this.assistance = [hover(vocabulary), this.readOnly ? [] : completion(vocabulary)];
    this.view.dispatch({ effects: this.assistanceSlot.reconfigure(this.assistance) });
  }

  /** An edit, which can be undone. */
  replace(text: string): void {
    this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert: text } });
  }

  /** Marks the problem and no other, unless its line here differs from the one at fault. */
  mark(problem: Problem | undefined, scroll: boolean): void {
    const { state } = this.view;
    const line = problem?.line ? state.doc.line(Math.min(problem.line, state.doc.lines)) : undefined;
    if (!problem || !line || line.text.trimEnd() !== problem.lineText?.trimEnd()) {
      return this.view.dispatch(setDiagnostics(state, []));
    }
    // The program counts characters, and the editor UTF-16 units.
    const offset = (characters: number): number => line.from + [...line.text].slice(0, characters).join("").length;
    const column = Math.max(0, (problem.column ?? 1) - 1);
    const [from, to] = [offset(column), offset(column + (problem.length ?? 1))];
    this.view.dispatch(setDiagnostics(state, [{ from, to, severity: "error", message: problem.message }]), {
      effects: scroll ? EditorView.scrollIntoView(from, { y: "center" }) : [],
    });
  }
}
