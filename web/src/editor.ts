// The scene's text, with its mistakes marked at their lines.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, keymap, lineNumbers } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { find } from "./dom.js";

const THEME = EditorView.theme(
  {
    "&": { height: "100%" },
    "&.cm-focused": { outline: "none" },
    ".cm-scroller": { fontFamily: "var(--mono)", lineHeight: "1.5" },
    ".cm-gutters": { border: "none", color: "#6c7386", background: "none" },
    ".cm-activeLine": { background: "#ffffff0a" },
  },
  { dark: true },
);

const COLORS = HighlightStyle.define([
  { tag: tags.comment, color: "var(--faint)" },
  { tag: tags.atom, color: "#ff8fa1" },
  { tag: tags.string, color: "#8fdba4" },
  { tag: tags.number, color: "var(--warning)" },
  { tag: tags.propertyName, color: "#9cc7ff" },
]);

/** Marks a change that the viewer has made, and so has already. */
const FROM_VIEWER = Annotation.define<boolean>();

export class Editor {
  readonly #view = new EditorView({ parent: find("#editor") });
  readonly #onTyping: () => void;
  #problemAt: number | undefined;

  constructor(onTyping: () => void) {
    this.#onTyping = onTyping;
    find("#problem").addEventListener("click", () => this.#goToProblem());
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** Another scene's, with no history. */
  open(text: string): void {
    const onUpdate = EditorView.updateListener.of(({ transactions }) => {
      if (transactions.some((it) => it.docChanged && !it.annotation(FROM_VIEWER))) this.#onTyping();
    });
    const extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      highlightActiveLine(),
      keymap.of([...defaultKeymap, ...historyKeymap]),
      StreamLanguage.define(toml),
      syntaxHighlighting(COLORS),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The scene's text" }),
      THEME,
      onUpdate,
    ];
    this.#view.setState(EditorState.create({ doc: text, extensions }));
    this.mark("", []);
  }

  /** Takes the viewer's edit. It changes only what differs, so that the cursor and the scrolling stay. */
  replace(text: string): void {
    const old = this.text;
    const shorter = Math.min(old.length, text.length);
    let from = 0;
    while (from < shorter && old[from] === text[from]) from++;
    let tail = 0;
    while (from + tail < shorter && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    const changes = { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
    this.#view.dispatch({ changes, annotations: FROM_VIEWER.of(true) });
  }

  /** A message that is about a line of the scene called `name` starts with `name:line:`. */
  mark(name: string, warnings: string[], error?: string): void {
    const { doc } = this.#view.state;
    const diagnostic = (message: string, severity: Diagnostic["severity"]): Diagnostic[] => {
      const number = message.startsWith(`${name}:`) ? Number.parseInt(message.slice(name.length + 1), 10) : Number.NaN;
      if (!(number >= 1 && number <= doc.lines)) return [];
      const { from, to } = doc.line(number);
      return [{ from, to, severity, message: message.split("\n")[0] }];
    };
    const errors = diagnostic(error ?? "", "error");
    const marks = [...errors, ...warnings.flatMap((warning) => diagnostic(warning, "warning"))];
    this.#view.dispatch(setDiagnostics(this.#view.state, marks));
    this.#problemAt = errors[0]?.from;
    find("#problem").hidden = error === undefined;
    find("#problem").textContent = error ?? "";
  }

  #goToProblem(): void {
    // Whoever has selected the message means to copy it.
    if (this.#problemAt === undefined || !getSelection()?.isCollapsed) return;
    const anchor = Math.min(this.#problemAt, this.#view.state.doc.length);
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }
}
