// One model: its joins and layouts, its segments, and its editor. With no name, a new model.
import { go, href } from '../core/address.js';
import { Problem, run, select } from '../core/api.js';
import { mayEver, refreshCatalog } from '../core/catalog.js';
import { bytes, count, plural } from '../core/format.js';
import { runJob } from '../core/jobs.js';
import { html, nothing, update } from '../core/screen.js';
import { quote } from '../core/sql.js';
import { Task } from '../core/task.js';
import { confirmStatement, toast } from '../widgets/dialog.js';
import { icon } from '../widgets/icons.js';
import { empty, failure, heading, jobProgress, loaded } from '../widgets/parts.js';
import { joinGraph } from './join-graph.js';
import { describeLayout } from './lattice-shape.js';
import { Layouts } from './layouts.js';
import { ModelEditor } from './model-editor.js';
import { Segments } from './segments.js';

/** One may build or query a model without the right to see its definition. */
async function definitionOf(name, signal) {
  try {
    return (await select(`SHOW CREATE MODEL ${quote(name)}`, { signal }))[0].definition;
  } catch (error) {
    if (error.sqlstate === '42501') return null;
    throw error;
  }
}

export class ModelPage {
  job = null;
  #model = new Task();
  #working = new Task();
  #layouts = new Layouts();
  #segments;

  constructor(parts) {
    [this.name] = parts;
    this.follow(parts);
    if (this.name) this.#load();
  }

  follow([name, tab = 'layouts', layoutId]) {
    if (name !== this.name) return false;
    this.tab = tab;
    if (layoutId) this.#layouts.selectedId = Number(layoutId);
    if (tab === 'segments') this.#segments ??= new Segments(this.name, (statement) => this.#work(statement));
    return true;
  }

  close() {
    this.#working.cancel();
  }

  #load() {
    this.#segments?.load();
    return this.#model.run(async (signal) => {
      const [model] = await select('SELECT * FROM sys.models WHERE LOWER(model) = LOWER(?)', {
        parameters: [this.name],
        signal,
      });
      if (!model) throw new Problem(`There is no model ${quote(this.name)}, or it is not open to you.`);
      const [layouts, text] = await Promise.all([
        select('SELECT * FROM sys.layouts WHERE model = ? ORDER BY layout_id', { parameters: [model.model], signal }),
        definitionOf(model.model, signal),
      ]);
      return { model, layouts: layouts.map(describeLayout), text, definition: text && JSON.parse(text) };
    });
  }

  /** Runs a statement on the model, as a job if it can be one. */
  async #work(statement) {
    const asJob = /^(BUILD|MERGE)/.test(statement);
    const done = await this.#working.run((signal) =>
      asJob ? runJob(statement, (job) => update(this, { job }), signal) : run(statement),
    );
    update(this, { job: null });
    if (done) toast(asJob ? 'The job is done.' : 'Done.');
    this.#load();
  }

  #drop() {
    confirmStatement({
      title: `Drop ${this.name}?`,
      text: 'Its indexes are deleted. Queries give the same answers from the source files, more slowly.',
      statement: `DROP MODEL ${quote(this.name)}`,
      confirm: 'Drop',
      danger: true,
      done: () => go('models'),
    });
  }

  async #saved(name) {
    toast('Saved. Build the model to fill its new layouts.');
    refreshCatalog();
    go('models', name);
    if (name === this.name) await this.#load();
  }

  #editor(stored) {
    return ModelEditor.of(stored).render((name) => this.#saved(name));
  }

  render() {
    if (this.name)
      return loaded(
        this.#model,
        () => this.#load(),
        (value) => this.#show(value),
      );
    return html`${heading('New model', 'The estimate follows each change. Nothing is stored until you save.')}
    ${this.#editor(null)}`;
  }

  #show(value) {
    const { model, definition } = value;
    const facts = [
      plural(model.layouts, 'layout'),
      `over ${plural(model.dimensions, 'dimension')} and ${plural(model.measures, 'measure')}`,
      model.segments === null
        ? ''
        : model.segments
          ? `· ${bytes(model.bytes)} in ${plural(model.segments, 'segment')}`
          : '· not built yet',
    ];
    const tabs = [
      ['layouts', 'Joins and layouts'],
      ['segments', 'Segments'],
      ...(definition && mayEver('admin') ? [['edit', 'Edit']] : []),
    ];
    return html`${heading(model.model, facts.join(' '), this.#actions())} ${failure(this.#working.error)}
      <nav class="tabs" aria-label="Parts of the model">
        ${tabs.map(([tab, title]) => html`<a href=${href('models', this.name, tab)} aria-current=${tab === this.tab ? 'page' : nothing}>${title}</a>`)}
      </nav>
      ${this.#part(value)}`;
  }

  #actions() {
    if (this.job) {
      return html`${jobProgress(this.job)}
        <button @click=${() => new Task().run(() => run(`CANCEL JOB ${this.job.job_id}`))}>
          Cancel job ${count(this.job.job_id)}
        </button>`;
    }
    const build = html`<button
      class="primary"
      title="Build whatever is missing or stale"
      ?disabled=${this.#working.busy}
      @click=${() => this.#work(`BUILD MODEL ${quote(this.name)}`)}
    >
      ${icon('bolt')} Build
    </button>`;
    return html`${mayEver('admin') ? html`<button class="quiet" @click=${() => this.#drop()}>Drop</button>` : nothing}
    ${mayEver('build') ? build : nothing}`;
  }

  #part({ model, layouts, text, definition }) {
    if (this.tab === 'segments') return this.#segments.render(model.partition_column);
    if (this.tab === 'edit' && definition) return this.#editor({ name: model.model, text, layouts: model.layouts });
    if (!layouts.length)
      return html`<div class="card">
        ${empty('model', 'No layout to show', 'Layouts name columns, so they show only to those who may query them all.')}
      </div>`;
    const joins = html`<section class="card">
      <header>
        <h2>Joins</h2>
        <span class="muted">Each table with the dimensions that it gives</span>
      </header>
      ${definition ? joinGraph(definition, layouts) : nothing}
    </section>`;
    return html`${this.#layouts.lattice(layouts)} ${definition ? joins : nothing} ${this.#layouts.table(layouts)}`;
  }
}
