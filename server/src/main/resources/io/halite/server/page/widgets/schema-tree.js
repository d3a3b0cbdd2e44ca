import { catalog, refreshCatalog, tables } from '../core/catalog.js';
import { count } from '../core/format.js';
import { bind, html, nothing, redraw } from '../core/screen.js';
import { quoteIfNeeded } from '../core/sql.js';
import { icon } from './icons.js';
import { loaded } from './parts.js';

const MOST_TABLES = 200;

/** The tables and their columns beside the editor. A click on a column writes its name. */
export class SchemaTree {
  search = '';
  #open = new Set();

  constructor(insert) {
    this.insert = insert;
  }

  render() {
    return html`<section class="card schema" aria-label="Tables and columns">
      <input
        type="search"
        placeholder="Find a table or column"
        aria-label="Find a table or column"
        .value=${this.search}
        @input=${bind(this, 'search')}
      />
      <div class="names">${loaded(catalog, refreshCatalog, () => this.#list())}</div>
    </section>`;
  }

  #list() {
    const matches = (name) => name.toLowerCase().includes(this.search.toLowerCase());
    const found = tables().filter((table) => matches(table.label) || table.columns.some(({ name }) => matches(name)));
    if (!found.length) return html`<p class="muted">${this.search ? 'Nothing has that name.' : 'No tables yet.'}</p>`;
    const branch = (table) => {
      const byColumn = !matches(table.label);
      const open = byColumn || this.#open.has(table.sql);
      const toggle = () => {
        if (!this.#open.delete(table.sql)) this.#open.add(table.sql);
        redraw();
      };
      const leaf = ({ name, type }) =>
        html`<button class="leaf" @click=${() => this.insert(quoteIfNeeded(name))}>
          <span>${name}</span><small>${type}</small>
        </button>`;
      return html`<button aria-expanded=${open} @click=${toggle}>
          ${icon('right')}<span>${table.label}</span><small>${table.columns.length}</small>
        </button>
        ${open ? table.columns.filter(({ name }) => !byColumn || matches(name)).map(leaf) : nothing}`;
    };
    return html`${found.slice(0, MOST_TABLES).map(branch)}
    ${found.length > MOST_TABLES ? html`<p class="muted">Search to find the other ${count(found.length - MOST_TABLES)}.</p>` : nothing}`;
  }
}
