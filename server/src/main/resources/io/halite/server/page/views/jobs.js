// Builds and merges, followed while any is unfinished.
import { href } from '../core/address.js';
import { run, select } from '../core/api.js';
import { bytes, count, duration, instant, moment, UNKNOWN } from '../core/format.js';
import { isUnfinished, POLL_MILLISECONDS } from '../core/jobs.js';
import { html, nothing } from '../core/screen.js';
import { Task } from '../core/task.js';
import { ask } from '../widgets/dialog.js';
import { icon } from '../widgets/icons.js';
import { badge, empty, failure, heading, jobProgress, loaded } from '../widgets/parts.js';
import { column, numberColumn, Table } from '../widgets/table.js';

const elapsed = ({ started_at, ended_at }) => (started_at && ended_at ? instant(ended_at) - instant(started_at) : null);

function scope({ range_start, range_end, limited_to }) {
  const day = (time) => time.replace(' 00:00:00', '');
  return [range_start && `from ${day(range_start)}`, range_end && `to ${day(range_end)}`, limited_to]
    .filter(Boolean)
    .join(' ');
}

export class Jobs {
  #jobs = new Task();
  #steering = new Task();
  #table = new Table('Jobs');
  #details = null;
  #timer;
  #closed = false;

  constructor() {
    this.#load();
  }

  close() {
    this.#closed = true;
  }

  async #load() {
    clearTimeout(this.#timer);
    if (this.#closed) return;
    const fresh = await this.#jobs.run(async (signal) => {
      const [jobs, steps] = await Promise.all([
        select('SELECT * FROM sys.jobs ORDER BY job_id DESC', { signal }),
        select('SELECT * FROM sys.job_steps WHERE job_id = ? ORDER BY step_number', {
          parameters: [this.#details ?? 0],
          signal,
        }),
      ]);
      return { jobs, steps };
    });
    if (fresh && this.#jobs.value.jobs.some(isUnfinished))
      this.#timer = setTimeout(() => this.#load(), 2 * POLL_MILLISECONDS);
  }

  async #steer(statement) {
    await this.#steering.run(() => run(statement));
    this.#load();
  }

  async #showSteps(id) {
    this.#details = id;
    await this.#load();
    const table = new Table('Steps');
    const columns = [
      column('Step', 'step'),
      column('State', 'state', badge),
      {
        title: 'Done',
        style: 'number',
        cell: ({ done, total }) => (total ? `${count(done)} of ${count(total)}` : UNKNOWN),
      },
      numberColumn('Rows', 'row_count'),
      numberColumn('Size', 'bytes', bytes),
    ];
    const body = () => {
      const { jobs, steps } = this.#jobs.value;
      const job = jobs.find(({ job_id }) => job_id === id);
      return html`${failure(job?.error && { message: job.error, sqlstate: job.sql_state })}
      ${steps.length ? table.render(columns, steps) : html`<p class="muted">It has no steps to show.</p>`}`;
    };
    ask({ title: `Job ${id}`, body });
  }

  render() {
    const refresh = html`<button @click=${() => this.#load()}>${icon('refresh')} Refresh</button>`;
    return html`${heading('Jobs', 'Builds and merges run in the background. Queries stay right meanwhile.', refresh)}
    ${failure(this.#steering.error)}
    ${loaded(
      this.#jobs,
      () => this.#load(),
      ({ jobs }) => html`<section class="card">${this.#list(jobs)}</section>`,
    )}`;
  }

  #list(jobs) {
    if (!jobs.length)
      return empty(
        'job',
        'No jobs yet',
        'Build a model, or apply some advice.',
        html`<a class="button" href=${href('models')}>See the models</a>`,
      );
    const button = (label, statement) =>
      html`<button ?disabled=${this.#steering.busy} @click=${() => this.#steer(statement)}>${label}</button>`;
    const actions = (job) =>
      html`${isUnfinished(job) ? button('Cancel', `CANCEL JOB ${job.job_id}`) : nothing}
        ${['failed', 'cancelled'].includes(job.state) ? button('Retry', `RETRY JOB ${job.job_id} ASYNC`) : nothing}
        <button class="quiet" @click=${() => this.#showSteps(job.job_id)}>Steps</button>`;
    const progress = (job) =>
      job.state === 'running'
        ? jobProgress(job)
        : html`<span class="muted">${job.state === 'failed' ? (job.error ?? job.sql_state) : scope(job)}</span>`;
    const columns = [
      column('Job', 'job_id', undefined, 'muted'),
      column('Model', 'model', (model) => html`<a href=${href('models', model)}>${model}</a>`),
      column('Kind', 'kind'),
      column('State', 'state', badge),
      { title: 'Details', style: 'fill', cell: progress },
      column('Queued', 'created_at', moment, 'muted'),
      { title: 'Took', style: 'number', value: elapsed, cell: (job) => duration(elapsed(job)) },
      numberColumn('Rows', 'row_count'),
      numberColumn('Size', 'bytes', bytes),
      { style: 'actions', cell: actions },
    ];
    return this.#table.render(columns, jobs);
  }
}
