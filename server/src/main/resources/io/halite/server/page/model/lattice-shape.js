// Places layouts in levels by their number of dimensions, each under those that can be rolled up to it.
import { sum } from '../core/format.js';
import { splitList } from '../core/sql.js';

export const MOST_NODES = 600;
const LABEL_WIDTH = 52;
const LEAST_PITCH = 20;
const MOST_PITCH = 96;

/** From a row of sys.layouts or of EXPLAIN BUILD MODEL. */
export function describeLayout(row) {
  return {
    ...row,
    id: row.layout_id,
    hits: row.hits ?? null,
    dimensions: splitList(row.dimensions),
    measures: splitList(row.measures),
  };
}

const holds = (outer, inner) => (outer.bits & inner.bits) === inner.bits;
export const covers = (outer, inner) => outer.level > inner.level && holds(outer, inner);

function link(layouts) {
  const bitOf = new Map();
  const bits = (keys) =>
    keys.reduce((all, key) => all | (bitOf.get(key) ?? bitOf.set(key, 1n << BigInt(bitOf.size)).get(key)), 0n);
  const nodes = layouts.map((layout) => ({
    layout,
    level: layout.dimensions.length,
    bits: bits([
      layout.kind,
      ...layout.dimensions.map((name) => `by ${name}`),
      ...layout.measures.map((name) => `of ${name}`),
    ]),
    parents: [],
    children: [],
  }));
  nodes.sort((a, b) => a.level - b.level);
  for (const node of nodes) {
    // The narrowest come first, so one that covers a known parent is a more distant ancestor.
    for (const other of nodes) {
      if (covers(other, node) && !node.parents.some((parent) => covers(other, parent))) {
        node.parents.push(other);
        other.children.push(node);
      }
    }
  }
  return nodes;
}

function spread(level, width) {
  const room = width - LABEL_WIDTH - 12;
  const lines = Math.ceil(level.length / Math.floor(room / LEAST_PITCH));
  const perLine = Math.ceil(level.length / lines);
  const pitch = Math.min(MOST_PITCH, room / perLine);
  level.forEach((node, i) =>
    Object.assign(node, {
      x: LABEL_WIDTH + room / 2 + ((i % perLine) - (perLine - 1) / 2) * pitch,
      line: Math.floor(i / perLine),
      pitch,
    }),
  );
}

/** Moving each node towards its neighbours, down the levels and up again, untangles most edges. */
function untangle(levels, width) {
  levels.forEach((level) => spread(level, width));
  for (const side of ['parents', 'children', 'parents']) {
    for (const level of side === 'parents' ? levels : levels.toReversed()) {
      const pull = new Map(
        level.map((node) => [node, node[side].length ? sum(node[side], ({ x }) => x) / node[side].length : node.x]),
      );
      spread(
        level.sort((a, b) => pull.get(a) - pull.get(b)),
        width,
      );
    }
  }
}

/** Of more than MOST_NODES layouts, it keeps the most used and then the largest. */
export function shapeOf(layouts, width, keptId) {
  const rank = (a, b) => (b.id === keptId) - (a.id === keptId) || b.hits - a.hits || b.bytes - a.bytes;
  const nodes = link(layouts.length > MOST_NODES ? layouts.toSorted(rank).slice(0, MOST_NODES) : layouts);
  const levels = [...Map.groupBy(nodes, (node) => node.level).values()].reverse();
  untangle(levels, width);
  const step = levels.length > 8 ? 46 : 58;
  let y = 34;
  for (const level of levels) {
    level.forEach((node) => (node.y = y + node.line * LEAST_PITCH));
    y = level.at(-1).y + step;
  }
  const largest = Math.max(1, ...nodes.map(({ layout }) => layout.bytes));
  const mostHits = Math.max(1, ...nodes.map(({ layout }) => layout.hits));
  const widest = Math.min(18, ...nodes.map(({ pitch }) => pitch / 2 - 1));
  for (const node of nodes) {
    node.radius = 4 + (widest - 4) * Math.sqrt(node.layout.bytes / largest);
    node.heat = Math.log1p(node.layout.hits) / Math.log1p(mostHits);
  }
  const edges = nodes.flatMap((node) => node.parents.map((parent) => [parent, node]));
  return { nodes, levels, edges, width, height: y - step + 30 };
}
