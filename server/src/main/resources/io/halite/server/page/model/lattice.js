// Draws a lattice. A circle's area is its layout's size, and its colour is its use.
import { bytes, plural } from '../core/format.js';
import { html, nothing, svg } from '../core/screen.js';
import { covers } from './lattice-shape.js';

/** More would be a grey wall. */
const MOST_EDGES = 300;

export const showsAllEdges = (shape) => shape.edges.length <= MOST_EDGES;
export const dimensionsText = (layout) => layout.dimensions.join(', ') || 'the grand total';

function curve([parent, child]) {
  const middle = (parent.y + child.y) / 2;
  return `M${parent.x} ${parent.y}C${parent.x} ${middle} ${child.x} ${middle} ${child.x} ${child.y}`;
}

function neighbour({ levels }, node, key) {
  const row = levels.findIndex((level) => level.includes(node));
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (along) return levels[row][levels[row].indexOf(node) + along];
  const level = levels[row + { ArrowUp: -1, ArrowDown: 1 }[key]];
  return level?.toSorted((a, b) => Math.abs(a.x - node.x) - Math.abs(b.x - node.x))[0];
}

function mark(node, selected, related, select) {
  const { layout, x, y, radius, heat } = node;
  const told = `Layout ${layout.id}: ${dimensionsText(layout)}. ${bytes(layout.bytes)}${layout.hits === null ? '' : `, ${plural(layout.hits, 'read')}`}`;
  const styles = [
    layout.hits > 0 && 'used',
    layout.note && 'noted',
    node === selected && 'selected',
    !related && 'faded',
  ];
  const shape = (style, grown, opacity = nothing) =>
    svg`<rect class=${style} x=${x - grown} y=${y - grown} width=${2 * grown} height=${2 * grown} rx=${layout.kind === 'table' ? 2 : grown} fill-opacity=${opacity}></rect>`;
  return svg`<g id="layout-${layout.id}" class="node ${styles.filter(Boolean).join(' ')}" role="option" aria-selected=${node === selected}
      aria-label=${told} @click=${() => select(node === selected ? null : layout.id)}>
    <title>${told}</title>
    ${shape('reach', Math.max(10, radius + 4))} ${shape('body', radius)} ${layout.hits > 0 ? shape('heat', radius, 0.3 + 0.7 * heat) : nothing}
  </g>`;
}

export function lattice(shape, selectedId, select) {
  const { nodes, levels, edges, width, height } = shape;
  const selected = nodes.find((node) => node.layout.id === selectedId);
  const related = (node) => !selected || node === selected || covers(node, selected) || covers(selected, node);
  const lineage = selected ? edges.filter((ends) => ends.every(related)) : [];
  const family = lineage.length <= MOST_EDGES / 3 ? lineage : lineage.filter((ends) => ends.includes(selected));
  const move = (event) => {
    if (!event.key.startsWith('Arrow')) return;
    event.preventDefault();
    select((selected ? (neighbour(shape, selected, event.key) ?? selected) : levels[0][0]).layout.id);
  };
  return html`<div class="drawing">
    <svg
      class="lattice"
      viewBox="0 0 ${width} ${height}"
      .style=${`min-width: ${0.7 * width}px`}
      role="listbox"
      tabindex="0"
      aria-label="Layouts by their number of dimensions. The arrow keys move between them."
      aria-activedescendant=${selected ? `layout-${selectedId}` : nothing}
      @keydown=${move}
    >
      <g aria-hidden="true">
        ${levels.map(([{ y, level }]) => svg`<text x="44" y=${y + 4} text-anchor="end">${level} dim</text>`)}
        <path class="edges" d=${showsAllEdges(shape) ? edges.map(curve).join('') : ''}></path>
        <path class="edges family" d=${family.map(curve).join('')}></path>
      </g>
      ${nodes.map((node) => mark(node, selected, related(node), select))}
    </svg>
  </div>`;
}
