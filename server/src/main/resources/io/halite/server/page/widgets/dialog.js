// A question in front of the page, and a short message at its foot.
import { html, nothing, onSubmit, update } from '../core/screen.js';
import { run } from '../core/api.js';
import { Task } from '../core/task.js';
import { failure, sqlText } from './parts.js';

const TOAST_MILLISECONDS = 5000;
const state = { question: null, toast: '' };
const answering = new Task();
let toastTimer;

/**
 * Stays open with the error if `action` fails.
 *
 * @param body gives the template of the fields, whose values `action` gets by name
 */
export function ask({ title, body, confirm, danger = false, action }) {
  answering.clear();
  update(state, { question: { title, body, confirm, danger, action } });
  queueMicrotask(() => element().showModal());
}

/** Shows a statement before it runs. */
export function confirmStatement({ text, statement, done, ...question }) {
  ask({
    ...question,
    body: () =>
      html`<p>${text}</p>
        <div class="code">${sqlText(statement)}</div>`,
    action: async () => {
      await run(statement);
      done();
    },
  });
}

export function toast(text) {
  update(state, { toast: text });
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => update(state, { toast: '' }), TOAST_MILLISECONDS);
}

const element = () => document.querySelector('dialog');

function close() {
  element()?.close();
  update(state, { question: null });
}

function form({ title, body, confirm, danger, action }) {
  const submit = onSubmit(async (values) => (await answering.run(() => action(values))) && close());
  return html`<form class="stack" @submit=${submit}>
    <h2 id="question">${title}</h2>
    ${body()} ${failure(answering.error)}
    <div class="row end">
      <button type="button" @click=${close}>${action ? 'Cancel' : 'Close'}</button>
      ${action ? html`<button class=${danger ? 'danger' : 'primary'} ?disabled=${answering.busy}>${confirm}</button>` : nothing}
    </div>
  </form>`;
}

export function overlays() {
  return html`<dialog aria-labelledby="question" @cancel=${close}>
      ${state.question ? form(state.question) : nothing}
    </dialog>
    <div class="toast ${state.toast ? 'shown' : ''}" role="status">${state.toast}</div>`;
}
