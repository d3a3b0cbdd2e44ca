// The SQL editor, with the outcome of its latest run. It keeps its state while other views are open.
import { go, href } from '../core/address.js';
import { login, Problem, run, select } from '../core/api.js';
import { catalog, models, refreshCatalog, tables } from '../core/catalog.js';
import { bytes, count, plural } from '../core/format.js';
import { html, nothing, update } from '../core/screen.js';
import { isQuery, setting, statements, withoutSetting } from '../core/sql.js';
import { Task } from '../core/task.js';
import { AdviceSteps } from '../widgets/advice-steps.js';
import { answer } from '../widgets/answer.js';
import { CodeEditor } from '../widgets/code-editor.js';
import { icon, iconButton } from '../widgets/icons.js';
import { caution, empty, failure, waiting } from '../widgets/parts.js';
import { ResultView } from '../widgets/result.js';
import { SchemaTree } from '../widgets/schema-tree.js';

const MOST_ROWS = 5000;
const MOST_FILE_BYTES = 4_000_000;
/** These last by themselves. */
const DATABASE_SETTINGS = /^(memory_?limit|auto_?advise.*)$/;
const RUN_KEY = /Mac/.test(navigator.platform) ? '⌘' : 'Ctrl';

const turnsIndexesOff = (settings) => /^(off|false)$/i.test(settings.indexes);

let instance;

export function openQuery() {
  return (instance ??= new Query());
}

/** Adds SQL to the editor for the user to run. */
export function showInEditor(sql, options) {
  openQuery().editor.append(sql, options);
  go('query');
}

class Query {
  running = new Task();
  plan = new Task();
  advice = new Task();
  /** Each request is a session of its own, so the page remembers what SET has changed. */
  settings = {};
  progress = '';

  constructor() {
    const draft = `halite-draft ${login.user}`;
    const runChosen = () => this.#run(this.#chosen());
    const runAll = () => this.#run(statements(this.editor.text));
    this.editor = new CodeEditor({
      language: 'sql',
      label: 'SQL',
      text: sessionStorage.getItem(draft) ?? '',
      placeholder: 'Write SQL against your tables. Ctrl-Space suggests names.',
      keys: { 'Ctrl-Enter': runChosen, 'Cmd-Enter': runChosen, 'Shift-Ctrl-Enter': runAll, 'Shift-Cmd-Enter': runAll },
      onChange: (text) => sessionStorage.setItem(draft, text.length < 1e6 ? text : ''),
    });
    this.schema = new SchemaTree((text) => this.editor.insert(text));
  }

  /** The statements of the selection, or else the one at the cursor. */
  #chosen() {
    const { text, selection } = this.editor;
    if (selection.start < selection.end) {
      return statements(text.slice(selection.start, selection.end)).map((each) => ({
        ...each,
        start: each.start + selection.start,
      }));
    }
    const all = statements(text);
    return all.length ? [all.findLast(({ start }) => start <= selection.start) ?? all[0]] : [];
  }

  /** Stops at the first statement that fails. */
  async #run(script, before = null) {
    if (!script.length) return this.editor.focus();
    this.editor.closeSuggestions();
    [this.running, this.plan, this.advice].forEach((task) => task.clear());
    await this.running.run(async (signal) => {
      let outcome;
      for (const [i, statement] of script.entries()) {
        update(this, { progress: script.length > 1 ? `statement ${i + 1} of ${count(script.length)}` : '' });
        outcome = await this.#runOne(statement, signal);
      }
      const { sql, settings, report } = outcome;
      const explained = report && isQuery(sql);
      if (explained)
        this.plan.run(async (planning) => (await run(`EXPLAIN ${sql}`, { settings, signal: planning })).rows.flat());
      return {
        ...outcome,
        before,
        ran: script.length,
        view: outcome.columns.length ? new ResultView(outcome, explained ? this.plan : null) : null,
      };
    });
    if (!script.every(({ sql }) => isQuery(sql))) refreshCatalog();
  }

  async #runOne({ sql, start }, signal) {
    const { settings } = this;
    try {
      const outcome = await run(sql, { settings, max_rows: MOST_ROWS, report: true, signal });
      await this.#remember(setting(sql), signal);
      return { ...outcome, sql, settings };
    } catch (error) {
      const place = /^line (\d+), column (\d+)/.exec(error.message);
      if (place && this.editor.text.startsWith(sql, start))
        this.editor.markError(start, Number(place[1]), Number(place[2]));
      throw this.progress && error instanceof Problem
        ? new Problem(`In ${this.progress}: ${error.message}`, error.sqlstate)
        : error;
    }
  }

  async #remember(changed, signal) {
    if (!changed || DATABASE_SETTINGS.test(changed.name)) return;
    const settings = { ...withoutSetting(this.settings, changed.name), [changed.name]: changed.value };
    await run('SELECT 1 FROM sys.last_query', { settings, signal });
    update(this, { settings });
  }

  #forget(name) {
    update(this, { settings: withoutSetting(this.settings, name) });
  }

  #cancel() {
    this.running.cancel();
    update(this.running, { error: new Problem('Cancelled.', '57014') });
  }

  async #openFile({ target }) {
    const [file] = target.files;
    if (file.size > MOST_FILE_BYTES) {
      update(this.running, { error: new Problem(`The editor opens files of up to ${bytes(MOST_FILE_BYTES)}.`) });
    } else {
      this.editor.append(await file.text(), { selected: true });
    }
    target.value = '';
  }

  #advise({ sql, settings, report }) {
    this.advice.run(async (signal) => {
      // The user may have gone on to another query while it built.
      const runAgain = () => this.advice.value === steps && this.#run([{ sql }], report);
      const rows = await select(`ADVISE FOR ${sql}`, { settings, signal });
      const steps = new AdviceSteps(rows, { onApplied: runAgain, schema: settings.schema });
      return steps;
    });
  }

  render() {
    return html`<h1 class="unseen">Query</h1>
      <div class="workbench">
        <section class="card editing" aria-label="Editor">${this.editor} ${this.#toolbar()}</section>
        ${this.schema.render()}
      </div>
      ${this.#outcome()}`;
  }

  #toolbar() {
    const indexesOff = turnsIndexesOff(this.settings);
    const toggleIndexes = () =>
      indexesOff ? this.#forget('indexes') : update(this, { settings: { ...this.settings, indexes: 'off' } });
    const others = Object.entries(this.settings).filter(([name]) => name !== 'indexes');
    return html`<footer class="row">
      <button
        class="primary"
        title="Run the selection, or the statement at the cursor"
        @click=${() => this.#run(this.#chosen())}
      >
        ${icon('play')} Run <kbd aria-hidden="true">${RUN_KEY} ↵</kbd>
      </button>
      <button @click=${() => this.#run(statements(this.editor.text))}>Run all</button>
      <button class="quiet" @click=${(event) => event.currentTarget.nextElementSibling.click()}>
        ${icon('file')} Open a file
      </button>
      <input type="file" accept=".sql,.txt" hidden @change=${(event) => this.#openFile(event)} />
      <span class="spacer"></span>
      ${others.map(([name, value]) => html`<span class="chip">${name} = ${value} ${iconButton('close', `Reset ${name}`, () => this.#forget(name))}</span>`)}
      <label class="check"
        ><input type="checkbox" role="switch" .checked=${!indexesOff} @change=${toggleIndexes} /> Use indexes</label
      >
    </footer>`;
  }

  #outcome() {
    const { busy, error, value: outcome } = this.running;
    if (busy) {
      const cancel = html`<button @click=${() => this.#cancel()}>${icon('stop')} Cancel</button>`;
      return html`<div class="card">${waiting(this.progress ? `Running ${this.progress}…` : 'Running…', cancel)}</div>`;
    }
    if (error) return failure(error);
    if (!outcome) return firstSteps();
    const { report, before, ran, view, warning } = outcome;
    const helpable =
      login.admin && report?.answered_by !== 'index' && isQuery(outcome.sql) && !turnsIndexesOff(outcome.settings);
    const action = helpable
      ? html`<button class="primary" ?disabled=${this.advice.busy} @click=${() => this.#advise(outcome)}>
          ${icon('advice')} Make it fast
        </button>`
      : nothing;
    return html`${ran > 1 || !view ? ranNotice(ran) : nothing} ${warning ? caution(warning) : nothing}
    ${answer({ report, before, plan: this.plan.value, action: this.advice.value ? nothing : action })} ${this.#advice()}
    ${view?.render()}`;
  }

  #advice() {
    const { busy, error, value: advice } = this.advice;
    if (busy)
      return html`<div class="card">
        ${waiting('Looking at the data…', html`<button @click=${() => this.advice.cancel()}>Cancel</button>`)}
      </div>`;
    if (!advice) return failure(error);
    const helps = advice.steps.length > 0;
    return html`<section class="card" aria-label="Advice">
      <header>
        <h2>${helps ? 'The smallest change that serves this query' : 'No index would make this query faster'}</h2>
        ${helps ? advice.button() : nothing}
      </header>
      ${advice.render()}
    </section>`;
  }
}

function ranNotice(ran) {
  const next = ran > 1 && login.admin ? html`<a href=${href('advice')}>Get advice on your queries</a>` : nothing;
  return html`<div class="notice good" role="status">
    ${icon('check')}<span>${ran > 1 ? `Ran ${plural(ran, 'statement')}.` : 'Done.'}</span>${next}
  </div>`;
}

function firstSteps() {
  if (!catalog.value) return nothing;
  if (!login.admin && !tables().length) {
    return html`<div class="card">
      ${empty('table', 'No table is open to you yet', 'Ask an admin to grant you QUERY on a table or a schema.')}
    </div>`;
  }
  if (!login.admin || models().length) {
    return html`<div class="card">
      ${empty('query', 'Run a query', 'Its rows and a chart appear here, with the index that answered it.')}
    </div>`;
  }
  const step = (number, done, title, text) =>
    html`<li class="card ${done ? 'done' : ''}">
      <span class="mark">${done ? icon('check') : number}</span>
      <h2>${title}</h2>
      <p class="muted">${text}</p>
    </li>`;
  return html`<ol class="first-steps" aria-label="First steps">
    ${step(1, tables().length, html`<a href=${href('tables')}>Add your files as tables</a>`, 'Parquet, ORC, CSV or JSON. They stay where they are.')}
    ${step(2, false, 'Run your own queries', 'Type them above, or open a file of them. Each is answered from the files.')}
    ${step(3, false, html`<a href=${href('advice')}>Apply the advice</a>`, 'Halite works out what to precompute. The answers stay the same, and come sooner.')}
  </ol>`;
}
