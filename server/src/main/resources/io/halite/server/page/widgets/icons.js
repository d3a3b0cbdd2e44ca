import { html } from '../core/screen.js';

const PATHS = {
  query: 'M4 6l6 6-6 6M13 18h7',
  advice: 'M11 3l2 6 6 2-6 2-2 6-2-6-6-2 6-2zM19 17v4M17 19h4',
  model: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  table: 'M4 5h16v14H4zM4 10h16M10 10v9',
  job: 'M3 12h4l3-7 4 14 3-7h4',
  history: 'M12 3a9 9 0 100 18 9 9 0 000-18zM12 7v5l3 2',
  user: 'M12 4a4 4 0 100 8 4 4 0 000-8zM4 20c1-6 15-6 16 0',
  play: 'M7 5l12 7-12 7z',
  stop: 'M6 6h12v12H6z',
  bolt: 'M13 3L5 14h6l-1 7 8-11h-6z',
  file: 'M6 3h8l4 4v14H6zM14 3v4h4',
  folder: 'M3 6h6l2 2h10v11H3z',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  plus: 'M12 5v14M5 12h14',
  close: 'M6 6l12 12M18 6L6 18',
  check: 'M5 13l4 4L19 7',
  warning: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  refresh: 'M20 12a8 8 0 11-3-6.2M18 2v5h-5',
  theme: 'M20 14A8 8 0 1110 4a6.5 6.5 0 0010 10z',
  exit: 'M10 4H5v16h5M15 8l4 4-4 4M9 12h10',
  left: 'M14 6l-6 6 6 6',
  right: 'M10 6l6 6-6 6',
};

export function icon(name) {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${PATHS[name]}></path></svg>`;
}

/** A button with no text but its name for screen readers. */
export function iconButton(name, label, action, disabled = false) {
  return html`<button
    type="button"
    class="quiet square"
    title=${label}
    aria-label=${label}
    ?disabled=${disabled}
    @click=${action}
  >
    ${icon(name)}
  </button>`;
}
