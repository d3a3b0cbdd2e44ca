// A model's layouts as a lattice and as a table, which share a filter and a selection.
import { bytes, count, plural, sum } from '../core/format.js';
import { bind, html, nothing, update } from '../core/screen.js';
import { iconButton } from '../widgets/icons.js';
import { chips, empty, meter, options } from '../widgets/parts.js';
import { numberColumn, Table } from '../widgets/table.js';
import { MOST_NODES, shapeOf } from './lattice-shape.js';
import { dimensionsText, lattice, showsAllEdges } from './lattice.js';

const WIDTH = 860;
const MOST_USED = 5;

export class Layouts {
  selectedId = null;
  /** Only layouts with all of these dimensions are shown. */
  required = [];
  onlyUsed = false;
  #table = new Table('Layouts', 25);
  #latest = { inputs: [] };

  /** Placing hundreds of nodes is too slow to repeat at each redraw. */
  #filtered(all) {
    const undrawn =
      this.#latest.shown?.some(({ id }) => id === this.selectedId) &&
      !this.#latest.shape.nodes.some(({ layout }) => layout.id === this.selectedId);
    const inputs = [all, this.required, this.onlyUsed];
    if (undrawn || inputs.some((input, i) => input !== this.#latest.inputs[i])) {
      const shown = all.filter(
        (layout) =>
          this.required.every((name) => layout.dimensions.includes(name)) && (!this.onlyUsed || layout.hits > 0),
      );
      const dimensions = [...new Set(shown.flatMap((layout) => layout.dimensions))].filter(
        (name) => !this.required.includes(name),
      );
      this.#latest = { inputs, shown, dimensions: dimensions.sort(), shape: shapeOf(shown, WIDTH, this.selectedId) };
    }
    return this.#latest;
  }

  #select = (selectedId) => update(this, { selectedId });

  lattice(all) {
    const { shown, dimensions, shape } = this.#filtered(all);
    const selected = shown.find(({ id }) => id === this.selectedId);
    const require = ({ target }) => {
      update(this, { required: [...this.required, target.value] });
      target.selectedIndex = 0;
    };
    const release = (name) => update(this, { required: this.required.filter((each) => each !== name) });
    return html`<section class="card" aria-label="Lattice">
      <header>
        <h2>Lattice</h2>
        ${this.required.map((name) => html`<span class="chip">${name} ${iconButton('close', `Stop requiring ${name}`, () => release(name))}</span>`)}
        <select aria-label="Only layouts with a dimension" @change=${require}>
          ${options([['', 'With a dimension…'], ...dimensions], '')}
        </select>
        <label class="check"
          ><input type="checkbox" role="switch" .checked=${this.onlyUsed} @change=${bind(this, 'onlyUsed')} /> Only
          used</label
        >
      </header>
      ${
        shown.length
          ? html`<div class="with-details">
              <div>
                ${lattice(shape, this.selectedId, this.#select)}
                <p class="legend">
                  <span class="key used"></span> Read by queries, stronger for more <span class="key"></span> Never read
                  <span
                    >Area shows size.
                    ${showsAllEdges(shape) ? 'Lines lead down to what a layout rolls up to.' : 'Choose a layout to see its lines.'}</span
                  >
                  ${shown.length > MOST_NODES ? html`<strong>The ${MOST_NODES} most used and largest of ${count(shown.length)}: choose a dimension to see others.</strong>` : nothing}
                </p>
              </div>
              <aside class="stack" aria-label="Details">${selected ? details(selected) : this.#summary(shown)}</aside>
            </div>`
          : empty('model', 'No layout matches', 'Remove a dimension, or show the unused layouts too.')
      }
    </section>`;
  }

  #summary(shown) {
    if (shown[0].hits === null)
      return html`<p class="muted">
        Choose a layout to see what it holds. Sizes are hidden, since a row filter applies to you.
      </p>`;
    const used = shown.filter(({ hits }) => hits > 0).sort((a, b) => b.hits - a.hits);
    const entry = (layout) =>
      html`<button class="entry" @click=${() => this.#select(layout.id)}>
        <span>${dimensionsText(layout)}</span
        ><small>${meter(layout.hits / used[0].hits)} ${plural(layout.hits, 'read')}</small>
      </button>`;
    return html`<h3>${count(used.length)} of ${plural(shown.length, 'layout')} in use</h3>
      ${facts([
        ['In use', bytes(sum(used, (layout) => layout.bytes))],
        ['Never read', bytes(sum(shown, (layout) => (layout.hits ? 0 : layout.bytes)))],
      ])}
      ${
        used.length
          ? html`<h3>Most read</h3>
              <div>${used.slice(0, MOST_USED).map(entry)}</div>`
          : html`<p class="muted">Choose a layout to see what it holds.</p>`
      }`;
  }

  table(all) {
    const choose = (id) => {
      this.#select(id);
      document.querySelector('.lattice').focus();
    };
    const columns = [
      {
        title: 'Layout',
        value: ({ id }) => id,
        cell: ({ id }) => html`<button class="link" @click=${() => choose(id)}>${id}</button>`,
      },
      { title: 'Kind', style: 'muted', value: ({ kind }) => kind },
      { title: 'Dimensions', style: 'fill', value: dimensionsText },
      numberColumn('Rows', 'row_count'),
      numberColumn('Size', 'bytes', bytes),
      numberColumn('Reads', 'hits'),
    ];
    const { shown } = this.#filtered(all);
    return html`<section class="card">
      <header><h2>${plural(shown.length, 'layout')}</h2></header>
      ${this.#table.render(columns, shown, ({ id }) => (id === this.selectedId ? 'selected' : ''))}
    </section>`;
  }
}

function facts(pairs) {
  return html`<dl class="facts">
    ${pairs
      .filter(([, value]) => value)
      .map(
        ([name, value]) =>
          html`<dt>${name}</dt>
            <dd>${value}</dd>`,
      )}
  </dl>`;
}

function details(layout) {
  const { id, kind, row_count, hits, dimensions, measures, shard_by, partition_by, bloom, defined_by } = layout;
  const sorted = layout.sort_by === dimensions.join(', ') ? null : layout.sort_by;
  return html`<h3>${kind === 'table' ? 'Table index layout' : 'Layout'} ${id}</h3>
    ${facts([
      ['Rows', count(row_count)],
      ['Size', bytes(layout.bytes)],
      ['Reads', count(hits)],
      ['Defined by', defined_by && (defined_by === 'person' ? 'a person' : 'the advisor')],
      ['Sorted by', sorted],
      ['Sharded by', shard_by],
      ['Partitioned by', partition_by],
      ['Bloom filters', bloom],
    ])}
    <h3>${kind === 'table' ? 'Columns' : 'Dimensions'}</h3>
    ${dimensions.length ? chips(dimensions) : html`<p class="muted">None: the grand total.</p>`}
    ${
      measures.length
        ? html`<h3>Measures</h3>
            ${chips(measures)}`
        : nothing
    }`;
}
