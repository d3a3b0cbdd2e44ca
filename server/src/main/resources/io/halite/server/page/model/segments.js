// A model's segments with their freshness, and what can be done to one.
import { select } from '../core/api.js';
import { mayEver } from '../core/catalog.js';
import { bytes, count, instant, plural } from '../core/format.js';
import { bind, html, nothing, update } from '../core/screen.js';
import { literal, quote } from '../core/sql.js';
import { Task } from '../core/task.js';
import { ask } from '../widgets/dialog.js';
import { badge, caution, empty, loaded, options, sqlText } from '../widgets/parts.js';
import { column, numberColumn, Table } from '../widgets/table.js';
import { MOST_LANES, STATES, timeline } from './timeline.js';

const ZOOM_CONTEXT = 3;
const MEANINGS = {
  fresh: 'It holds all of its range.',
  partial: 'A file or a layout is not in it yet. Queries read that part from the source until the next build.',
  stale: 'Something that it was built from has changed. Queries read that part from the source until the next build.',
  damaged: 'One of its files is missing or altered. A build repairs it, unless it is frozen.',
  frozen: 'It no longer follows its source files.',
};

const day = (time) => time.replace(' 00:00:00', '');
const keyOf = (segment) => JSON.stringify([segment.segment, segment.then_by]);

/** A whole year, month or day goes by its own name. */
function nameOf({ segment, range_start: from, range_end: to }) {
  if (!from || !to) return to ? `before ${day(to)}` : segment;
  const [start, end] = [day(from), day(to)];
  const lastDay = new Date(instant(to) - 1).toJSON() ?? '';
  const suffix = ['-01-01', '-01', ''].find(
    (each) =>
      start.endsWith(each) && end.endsWith(each) && lastDay.startsWith(start.slice(0, start.length - each.length)),
  );
  return suffix === undefined ? `${start} to ${end}` : start.slice(0, start.length - suffix.length);
}

function rangeSql({ range_start: from, range_end: to }, partitioned) {
  const bounds = (from ? ` FROM ${literal(day(from))}` : '') + (to ? ` TO ${literal(day(to))}` : '');
  return bounds || (partitioned ? ' UNDATED' : '');
}

export class Segments {
  /** In milliseconds, or null for all time. */
  zoom = null;
  state = null;
  lane = '';
  selectedKey = null;
  #segments = new Task();
  #table = new Table('Segments', 25);

  /** @param work runs a statement, and loads the model again */
  constructor(model, work) {
    this.model = model;
    this.work = work;
    this.load();
  }

  load() {
    this.#segments.run(async (signal) => {
      const rows = await select(
        'SELECT * FROM sys.segments WHERE LOWER(model) = LOWER(?) ORDER BY range_start, range_end, then_by',
        { parameters: [this.model], signal },
      );
      return rows.map((row) => ({
        ...row,
        name: nameOf(row),
        start: row.range_start ? instant(row.range_start) : NaN,
        end: row.range_end ? instant(row.range_end) : NaN,
      }));
    });
  }

  render(partitionColumn) {
    return loaded(
      this.#segments,
      () => this.load(),
      (all) => this.#show(all, partitionColumn),
    );
  }

  #show(all, partitionColumn) {
    if (!all.length)
      return html`<div class="card">
        ${empty('history', 'No segments to show', 'They appear once the model is built. A row filter on its tables hides them.')}
      </div>`;
    const inView = all.filter(
      ({ start, end, then_by }) =>
        (!this.zoom || (end > this.zoom.start && start < this.zoom.end)) && (!this.lane || then_by === this.lane),
    );
    const dated = inView.filter(({ start, end }) => end > start);
    const selected = all.find((segment) => keyOf(segment) === this.selectedKey);
    const lanes = [...new Set(all.map((segment) => segment.then_by))].filter((lane) => lane !== null).sort();
    const partitioned = all.some((segment) => segment.range_end) || Boolean(partitionColumn);
    const listed = inView.filter(({ state }) => !this.state || state === this.state);
    const mergeable = mayEver('build') && !this.lane && dated.length > Math.max(1, lanes.length);
    return html`<section class="card" aria-label="Timeline">
        <header>
          <h2>${partitionColumn ? `By ${partitionColumn}` : 'Timeline'}</h2>
          ${
            lanes.length
              ? html`<select aria-label="Second partition level" @change=${bind(this, 'lane')}>
                  ${options([['', 'Every value'], ...lanes], this.lane)}
                </select>`
              : nothing
          }
          ${this.zoom ? html`<button @click=${() => update(this, { zoom: null })}>Show all time</button>` : nothing}
          ${mergeable ? html`<button class="quiet" @click=${() => this.#merge(dated)}>Merge these</button>` : nothing}
        </header>
        ${lanes.length > MOST_LANES && !this.lane ? caution(`${MOST_LANES} of ${count(lanes.length)} values are drawn. Choose one to see another.`) : nothing}
        ${
          dated.length
            ? timeline(dated, selected, (members) => this.#choose(members))
            : html`<p class="padded muted">
                ${partitioned ? 'No segment here has a date.' : 'The model has no partition column, so one segment holds it all.'}
              </p>`
        }
        ${selected ? this.#details(selected, partitioned) : nothing}
      </section>
      <section class="card">
        <header>
          <h2>${plural(listed.length, 'segment')}</h2>
          ${this.#states(inView)}
        </header>
        ${this.#table.render(this.#columns(lanes.length > 0), listed, (segment) => (segment === selected ? 'selected' : ''))}
      </section>`;
  }

  #choose(members) {
    if (members.length === 1) return update(this, { selectedKey: keyOf(members[0]) });
    const { start } = members[0];
    const { end } = members.at(-1);
    const shown = this.zoom ? this.zoom.end - this.zoom.start : Infinity;
    const around = Math.min(ZOOM_CONTEXT * (end - start), shown / 8);
    update(this, { zoom: { start: start - around, end: end + around } });
  }

  /** Both the legend and a filter of the table. */
  #states(segments) {
    const byState = Map.groupBy(segments, ({ state }) => state);
    const toggle = (state) =>
      html`<button
        class="quiet"
        aria-pressed=${state === this.state}
        title=${MEANINGS[state]}
        @click=${() => update(this, { state: state === this.state ? null : state })}
      >
        <span class="key ${state}"></span> ${count(byState.get(state)?.length ?? 0)} ${state}
      </button>`;
    return STATES.filter((state) => byState.has(state) || state === this.state).map(toggle);
  }

  #columns(twoLevels) {
    const name = (segment) =>
      html`<button class="link" @click=${() => this.#choose([segment])}>${segment.name}</button>`;
    return [
      { title: 'Segment', value: (segment) => segment.segment, cell: name },
      ...(twoLevels ? [column('Value', 'then_by')] : []),
      column('State', 'state', badge, 'fill'),
      numberColumn('Runs', 'runs'),
      numberColumn('Index rows', 'row_count'),
      numberColumn('Size', 'bytes', bytes),
    ];
  }

  #details(segment, partitioned) {
    const target = quote(this.model) + rangeSql(segment, partitioned);
    const scope = segment.then_by === null ? '' : ' This takes every value in the period.';
    const action = (verb, text, statement, danger) =>
      html`<button @click=${() => this.#confirm(verb, text + scope, statement, danger)}>${verb}</button>`;
    const builds =
      segment.state === 'fresh'
        ? action('Rebuild', 'It is built again from its source files.', `BUILD MODEL ${target} FORCE`)
        : action('Build', 'What is missing or stale in it is built.', `BUILD MODEL ${target}`);
    const changes = segment.frozen
      ? action(
          'Thaw',
          'It follows its source files again. If they are gone, its rows leave every answer.',
          `THAW SEGMENTS OF ${target}`,
          true,
        )
      : html`${action('Freeze', 'It keeps its rows, whatever then happens to its source files.', `FREEZE SEGMENTS OF ${target}`)}
        ${action('Drop', 'Queries read its range from the source until the next build.', `DROP SEGMENTS OF ${target}`, true)}`;
    return html`<footer class="row" aria-label="The chosen segment">
      <strong>${segment.name} ${segment.then_by}</strong> ${badge(segment.state)}
      <span class="muted spacer">${MEANINGS[segment.state]}</span>
      ${mayEver('build') && !segment.frozen ? builds : nothing} ${mayEver('admin') ? changes : nothing}
    </footer>`;
  }

  #merge(dated) {
    const range = {
      range_start: dated[0].range_start,
      range_end: dated.reduce((last, each) => (each.end > last.end ? each : last)).range_end,
    };
    const text = 'Queries then open fewer files, but a changed source file rebuilds the whole range.';
    this.#confirm('Merge', text, `MERGE SEGMENTS OF ${quote(this.model)}${rangeSql(range)}`);
  }

  #confirm(verb, text, statement, danger = false) {
    const body = () =>
      html`<p>${text}</p>
        <div class="code">${sqlText(statement)}</div>`;
    ask({ title: `${verb} segments?`, body, confirm: verb, danger, action: () => void this.work(statement) });
  }
}
