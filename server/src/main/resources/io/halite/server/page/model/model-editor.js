// Edits a model as a form or as JSON, beside an estimate of what it would build.
import { Problem, run, select } from '../core/api.js';
import { catalog, refreshCatalog, tables } from '../core/catalog.js';
import { bytes, compact, count, UNKNOWN } from '../core/format.js';
import { html, nothing, update } from '../core/screen.js';
import { literal, quote } from '../core/sql.js';
import { pause, Task } from '../core/task.js';
import { CodeEditor } from '../widgets/code-editor.js';
import { caution, empty, failure, figure, loaded, switcher } from '../widgets/parts.js';
import { newGroup, parseDefinition, toDraft, toText } from './draft.js';
import { describeLayout, shapeOf } from './lattice-shape.js';
import { dimensionsText, lattice } from './lattice.js';
import { ModelForm } from './model-form.js';
import { definitionName } from './star.js';

const TYPING_MILLISECONDS = 250;
const LATTICE_WIDTH = 380;
const MOST_DRAWN = 200;
const MOST_NOTES = 4;

const editors = new Map();

export class ModelEditor {
  mode = 'Form';
  selectedId = null;
  #estimate = new Task();
  #saving = new Task();
  #form;
  #json = new CodeEditor({ language: 'json', label: 'The model as JSON', onChange: () => this.#changed() });

  /** @param stored the saved model's `name`, `text` and count of `layouts`, or null for a new one */
  constructor(stored) {
    this.stored = stored;
  }

  /** Edits outlast a visit to another view, for as long as the stored model is the same. */
  static of(stored) {
    const editor = editors.get(stored?.name);
    return editor && editor.stored?.text === stored?.text
      ? editor
      : editors.set(stored?.name, new ModelEditor(stored)).get(stored?.name);
  }

  #discard() {
    this.#estimate.cancel();
    if (editors.get(this.stored?.name) === this) editors.delete(this.stored?.name);
  }

  #openForm(definition) {
    this.#form = new ModelForm(toDraft(definition), () => this.#changed());
    this.#changed();
  }

  get #text() {
    return this.mode === 'JSON' ? this.#json.text : toText(this.#form.draft);
  }

  #changed() {
    this.#saving.clear();
    this.#estimate.run(async (signal) => {
      await pause(TYPING_MILLISECONDS);
      const rows = await select(`EXPLAIN BUILD MODEL FROM JSON ${literal(this.#text)}`, { signal });
      const layouts = rows.filter(({ kind }) => kind === 'aggregate' || kind === 'table').map(describeLayout);
      const shape = layouts.length && layouts.length <= MOST_DRAWN ? shapeOf(layouts, LATTICE_WIDTH) : null;
      const notes = rows
        .filter((row) => row.note && row.layout_id === null && row.kind !== 'total')
        .map((row) => (row.dimensions ? `${row.dimensions}. ${row.note}` : row.note));
      return { total: rows.find(({ kind }) => kind === 'total'), layouts, shape, notes };
    });
  }

  /** The form takes only what the server has found to be a model. */
  #switchTo(mode) {
    if (mode === this.mode) return;
    this.#saving.run(async (signal) => {
      const text = this.#text;
      if (mode === 'Form') await run(`EXPLAIN BUILD MODEL FROM JSON ${literal(text)}`, { signal });
      update(this, { mode });
      if (mode === 'Form') this.#openForm(parseDefinition(text));
      else this.#json.text = text;
    });
  }

  #save(onSaved) {
    this.#saving.run(async () => {
      const text = this.#text;
      const name = String(parseDefinition(text)?.name);
      const replaces = name.toLowerCase() === this.stored?.name.toLowerCase();
      if (replaces && (await select(`SHOW CREATE MODEL ${quote(name)}`))[0].definition !== this.stored.text) {
        throw new Problem(
          'The model has changed since you opened it. Copy your JSON, reload the page and edit it again.',
        );
      }
      await run(`CREATE ${replaces ? 'OR REPLACE ' : ''}MODEL FROM JSON ${literal(text)}`);
      await onSaved(name);
      this.#discard();
    });
  }

  render(onSaved) {
    return loaded(catalog, refreshCatalog, () => {
      if (!tables().length)
        return html`<div class="card">
          ${empty('table', 'No tables yet', 'A model needs a fact table. Add one under Tables.')}
        </div>`;
      if (!this.#form)
        this.#openForm(
          this.stored
            ? JSON.parse(this.stored.text)
            : { name: 'new_model', fact: definitionName(tables()[0]), aggregation_groups: [newGroup()] },
        );
      const heard = (fields) => (event) => event.target.matches(fields) && this.#changed();
      return html`<div class="model-editor">
        <section class="card" aria-label="Definition">
          <header>
            <h2>Definition</h2>
            ${switcher('Edit as', ['Form', 'JSON'], this.mode, (mode) => this.#switchTo(mode))}
          </header>
          ${this.mode === 'JSON' ? this.#json : html`<div @input=${heard('input:not(.adder)')} @change=${heard('select')}>${this.#form.render()}</div>`}
        </section>
        ${this.#panel(onSaved)}
      </div>`;
    });
  }

  #panel(onSaved) {
    const { busy, error, value } = this.#estimate;
    const { total, layouts } = (error ? null : value) ?? {};
    const change = layouts && this.stored ? layouts.length - this.stored.layouts : 0;
    return html`<section class="card estimate" aria-label="Estimate" aria-busy=${busy}>
      <header>
        <h2>Estimate</h2>
        ${busy ? html`<span class="spinner"></span>` : nothing}
        <button class="quiet" @click=${() => this.#discard()}>Start over</button>
        <button class="primary" ?disabled=${this.#saving.busy} @click=${() => this.#save(onSaved)}>Save</button>
      </header>
      <div class="figures" role="status">
        ${figure('Layouts', layouts ? count(layouts.length) : UNKNOWN, change ? `${count(Math.abs(change))} ${change > 0 ? 'more' : 'fewer'}` : nothing)}
        ${figure('Size', bytes(total?.bytes))} ${figure('Rows', compact(total?.row_count))}
      </div>
      ${failure(this.#saving.error ?? error)} ${layouts ? this.#findings(value) : nothing}
    </section>`;
  }

  #findings({ layouts, shape, notes }) {
    const selected = layouts.find(({ id }) => id === this.selectedId);
    const wasteful = layouts.filter((layout) => layout.note).length;
    return html`${shape ? lattice(shape, this.selectedId, (selectedId) => update(this, { selectedId })) : nothing}
    ${selected ? html`<p class="padded"><strong>${dimensionsText(selected)}</strong><br />${compact(selected.row_count)} rows, ${bytes(selected.bytes)}. ${selected.note}</p>` : nothing}
    ${wasteful ? caution(`${count(wasteful)} of these layouts ${wasteful === 1 ? 'is' : 'are'} barely smaller than one that can answer for ${wasteful === 1 ? 'it' : 'them'}.`) : nothing}
    ${notes.slice(0, MOST_NOTES).map(caution)}
    ${
      notes.length > MOST_NOTES
        ? html`<details class="padded">
            <summary>${notes.length - MOST_NOTES} more</summary>
            ${notes.slice(MOST_NOTES).map((note) => html`<p>${note}</p>`)}
          </details>`
        : nothing
    }`;
  }
}
