import { Problem, run } from '../core/api.js';
import { refreshCatalog } from '../core/catalog.js';
import { bytes, clip, compact, plural, short, sum } from '../core/format.js';
import { runJob } from '../core/jobs.js';
import { html, nothing, update } from '../core/screen.js';
import { Task } from '../core/task.js';
import { ask } from './dialog.js';
import { icon } from './icons.js';
import { failure, jobProgress, meter, sqlText } from './parts.js';

const LONGEST_STATEMENT = 600;
const isDrop = (step) => step.action.startsWith('drop');

/** The rows of ADVISE. Applying them runs exactly the statements that are shown, in order. */
export class AdviceSteps {
  applying = new Task();
  done = 0;
  job = null;

  /**
   * @param askAgain gives the rows as they are now, and is needed if they may hold a drop
   * @param schema that of the tables which the statements name without one
   */
  constructor(rows, { onApplied = () => {}, askAgain, schema }) {
    this.steps = rows.filter((row) => row.statement !== null && row.action !== 'review');
    this.reviews = rows.filter((row) => row.action === 'review');
    this.skipped = rows.filter((row) => row.statement === null);
    this.onApplied = onApplied;
    this.askAgain = askAgain;
    this.settings = schema ? { schema } : {};
  }

  get applied() {
    return this.steps.length > 0 && this.done === this.steps.length;
  }

  get script() {
    return this.steps.map((step) => `${step.statement};`).join('\n');
  }

  get bytes() {
    return sum(
      this.steps.filter((step) => step.action !== 'build'),
      (step) => step.estimated_bytes,
    );
  }

  /** After a failure, it goes on from the step that failed. */
  async #apply() {
    update(this.applying, { error: null });
    const finished = await this.applying.run(async (signal) => {
      await this.#checkDrops(signal);
      for (const { statement } of this.steps.slice(this.done)) {
        await (statement.startsWith('BUILD MODEL')
          ? runJob(statement, (job) => update(this, { job }), signal)
          : run(statement, { settings: this.settings }));
        update(this, { done: this.done + 1, job: null });
      }
    });
    update(this, { job: null });
    refreshCatalog();
    if (finished) this.onApplied();
  }

  /** Since the advice was shown, a person may have made an index their own, or added one to a model. */
  async #checkDrops(signal) {
    const drops = this.steps.slice(this.done).filter(isDrop);
    const advised = drops.length ? (await this.askAgain(signal)).map((row) => row.statement) : [];
    const outdated = drops.find((step) => !advised.includes(step.statement));
    if (outdated) throw new Problem(`${outdated.statement} is no longer advised. Ask for advice again.`, '40001');
  }

  #confirmDrops() {
    const drops = this.steps.slice(this.done).filter(isDrop);
    if (!drops.length) return this.#apply();
    ask({
      title: 'Apply the advice?',
      body: () =>
        html`<p>It drops what is unused or over the budget. Answers stay the same.</p>
          <div class="code">${sqlText(drops.map((step) => step.statement).join(';\n'))}</div>`,
      confirm: 'Drop and apply',
      danger: true,
      action: () => void this.#apply(),
    });
  }

  button() {
    if (this.applied) return html`<span class="badge good" role="status">${icon('check')} Applied</span>`;
    if (this.job) {
      const cancel = () => new Task().run(() => run(`CANCEL JOB ${this.job.job_id}`));
      return html`${jobProgress(this.job)} <button @click=${cancel}>Cancel the build</button>`;
    }
    return html`<button class="primary" ?disabled=${this.applying.busy} @click=${() => this.#confirmDrops()}>
      ${icon('bolt')} ${this.done ? 'Apply the rest' : 'Apply and build'}
    </button>`;
  }

  render() {
    return html`${failure(this.applying.error)}
      <ol class="steps">
        ${this.steps.map((step, i) => this.#step(step, i))}
      </ol>
      ${
        this.reviews.length
          ? html`<details class="aside">
              <summary>
                ${plural(this.reviews.length, 'change is', 'changes are')} left to you, since a person defined what
                would go
              </summary>
              ${this.reviews.map(
                (row) =>
                  html`<p>${row.reason}</p>
                    <div class="code">${sqlText(row.statement)}</div>`,
              )}
            </details>`
          : nothing
      }
      ${
        this.skipped.length
          ? html`<details class="aside">
              <summary>
                ${plural(
                  sum(this.skipped, (row) => row.query_count ?? 1),
                  'query gets',
                  'queries get',
                )}
                no advice
              </summary>
              ${this.skipped.map(
                (row) =>
                  html`<p>${row.reason}</p>
                    <div class="code">${sqlText(clip(row.example ?? '', LONGEST_STATEMENT))}</div>`,
              )}
            </details>`
          : nothing
      }`;
  }

  #step(step, index) {
    const working = index === this.done && this.applying.busy;
    const mark = index < this.done ? icon('check') : working ? html`<span class="spinner"></span>` : index + 1;
    return html`<li class="${index < this.done ? 'done' : ''} ${isDrop(step) ? 'drop' : ''}">
      <span class="mark">${mark}</span>
      <div class="what">
        <div class="row"><strong>${step.action}</strong><span class="muted">${step.reason}</span></div>
        <div class="code" tabindex="0">${sqlText(step.statement)}</div>
        ${
          step.example
            ? html`<details>
                <summary>Serves ${plural(step.query_count, 'query', 'queries')}</summary>
                <div class="code">${sqlText(step.example)}</div>
              </details>`
            : nothing
        }
      </div>
      <dl>
        ${
          step.estimated_bytes
            ? html`<dt>${step.estimated_bytes < 0 ? 'Frees' : 'Size'}</dt>
                <dd>${bytes(Math.abs(step.estimated_bytes))}</dd>`
            : nothing
        }
        ${
          step.saved_rows > 0
            ? html`<dt>Saves</dt>
                <dd>${compact(step.saved_rows)} rows</dd>
                <dt>Share</dt>
                <dd>${meter(step.saved_percent / 100)} ${short(step.saved_percent)}%</dd>`
            : nothing
        }
      </dl>
    </li>`;
  }
}
