// Draws the page from its state. Templates put values into text nodes and properties, never markup.
import { render } from '../lib/lit-html.js';

export { html, nothing, svg } from '../lib/lit-html.js';

let page;
let queued = false;

export function mount(template) {
  page = template;
  redraw();
}

export function redraw() {
  if (queued) return;
  queued = true;
  queueMicrotask(() => {
    queued = false;
    render(page(), document.body);
  });
}

export function update(state, changes) {
  Object.assign(state, changes);
  redraw();
}

/** A listener that keeps `state[key]` equal to a field's value. */
export function bind(state, key) {
  return ({ target }) => update(state, { [key]: target.type === 'checkbox' ? target.checked : target.value });
}

/** A listener for a form that the page handles itself. It passes the named fields' values. */
export function onSubmit(action) {
  return (event) => {
    event.preventDefault();
    action(Object.fromEntries(new FormData(event.target)));
  };
}
