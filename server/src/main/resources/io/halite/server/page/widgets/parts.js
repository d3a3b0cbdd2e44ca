// Small pieces that many views share.
import { html, nothing } from '../core/screen.js';
import { isKeyword, tokens } from '../core/sql.js';
import { icon } from './icons.js';

const TONES = {
  good: ['index', 'fresh', 'succeeded'],
  caution: ['source', 'index+source', 'partial', 'stale'],
  bad: ['failed', 'damaged'],
  busy: ['running'],
  cold: ['frozen'],
};

export function badge(word) {
  const tone = Object.keys(TONES).find((each) => TONES[each].includes(word));
  return html`<span class="badge ${tone ?? ''}">${word}</span>`;
}

export function heading(title, subtitle, actions = nothing) {
  return html`<header class="heading">
    <div>
      <h1>${title}</h1>
      <p class="muted">${subtitle}</p>
    </div>
    <div class="row">${actions}</div>
  </header>`;
}

export function figure(label, value, detail = nothing) {
  return html`<div class="figure"><span>${label}</span><strong>${value}</strong><small>${detail}</small></div>`;
}

export function failure(error, action = nothing) {
  if (!error) return nothing;
  return html`<div class="notice bad" role="alert">
    ${icon('warning')}<span>${error.message}</span>
    ${error.sqlstate ? html`<code title="SQLSTATE">${error.sqlstate}</code>` : nothing} ${action}
  </div>`;
}

export function caution(text) {
  return html`<div class="notice caution" role="status">${icon('warning')}<span>${text}</span></div>`;
}

export function empty(iconName, title, text, action = nothing) {
  return html`<div class="empty">
    ${icon(iconName)}
    <h2>${title}</h2>
    <p class="muted">${text}</p>
    ${action}
  </div>`;
}

export function waiting(text = 'Loading…', action = nothing) {
  return html`<div class="waiting" role="status"><span class="spinner"></span>${text} ${action}</div>`;
}

/** What a task has loaded. While it loads again, the old value stays in view. */
export function loaded(task, retry, show) {
  if (task.error) return failure(task.error, html`<button @click=${() => retry()}>Try again</button>`);
  return task.value === undefined ? waiting() : show(task.value);
}

/** @param choices values, or pairs of a value and its label */
export function options(choices, chosen) {
  return choices
    .map((choice) => (Array.isArray(choice) ? choice : [choice, choice]))
    .map(([value, label]) => html`<option value=${value} .selected=${value === chosen}>${label}</option>`);
}

export function field(label, control) {
  return html`<label class="field"><span>${label}</span>${control}</label>`;
}

/** Buttons of which one is pressed. */
export function switcher(label, choices, chosen, choose) {
  return html`<div class="switcher" role="group" aria-label=${label}>
    ${choices.map((each) => html`<button type="button" aria-pressed=${each === chosen} @click=${() => choose(each)}>${each}</button>`)}
  </div>`;
}

export function chips(texts) {
  return html`<span class="chips">${texts.map((text) => html`<span class="chip">${text}</span>`)}</span>`;
}

export function meter(fraction) {
  return html`<span class="meter" aria-hidden="true"
    ><span .style=${`width: ${100 * Math.min(1, fraction || 0)}%`}></span
  ></span>`;
}

export function sqlText(sql) {
  const styleOf = ({ kind, text }) => (kind === 'word' && isKeyword(text) ? 'keyword' : kind);
  const styled = ['keyword', 'string', 'number', 'comment'];
  const parts = tokens(sql).map((token) =>
    styled.includes(styleOf(token)) ? html`<span class="cm-${styleOf(token)}">${token.text}</span>` : token.text,
  );
  return html`<code class="sql">${parts}</code>`;
}

export function jobProgress(job) {
  return html`<span class="row progress">
    <progress aria-label="Progress of job ${job.job_id}" value=${job.progress ?? nothing}></progress>
    <span class="muted"
      >${job.step ?? job.state}${job.progress ? `, ${Math.floor(100 * job.progress)}%` : nothing}</span
    >
  </span>`;
}
