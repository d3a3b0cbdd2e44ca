import { href } from '../core/address.js';
import { get, Problem, run } from '../core/api.js';
import { refreshCatalog, tables } from '../core/catalog.js';
import { plural } from '../core/format.js';
import { bind, html, nothing, update } from '../core/screen.js';
import { literal, quote } from '../core/sql.js';
import { Task } from '../core/task.js';
import { icon, iconButton } from '../widgets/icons.js';
import { badge, caution, empty, failure, loaded } from '../widgets/parts.js';
import { Table } from '../widgets/table.js';

const isTable = (entry) => tables().some(({ location }) => location === entry.path);

function suggestName({ name, folder }) {
  const stem = folder ? name : name.replace(/\.\w+(\.gz|\.zst)?$/i, '');
  return (
    stem
      .replace(/[^\p{L}\p{N}]+/gu, '_')
      .replace(/^_|_$/g, '')
      .toLowerCase() || 'data'
  );
}

/** Walks the folders under the server's roots, and makes tables of the chosen files and folders. */
export class FilePicker {
  /** The folders from a root down to the one that is shown. */
  trail = [];
  added = 0;
  #listing = new Task();
  #adding = new Task();
  #table = new Table('Files');

  constructor() {
    this.#open([]);
  }

  #open(trail) {
    update(this, { trail, added: 0 });
    this.#listing.clear();
    this.#listing.run(async (signal) => {
      const listing = await get(
        trail.length ? `files?${new URLSearchParams({ folder: trail.at(-1) })}` : 'files',
        signal,
      );
      if (!trail.length && listing.roots.length === 1) this.#open(listing.roots);
      const found = trail.length
        ? listing.entries
        : listing.roots.map((path) => ({ name: path, path, folder: true, format: null }));
      // A lone .json file is as often a model or some settings as it is data.
      const entries = found.map((entry) => ({
        ...entry,
        table: suggestName(entry),
        chosen: entry.format !== null && !/\.json$/i.test(entry.name),
      }));
      return { ...listing, entries };
    });
  }

  /** One that fails does not keep the others out. */
  #add(entries) {
    this.#adding.run(async () => {
      for (const entry of entries) {
        try {
          await run(
            `CREATE EXTERNAL TABLE ${quote(entry.table)} STORED AS ${entry.format} LOCATION ${literal(entry.path)}`,
          );
          update(entry, { chosen: false, error: null });
          this.added++;
        } catch (error) {
          if (!(error instanceof Problem)) throw error;
          update(entry, { error });
        }
      }
      await refreshCatalog();
    });
  }

  render() {
    return html`<section class="card" aria-label="Add tables">
      ${loaded(
        this.#listing,
        () => this.#open([]),
        (listing) => this.#show(listing),
      )}
    </section>`;
  }

  #show({ roots, entries, complete }) {
    if (!roots.length) {
      return empty(
        'folder',
        'The server may read no folder',
        html`Start it again with the folder that has your files: <code>halite serve DATABASE --root FOLDER</code>`,
      );
    }
    const chosen = entries.filter((entry) => entry.chosen && !isTable(entry));
    const atTop = this.trail.length <= (roots.length === 1 ? 1 : 0);
    return html`<header>
        ${iconButton('left', 'Up one folder', () => this.#open(this.trail.slice(0, -1)), atTop)}
        <h2>${this.trail.at(-1) ?? 'The server’s roots'}</h2>
        <button class="primary" ?disabled=${!chosen.length || this.#adding.busy} @click=${() => this.#add(chosen)}>
          ${this.#adding.busy ? 'Reading the files…' : chosen.length ? `Add ${plural(chosen.length, 'table')}` : 'Add tables'}
        </button>
      </header>
      ${
        this.added && !this.#adding.busy
          ? html`<div class="notice good" role="status">
              ${icon('check')}<span>Added ${plural(this.added, 'table')}.</span
              ><a href=${href('query')}>Run your queries</a>
            </div>`
          : nothing
      }
      ${complete ? nothing : caution('This folder has more entries than are listed. Add it as one table, or use CREATE EXTERNAL TABLE.')}
      ${entries.length ? this.#table.render(this.#columns(), entries) : empty('folder', 'No data here', 'This folder has no Parquet, ORC, CSV or JSON file.')}`;
  }

  #columns() {
    const open = (entry) => entry.format !== null && !isTable(entry);
    const tick = (entry) =>
      html`<input
        type="checkbox"
        aria-label="Add ${entry.name}"
        .checked=${entry.chosen}
        @change=${bind(entry, 'chosen')}
      />`;
    const name = (entry) =>
      entry.folder
        ? html`<button class="link" @click=${() => this.#open([...this.trail, entry.path])}>
            ${icon('folder')} ${entry.name}
          </button>`
        : html`${icon('file')} ${entry.name}`;
    const naming = (entry) =>
      html`<input
          aria-label="Table name for ${entry.name}"
          .value=${entry.table}
          @input=${bind(entry, 'table')}
        />${failure(entry.error)}`;
    return [
      { title: 'Add', cell: (entry) => (open(entry) ? tick(entry) : nothing) },
      { title: 'File or folder', value: (entry) => entry.name, cell: name },
      { title: 'Format', cell: (entry) => (entry.format ? badge(entry.format.toLowerCase()) : nothing) },
      {
        title: 'Table name',
        style: 'fill',
        cell: (entry) =>
          open(entry) ? naming(entry) : isTable(entry) ? html`<span class="muted">Added</span>` : nothing,
      },
    ];
  }
}
