// The latest queries, and how each was answered.
import { href } from '../core/address.js';
import { login, select } from '../core/api.js';
import { clip, count, duration, moment, UNKNOWN } from '../core/format.js';
import { bind, html, nothing, update } from '../core/screen.js';
import { Task } from '../core/task.js';
import { layoutLinks } from '../widgets/answer.js';
import { icon } from '../widgets/icons.js';
import { badge, empty, figure, heading, loaded, sqlText, switcher } from '../widgets/parts.js';
import { column, numberColumn, Table } from '../widgets/table.js';
import { showInEditor } from './query.js';

const FILTERS = {
  All: () => true,
  Index: (query) => query.outcome === 'index',
  Source: (query) => query.outcome.endsWith('source'),
  Failed: (query) => query.outcome === 'failed',
};

function outcomeOf({ sql_state, elapsed_ms, answered_by }) {
  if (sql_state !== null) return sql_state === '57014' ? 'cancelled' : 'failed';
  return elapsed_ms === null ? 'running' : (answered_by ?? 'none');
}

function medianTime(queries) {
  const times = queries.map((query) => query.elapsed_ms).sort((a, b) => a - b);
  return duration(times[times.length >> 1]);
}

export class History {
  search = '';
  filter = 'All';
  #queries = new Task();
  #table = new Table('Queries');

  constructor() {
    this.#load();
  }

  #load() {
    this.#queries.run(async (signal) => {
      const queries = await select('SELECT * FROM sys.query_history ORDER BY query_id DESC', { signal });
      return queries.map((query) => ({ ...query, outcome: outcomeOf(query) }));
    });
  }

  render() {
    const actions = html`<button @click=${() => this.#load()}>${icon('refresh')} Refresh</button>
      ${login.admin ? html`<a class="button primary" href=${href('advice')}>${icon('advice')} Get advice</a>` : nothing}`;
    return html`${heading('History', login.admin ? 'The latest queries of every user and every client.' : 'Your latest queries, from any client.', actions)}
    ${loaded(
      this.#queries,
      () => this.#load(),
      (queries) => this.#show(queries),
    )}`;
  }

  #show(queries) {
    if (!queries.length) {
      return html`<div class="card">
        ${empty('history', 'No queries yet', 'Each one appears here, with how it was answered.', html`<a class="button" href=${href('query')}>Run a query</a>`)}
      </div>`;
    }
    const [indexed, scanned, failed] = [FILTERS.Index, FILTERS.Source, FILTERS.Failed].map((test) =>
      queries.filter(test),
    );
    const answered = indexed.length + scanned.length;
    const search = this.search.toLowerCase();
    const shown = queries.filter(
      (query) =>
        FILTERS[this.filter](query) &&
        `${query.query} ${query.user_name} ${query.layouts}`.toLowerCase().includes(search),
    );
    return html`<div class="card figures">
        ${figure('Answered by an index', answered ? `${count((100 * indexed.length) / answered)}%` : UNKNOWN, `${count(indexed.length)} of ${count(answered)}`)}
        ${figure('Time from an index', medianTime(indexed), 'median')}
        ${figure('Time from the source', medianTime(scanned), 'median')} ${figure('Failed', count(failed.length))}
      </div>
      <section class="card">
        <header>
          <h2>Queries</h2>
          <input
            type="search"
            placeholder="Find text or a user"
            aria-label="Find text or a user"
            .value=${this.search}
            @input=${bind(this, 'search')}
          />
          ${switcher('Answered by', Object.keys(FILTERS), this.filter, (filter) => update(this, { filter }))}
        </header>
        ${shown.length ? this.#table.render(columns(), shown) : empty('history', 'No query matches', 'Clear the search, or choose All.')}
      </section>`;
  }
}

function columns() {
  const text = (sql) =>
    html`<button class="line" title="Open in the editor" @click=${() => showInEditor(sql)}>
      ${sqlText(clip(sql.replace(/\s+/g, ' '), 160))}
    </button>`;
  const outcome = (query) =>
    html`${badge(query.outcome)}
    ${query.outcome === 'failed' ? html`<code>${query.sql_state}</code>` : layoutLinks(query.layouts).slice(0, 2)}`;
  return [
    column('Started', 'started_at', moment, 'muted'),
    ...(login.admin ? [column('User', 'user_name')] : []),
    column('Query', 'query', text, 'fill'),
    { title: 'Answered by', value: (query) => query.outcome, cell: outcome },
    numberColumn('Scanned', 'rows_scanned'),
    numberColumn('Rows', 'row_count'),
    numberColumn('Time', 'elapsed_ms', duration),
  ];
}
