// ADVISE on the query history or on a file. It keeps its state, so that applying goes on out of sight.
import { href } from '../core/address.js';
import { login, select } from '../core/api.js';
import { bytes, compact, count, plural, short, sum } from '../core/format.js';
import { bind, html, nothing, onSubmit } from '../core/screen.js';
import { literal } from '../core/sql.js';
import { Task } from '../core/task.js';
import { AdviceSteps } from '../widgets/advice-steps.js';
import { icon } from '../widgets/icons.js';
import { empty, failure, field, figure, heading, waiting } from '../widgets/parts.js';
import { showInEditor } from './query.js';

let instance;

export function openAdvice() {
  instance ??= new Advice();
  if (login.admin && !instance.advice.value?.applying.busy) instance.ask();
  return instance;
}

class Advice {
  advice = new Task();
  budget = '';
  file = '';

  ask() {
    const clause = (word, text) => (text.trim() ? ` ${word} ${literal(text.trim())}` : '');
    this.advice.clear();
    const sql = `ADVISE${clause('FROM', this.file)}${clause('BUDGET', this.budget)}`;
    const ask = (signal) => select(sql, { signal });
    this.advice.run(async (signal) => new AdviceSteps(await ask(signal), { askAgain: ask }));
  }

  close() {
    this.advice.cancel();
  }

  render() {
    const title = heading('Advice', 'What to precompute for the queries that people run, best saving per byte first.');
    if (!login.admin)
      return html`${title}
        <div class="card">
          ${empty('advice', 'Advice is for admins', 'It reads everyone’s queries, and changes models.')}
        </div>`;
    return html`${title}
      <form class="card padded row fields" @submit=${onSubmit(() => this.ask())}>
        ${field('Queries', html`<input class="wide" placeholder="The query history, or the path of a .sql file on the server" .value=${this.file} @input=${bind(this, 'file')} />`)}
        ${field('Disk budget', html`<input placeholder="Such as 500MB" .value=${this.budget} @input=${bind(this, 'budget')} />`)}
        <button ?disabled=${this.advice.value?.applying.busy}>${icon('refresh')} Advise</button>
      </form>
      ${this.#outcome()}`;
  }

  #outcome() {
    const { busy, error, value: advice } = this.advice;
    if (busy)
      return html`<div class="card">
        ${waiting('Reading the queries and sampling the data…', html`<button @click=${() => this.advice.cancel()}>Cancel</button>`)}
      </div>`;
    if (!advice) return failure(error);
    if (!advice.steps.length) {
      const text = 'No index would help the queries so far. Run the ones that you care about, and come back.';
      return html`<div class="card">
        ${empty('check', 'Nothing to change', text, html`<a class="button" href=${href('query')}>Run a query</a>`)}
        ${advice.render()}
      </div>`;
    }
    const gains = advice.steps.filter((step) => step.action !== 'build');
    const served = new Set(gains.flatMap((step) => step.queries?.match(/\d+/g) ?? []));
    return html`<div class="card figures">
        ${figure('Queries served', count(served.size))}
        ${figure(
          'Scanning saved',
          `${short(
            Math.min(
              100,
              sum(gains, (step) => step.saved_percent),
            ),
          )}%`,
          `${compact(sum(gains, (step) => step.saved_rows))} rows`,
        )}
        ${figure(advice.bytes < 0 ? 'Disk freed' : 'Disk needed', bytes(Math.abs(advice.bytes)), 'estimated')}
      </div>
      <section class="card" aria-label="Steps">
        <header>
          <h2>${plural(advice.steps.length, 'step')}</h2>
          ${advice.applied || advice.applying.busy ? nothing : html`<button class="quiet" @click=${() => showInEditor(advice.script, { selected: true })}>Edit as SQL</button>`}
          ${advice.applied ? html`<a href=${href('query')}>Run your queries again</a>` : nothing} ${advice.button()}
        </header>
        ${advice.render()}
      </section>`;
  }
}
