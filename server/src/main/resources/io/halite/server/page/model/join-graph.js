// Draws the fact table in the middle, with its lookups to either side and theirs further out.
import { clip, sum } from '../core/format.js';
import { html, svg } from '../core/screen.js';
import { names } from '../core/sql.js';
import { members, readBy } from './star.js';

const WIDTH = 200;
const ACROSS = 190;
const BETWEEN = 14;
const HEAD = 32;
const LINE = 18;
const MOST_LINES = 6;

function tree(definition, layouts) {
  const nodes = members(definition).map((each) => ({ ...each, lines: [], children: [] }));
  const computed = new Map(Object.entries(definition.computed_columns ?? {}));
  for (const dimension of new Set(layouts.flatMap((layout) => layout.dimensions))) {
    const [owner = nodes[0]] = readBy(computed.get(dimension) ?? dimension, nodes);
    owner.lines.push({ text: dimension, style: 'dimension' });
  }
  nodes[0].lines.push(
    ...Object.keys(definition.measures ?? {}).map((name) => ({ text: `Σ ${name}`, style: 'measure' })),
  );
  nodes.forEach((node, i) => {
    const hidden = node.lines.length - MOST_LINES;
    if (hidden > 1) node.lines.splice(MOST_LINES, hidden, { text: `and ${hidden} more`, style: 'more' });
    node.height = HEAD + (node.lines.length ? node.lines.length * LINE + 12 : 0);
    if (i === 0) return;
    const read = readBy(node.join.on, [node, ...nodes.slice(0, i)].reverse());
    node.parent = nodes.slice(0, i).findLast((earlier) => read.includes(earlier)) ?? nodes[0];
    node.parent.children.push(node);
  });
  return nodes;
}

const span = (siblings) => sum(siblings, (node) => Math.max(node.height + BETWEEN, span(node.children)));

function place(siblings, x, middle, side) {
  let top = middle - span(siblings) / 2;
  for (const node of siblings) {
    Object.assign(node, { x, y: top + span([node]) / 2, side });
    top += span([node]);
    place(node.children, x + side * (WIDTH + ACROSS), node.y, side);
  }
}

function edge({ x, y, side, parent, join }) {
  const [from, to] = [parent.x + (side * WIDTH) / 2, x - (side * WIDTH) / 2];
  const bend = from + (to - from) * 0.2;
  const keys = names(join.on).filter(({ qualifies }) => !qualifies);
  const label = keys.length === 2 && /^[^<>!(]*=[^<>(]*$/.test(join.on) ? `${keys[0].name} = ${keys[1].name}` : join.on;
  return svg`<g class="join ${join.type}">
    <title>${join.type} join on ${join.on}</title>
    <path d="M${from} ${parent.y}C${bend} ${parent.y} ${from} ${y} ${bend} ${y}H${to}"></path>
    <circle cx=${to - side * 3} cy=${y} r="3"></circle>
    <text x=${to - side * 12} y=${y - 7} text-anchor=${side > 0 ? 'end' : 'start'}>${clip(label, 26)}</text>
    <text x=${to - side * 10} y=${y + 15} text-anchor=${side > 0 ? 'end' : 'start'}>${join.type === 'left' ? 'left join' : ''}</text>
  </g>`;
}

function box({ x, y, height, label, alias, lines, join }) {
  const title = label === alias || label.endsWith(`.${alias}`) ? label : `${label} as ${alias}`;
  return svg`<g class="entity ${join ? '' : 'fact'}" transform="translate(${x - WIDTH / 2} ${y - height / 2})">
    <title>${title}</title>
    <rect width=${WIDTH} height=${height} rx="8"></rect>
    <text class="name" x="12" y="21">${clip(title, 23)}</text>
    ${lines.length ? svg`<path d="M0 ${HEAD}H${WIDTH}"></path>` : ''}
    ${lines.map(({ text, style }, i) => svg`<text class=${style} x="12" y=${HEAD + 19 + i * LINE}>${clip(text, 25)}</text>`)}
  </g>`;
}

export function joinGraph(definition, layouts) {
  const nodes = tree(definition, layouts);
  const [fact, ...lookups] = nodes;
  Object.assign(fact, { x: 0, y: 0 });
  const [right, left] = [[], []];
  fact.children.forEach((child) => (span(left) < span(right) ? left : right).push(child));
  place(right, WIDTH + ACROSS, 0, 1);
  place(left, -WIDTH - ACROSS, 0, -1);
  const xs = nodes.map(({ x }) => x);
  const width = Math.max(...xs) - Math.min(...xs) + WIDTH + 2 * BETWEEN;
  const height = Math.max(span(left), span(right), fact.height + BETWEEN) + BETWEEN;
  const told = [
    `Fact table ${fact.label}`,
    ...lookups.map(({ label, join }) => `${join.type} join to ${label} on ${join.on}`),
  ].join('; ');
  return html`<div class="drawing" tabindex="0">
    <svg
      class="join-graph"
      role="img"
      aria-label=${told}
      viewBox="${Math.min(...xs) - WIDTH / 2 - BETWEEN} ${-height / 2} ${width} ${height}"
      .style=${`max-width: ${width}px; min-width: ${0.75 * width}px`}
    >
      ${lookups.map(edge)} ${nodes.map(box)}
    </svg>
  </div>`;
}
