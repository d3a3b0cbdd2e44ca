import { count } from '../core/format.js';
import { html, nothing, update } from '../core/screen.js';
import { iconButton } from './icons.js';

const TEXT_ORDER = new Intl.Collator('en', { numeric: true }).compare;

function compareValues(a, b) {
  return typeof a === 'number' ? a - b : TEXT_ORDER(a, b);
}

/**
 * Rows that can be sorted, shown a page at a time. A column has a `title`, a `value` to sort by, a
 * `cell` to show or both, and optionally a `style` and its own way to `compare` values.
 */
export class Table {
  sortedBy = null;
  descending = false;
  page = 0;

  constructor(label, pageSize = 50) {
    this.label = label;
    this.pageSize = pageSize;
  }

  render(columns, rows, rowStyle = () => '') {
    const pages = Math.ceil(rows.length / this.pageSize);
    const page = Math.max(0, Math.min(this.page, pages - 1));
    const first = page * this.pageSize;
    const shown = this.#sort(columns, rows).slice(first, first + this.pageSize);
    const cell = (column, row) => html`<td class=${column.style ?? ''}>${(column.cell ?? column.value)(row)}</td>`;
    return html`<div class="table" role="region" tabindex="0" aria-label=${this.label}>
        <table>
          <thead>
            <tr>
              ${columns.map((column, i) => this.#header(column, i))}
            </tr>
          </thead>
          <tbody>
            ${shown.map(
              (row) =>
                html`<tr class=${rowStyle(row)}>
                  ${columns.map((column) => cell(column, row))}
                </tr>`,
            )}
          </tbody>
        </table>
      </div>
      ${
        pages > 1
          ? html`<div class="pager">
              <span>${count(first + 1)}–${count(first + shown.length)} of ${count(rows.length)}</span>
              ${iconButton('left', 'Previous page', () => update(this, { page: page - 1 }), page === 0)}
              ${iconButton('right', 'Next page', () => update(this, { page: page + 1 }), page === pages - 1)}
            </div>`
          : nothing
      }`;
  }

  #header({ title, value, style = '' }, index) {
    if (!value) return html`<th scope="col" class=${style}>${title ?? html`<span class="unseen">Actions</span>`}</th>`;
    const sorted = this.sortedBy === index;
    const order = sorted ? (this.descending ? 'descending' : 'ascending') : nothing;
    const sort = () =>
      update(this, { sortedBy: index, descending: sorted ? !this.descending : style.includes('number'), page: 0 });
    return html`<th scope="col" class=${style} aria-sort=${order}><button @click=${sort}>${title}</button></th>`;
  }

  /** NULL comes last either way, as in SQL. */
  #sort(columns, rows) {
    if (!columns[this.sortedBy]?.value) return rows;
    const { value, compare = compareValues } = columns[this.sortedBy];
    return rows.toSorted((left, right) => {
      const [a, b] = [value(left), value(right)];
      return a === null || b === null ? (a === null) - (b === null) : compare(a, b) * (this.descending ? -1 : 1);
    });
  }
}

/** A column that shows one key of each row, through a function of format.js if it is given one. */
export function column(title, key, format = (value) => value, style = '') {
  return { title, style, value: (row) => row[key], cell: (row) => format(row[key]) };
}

export function numberColumn(title, key, format = count) {
  return column(title, key, format, 'number');
}
