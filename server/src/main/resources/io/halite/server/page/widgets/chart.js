import { isNumeric } from '../core/api.js';
import { clip, compact } from '../core/format.js';
import { html, redraw } from '../core/screen.js';
import { NONE, series } from './chart-data.js';
import { options } from './parts.js';

const COLOURS = [
  '#6d63e8',
  '#14a58b',
  '#f2728c',
  '#eda73b',
  '#3d9be9',
  '#a96bd8',
  '#83b547',
  '#e2703a',
  '#4cc0d4',
  '#8b8fa3',
];
const GRID = '#8b8fa326';
const LABELS = '#80859a';

/** A canvas draws labels as text, whatever they hold. */
class ChartCanvas extends HTMLElement {
  #chart;
  #data;

  set data(data) {
    if (data === this.#data) return;
    this.#data = data;
    if (this.isConnected) this.connectedCallback();
  }

  connectedCallback() {
    this.#chart?.destroy();
    if (!this.#data) return;
    const canvas = Object.assign(document.createElement('canvas'), {
      role: 'img',
      ariaLabel: `Chart of ${this.#data.description}`,
    });
    this.replaceChildren(canvas);
    Chart.defaults.font.family = getComputedStyle(this).fontFamily;
    Chart.defaults.color = LABELS;
    this.#chart = new Chart(canvas, configure(this.#data));
  }

  disconnectedCallback() {
    this.#chart?.destroy();
    this.#chart = null;
  }
}

customElements.define('chart-canvas', ChartCanvas);

function configure({ kind, labels, datasets }) {
  const stacked = kind === 'Stacked';
  const look =
    kind === 'Lines'
      ? { borderWidth: 2, pointRadius: labels.length > 40 ? 0 : 2.5, spanGaps: true }
      : { borderRadius: stacked ? 0 : 3, maxBarThickness: 56 };
  return {
    type: kind === 'Lines' ? 'line' : 'bar',
    data: {
      labels,
      datasets: datasets.map((each, i) => ({ ...each, ...look, borderColor: COLOURS[i], backgroundColor: COLOURS[i] })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: 'index', intersect: false },
      scales: {
        x: {
          stacked,
          grid: { display: false },
          border: { color: GRID },
          ticks: { autoSkipPadding: 12, callback: (i) => clip(labels[i], 20) },
        },
        y: {
          stacked,
          beginAtZero: kind !== 'Lines',
          grid: { color: GRID },
          border: { display: false },
          ticks: { maxTicksLimit: 7, callback: tick },
        },
      },
      plugins: {
        legend: {
          display: datasets.length > 1,
          position: 'bottom',
          labels: { usePointStyle: true, boxWidth: 7, boxHeight: 7 },
        },
        tooltip: {
          callbacks: { label: ({ dataset, dataIndex }) => `${dataset.label}: ${dataset.exact[dataIndex] ?? 'NULL'}` },
        },
      },
    },
  };
}

/** Short, unless neighbouring ticks would then read alike. */
function tick(value, _, ticks) {
  const distinct = new Set(ticks.map((each) => compact(each.value))).size === ticks.length;
  return distinct ? compact(value) : value.toLocaleString('en', { maximumSignificantDigits: 12 });
}

/** A chart of one result, with the means to choose its columns. */
export class ResultChart {
  constructor(result, choice) {
    this.result = result;
    this.choose(choice);
  }

  choose(changes) {
    this.choice = { ...this.choice, ...changes };
    this.data = series(this.result, this.choice);
    redraw();
  }

  render() {
    const all = this.result.columns.map(({ name }, i) => [i, name]);
    const picker = (word, label, key, choices, read = Number) =>
      html`<label
        >${word}
        <select aria-label=${label} @change=${(event) => this.choose({ [key]: read(event.target.value) })}>
          ${options(choices, this.choice[key])}
        </select>
      </label>`;
    return html`<div class="chart">
      <div class="row pickers">
        ${picker('Chart', 'Kind of chart', 'kind', ['Bars', 'Stacked', 'Lines'], String)}
        ${picker(
          'of',
          'Column to measure',
          'y',
          all.filter(([i]) => isNumeric(this.result.columns[i].type)),
        )}
        ${picker('by', 'Column along the axis', 'x', all)}
        ${picker('and', 'Column to split by', 'split', [[NONE, 'nothing'], ...all])}
      </div>
      <chart-canvas .data=${this.data}></chart-canvas>
      <small class="muted">${this.data.notes.join(' ')}</small>
    </div>`;
  }
}
