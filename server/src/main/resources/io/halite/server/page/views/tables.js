// The tables and views, and for an admin the way to add more.
import { login } from '../core/api.js';
import { catalog, refreshCatalog } from '../core/catalog.js';
import { bind, html, nothing, update } from '../core/screen.js';
import { quote } from '../core/sql.js';
import { confirmStatement } from '../widgets/dialog.js';
import { icon } from '../widgets/icons.js';
import { badge, empty, heading, loaded } from '../widgets/parts.js';
import { column, Table } from '../widgets/table.js';
import { FilePicker } from './file-picker.js';
import { showInEditor } from './query.js';

export class Tables {
  search = '';
  picker = null;
  #table = new Table('Tables');

  render() {
    const needsTables = catalog.value?.tables.length === 0;
    if (login.admin && needsTables) this.picker ??= new FilePicker();
    const add = html`<button class="primary" @click=${() => update(this, { picker: new FilePicker() })}>
      ${icon('plus')} Add tables
    </button>`;
    return html`${heading('Tables', 'Halite reads your files where they are, and sees every change to them.', login.admin && !this.picker ? add : nothing)}
    ${this.picker?.render()}
    ${needsTables && login.admin ? nothing : loaded(catalog, refreshCatalog, ({ tables }) => this.#list(tables))}`;
  }

  #list(tables) {
    if (!tables.length)
      return html`<div class="card">
        ${empty('table', 'No table is open to you yet', 'Ask an admin to grant you QUERY on a table or a schema.')}
      </div>`;
    const actions = (table) =>
      html`<button class="quiet" @click=${() => showInEditor(`SELECT * FROM ${table.sql} LIMIT 100;`)}>Query</button>
        ${login.admin ? html`<button class="quiet" @click=${() => drop(table)}>Drop</button>` : nothing}`;
    const columns = [
      column('Name', 'label', (label) => html`<strong>${label}</strong>`),
      {
        title: 'Kind',
        value: (table) => table.format ?? 'view',
        cell: (table) => badge(table.format?.toLowerCase() ?? 'view'),
      },
      { title: 'Columns', style: 'number', value: (table) => table.columns.length },
      ...(login.admin ? [column('Location', 'location', undefined, 'fill muted')] : []),
      { style: 'actions', cell: actions },
    ];
    return html`<section class="card">
      <header>
        <h2>Tables and views</h2>
        <input
          type="search"
          placeholder="Find a table"
          aria-label="Find a table"
          .value=${this.search}
          @input=${bind(this, 'search')}
        />
      </header>
      ${this.#table.render(
        columns,
        tables.filter(({ label }) => label.toLowerCase().includes(this.search.toLowerCase())),
      )}
    </section>`;
  }
}

function drop({ schema, name, label, format }) {
  confirmStatement({
    title: `Drop ${label}?`,
    text: 'Its definition and its grants are removed. Source files are left as they are.',
    statement: `DROP ${format ? 'TABLE' : 'VIEW'} ${quote(schema)}.${quote(name)}`,
    confirm: 'Drop',
    danger: true,
    done: refreshCatalog,
  });
}
