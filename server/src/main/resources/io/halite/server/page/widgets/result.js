import { csv, isNumeric } from '../core/api.js';
import { clip, count, plural } from '../core/format.js';
import { orderOf } from '../core/order.js';
import { html, nothing, update } from '../core/screen.js';
import { isQuery, withoutSetting } from '../core/sql.js';
import { Task } from '../core/task.js';
import { suggest } from './chart-data.js';
import { ResultChart } from './chart.js';
import { ask } from './dialog.js';
import { icon } from './icons.js';
import { caution, failure, switcher, waiting } from './parts.js';
import { Table } from './table.js';

const LONGEST_CELL = 200;
const MOST_COLUMNS_BESIDE_CHART = 4;

function cell(text, name) {
  if (text === null) return html`<span class="null">NULL</span>`;
  if (text.length <= LONGEST_CELL && !text.includes('\n')) return text;
  const showAll = () => ask({ title: name, body: () => html`<pre class="code" tabindex="0">${text}</pre>` });
  return html`<button class="link" title="Show the whole value" @click=${showAll}>
    ${clip(text.replace(/\s+/g, ' '), LONGEST_CELL)}
  </button>`;
}

/** A statement's rows as a grid and a chart, with its plan. */
export class ResultView {
  #table = new Table('Result', 100);
  #download = new Task();

  /** @param plan a task that gives the lines of EXPLAIN, or null */
  constructor(outcome, plan) {
    this.outcome = outcome;
    this.plan = plan;
    const choice = isQuery(outcome.sql) ? suggest(outcome) : null;
    this.chart = choice && new ResultChart(outcome, choice);
    this.tabs = ['Rows', ...(choice ? ['Chart', 'Both'] : []), ...(plan ? ['Plan'] : [])];
    this.tab = choice && outcome.columns.length <= MOST_COLUMNS_BESIDE_CHART ? 'Both' : 'Rows';
  }

  render() {
    const { rows, complete } = this.outcome;
    return html`<section class="card result" aria-label="Result">
      <header>
        <h2>${complete ? plural(rows.length, 'row') : `The first ${count(rows.length)} rows`}</h2>
        ${this.tabs.length > 1 ? switcher('Show', this.tabs, this.tab, (tab) => update(this, { tab })) : nothing}
        ${isQuery(this.outcome.sql) ? this.#downloadButton() : nothing}
      </header>
      ${complete ? nothing : caution('There are more rows. The grid sorts and charts only these; the CSV has them all.')}
      ${failure(this.#download.error)}
      <div class="panes ${this.tab === 'Both' ? 'two' : ''}">
        ${this.tab === 'Rows' || this.tab === 'Both' ? html`<div class="grid">${this.#grid()}</div>` : nothing}
        ${this.tab === 'Chart' || this.tab === 'Both' ? this.chart.render() : nothing}
        ${this.tab === 'Plan' ? this.#plan() : nothing}
      </div>
    </section>`;
  }

  #grid() {
    const { columns, rows } = this.outcome;
    if (columns.length === 1 && ['plan', 'definition'].includes(columns[0].name) && !isQuery(this.outcome.sql)) {
      return html`<pre class="plan" tabindex="0">${rows.join('\n')}</pre>`;
    }
    return this.#table.render(
      columns.map(({ name, type }, i) => ({
        title: html`${name} <small>${clip(type.toLowerCase(), 30)}</small>`,
        value: (row) => row[i],
        cell: (row) => cell(row[i], name),
        compare: orderOf(type),
        ...(isNumeric(type) && { style: 'number' }),
      })),
      rows,
    );
  }

  #plan() {
    if (this.plan.error) return failure(this.plan.error);
    return this.plan.value ? html`<pre class="plan" tabindex="0">${this.plan.value.join('\n')}</pre>` : waiting();
  }

  #downloadButton() {
    if (this.#download.busy)
      return html`<button @click=${() => this.#download.cancel()}>
        <span class="spinner"></span> Cancel the download
      </button>`;
    // A file could not say that it was partial.
    const whole = { ...withoutSetting(this.outcome.settings, 'min_scanned_percent'), min_scanned_percent: 100 };
    const save = async (signal) => {
      const url = URL.createObjectURL(await csv(this.outcome.sql, whole, signal));
      Object.assign(document.createElement('a'), { href: url, download: 'result.csv' }).click();
      URL.revokeObjectURL(url);
    };
    return html`<button title="Run the query again, and save all its rows" @click=${() => this.#download.run(save)}>
      ${icon('download')} CSV
    </button>`;
  }
}
