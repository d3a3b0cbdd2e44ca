import { KEYWORDS, statements } from '../core/sql.js';
import { complete } from './completion.js';

const MODES = {
  sql: {
    ...CodeMirror.resolveMode('text/x-pgsql'),
    keywords: Object.fromEntries(KEYWORDS.map((word) => [word.toLowerCase(), true])),
    backslashStringEscapes: false,
  },
  json: 'application/json',
};

/** CodeMirror as an element that keeps its text and its undo history while it is out of the page. */
export class CodeEditor extends HTMLElement {
  #editor;
  #errorMark;
  /** Text was appended, perhaps from another view, and should be in sight once the editor is. */
  #arriving = false;

  constructor({ language, label, text = '', placeholder = '', keys = {}, onChange }) {
    super();
    const suggest = (editor) => editor.showHint({ hint: complete, completeSingle: false });
    this.#editor = CodeMirror(this, {
      value: text,
      mode: MODES[language],
      theme: 'halite',
      screenReaderLabel: label,
      placeholder,
      lineNumbers: true,
      lineWrapping: true,
      matchBrackets: true,
      // Tab leaves the editor, as it does any field.
      extraKeys: { Tab: false, 'Shift-Tab': false, ...(language === 'sql' && { 'Ctrl-Space': suggest }), ...keys },
    });
    this.#editor.on('changes', () => {
      this.#errorMark?.clear();
      onChange(this.text);
    });
    this.#editor.on('inputRead', (editor, change) => {
      const typesName = change.origin === '+input' && /[\p{L}_."]$/u.test(change.text.at(-1));
      if (language === 'sql' && typesName && !editor.state.completionActive) suggest(editor);
    });
  }

  connectedCallback() {
    this.#editor.refresh();
    if (this.#arriving) {
      this.#arriving = false;
      this.focus();
      this.#editor.scrollIntoView(null, 40);
    }
  }

  get text() {
    return this.#editor.getValue();
  }

  set text(text) {
    this.#editor.setValue(text);
  }

  /** Offsets in the text, which are equal if nothing is selected. */
  get selection() {
    const [start, end] = ['from', 'to'].map((side) => this.#editor.indexFromPos(this.#editor.getCursor(side)));
    return { start, end };
  }

  focus() {
    this.#editor.focus();
  }

  closeSuggestions() {
    this.#editor.closeHint();
  }

  insert(text) {
    this.#editor.replaceSelection(text);
    this.focus();
  }

  /** Puts text after what is there with the cursor in its first statement, or all of it selected. */
  append(text, { selected = false } = {}) {
    const before = this.text.trimEnd();
    const ending = /--[^\n]*$/.test(before) ? '\n;' : ';';
    const kept = before && `${before}${before.endsWith(';') ? '' : ending}\n\n`;
    this.text = kept + text;
    const start = kept.length + (statements(this.text.slice(kept.length))[0]?.start ?? 0);
    this.#editor.setSelection(
      ...[selected ? this.text.length : start, start].map((at) => this.#editor.posFromIndex(at)),
    );
    this.#arriving = true;
  }

  /** Underlines the word at a line and column, counted from 1 within the statement at `offset`. */
  markError(offset, line, column) {
    const origin = this.#editor.posFromIndex(offset);
    const at = CodeMirror.Pos(origin.line + line - 1, (line === 1 ? origin.ch : 0) + column - 1);
    const { anchor, head } = this.#editor.findWordAt(this.#editor.clipPos(at));
    this.#errorMark?.clear();
    this.#errorMark = this.#editor.markText(anchor, head, { className: 'mistake' });
    this.#editor.scrollIntoView(anchor);
  }
}

customElements.define('code-editor', CodeEditor);
