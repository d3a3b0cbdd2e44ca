// Says which layouts answered a query, or why none did.
import { href } from '../core/address.js';
import { count, duration } from '../core/format.js';
import { html, nothing } from '../core/screen.js';
import { icon } from './icons.js';
import { figure } from './parts.js';

const VERDICTS = {
  index: { tone: 'good', symbol: 'bolt', title: 'Answered by an index' },
  'index+source': { tone: 'caution', symbol: 'bolt', title: 'Answered by an index and the source files' },
  source: { tone: 'caution', symbol: 'file', title: 'Read from the source files' },
};

/** Links for the `layouts` of the query history, which lists model:id. */
export function layoutLinks(layouts) {
  return Array.from(
    (layouts ?? '').matchAll(/(.+?):(\d+)(?:, |$)/gs),
    ([, model, id]) => html`<a class="chip" href=${href('models', model, 'layouts', id)}>${model} · ${id}</a>`,
  );
}

/** EXPLAIN's lines between its verdict and its operators, without advice, and without titles if there is only one. */
function reasons(lines) {
  const told = lines
    .slice(
      1,
      lines.findIndex((line) => line.startsWith('Plan:')),
    )
    .filter((line) => !/^ *advice: /i.test(line));
  const details = told.filter((line) => line.startsWith(' '));
  return told.length - details.length === 1
    ? details.map((line) => line.slice(2).replace(/^from the source(: |$)/, '')).filter(Boolean)
    : told;
}

/**
 * @param report the query's row of sys.last_query
 * @param before the report of its run before advice was applied, if any
 */
export function answer({ report, before, plan, action }) {
  const verdict = VERDICTS[report?.answered_by];
  if (!verdict) return nothing;
  const was = (key, format) => (before ? `was ${format(before[key])}` : nothing);
  return html`<section class="card answer ${verdict.tone}" aria-label="How the query was answered">
    <span class="emblem">${icon(verdict.symbol)}</span>
    <div class="verdict">
      <div class="row">
        <h2 role="status">${verdict.title}</h2>
        ${layoutLinks(report.layouts)}
      </div>
      <div class="reasons">
        ${reasons(plan ?? []).map((line) => html`<p class=${line.startsWith(' ') ? 'inner' : ''}>${line}</p>`)}
      </div>
    </div>
    ${figure('Time', duration(report.elapsed_ms), was('elapsed_ms', duration))}
    ${figure('Rows scanned', count(report.rows_scanned), was('rows_scanned', count))} ${action}
  </section>`;
}
