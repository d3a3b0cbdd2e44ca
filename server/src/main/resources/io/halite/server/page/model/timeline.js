// Draws segments along time, with a lane for each value of a second partition level.
import { bytes, clip, plural, sum } from '../core/format.js';
import { html, nothing, svg } from '../core/screen.js';

export const MOST_LANES = 16;
/** The worst comes first, and gives its colour to a bar of several segments. */
export const STATES = ['damaged', 'stale', 'partial', 'fresh', 'frozen'];

const WIDTH = 1100;
const NARROWEST_BAR = 7;
const MOST_TICKS = 12;
const DAY = 86_400_000;

/** Neighbours that are too narrow to see or to click share a bar. */
function bars(segments, xOf) {
  const found = [];
  for (const segment of segments) {
    const [left, right] = [xOf(segment.start), xOf(segment.end)];
    const last = found.at(-1);
    if (last && right - left < NARROWEST_BAR && left < last.left + NARROWEST_BAR) {
      last.segments.push(segment);
      last.right = right;
    } else {
      found.push({ left, right, segments: [segment] });
    }
  }
  return found.map((bar) => ({ ...bar, size: sum(bar.segments, (segment) => segment.bytes) / bar.segments.length }));
}

function ticks(start, end) {
  const first = new Date(start);
  const [year, month] = [first.getUTCFullYear(), first.getUTCMonth()];
  const days = (end - start) / DAY / MOST_TICKS;
  const utc = (...parts) => new Date(0).setUTCFullYear(...parts);
  const every = (steps, length) => steps.find((step) => step * length >= days);
  const [dayStep, monthStep, yearStep] = [
    every([1, 2, 7], 1),
    every([1, 2, 3, 6], 30),
    every([1, 2, 5, 10, 25, 100, 1000], 365) ?? 1000,
  ];
  const [at, characters] = dayStep
    ? [(i) => start + i * dayStep * DAY, 10]
    : monthStep
      ? [(i) => utc(year, month - (month % monthStep) + i * monthStep, 1), 7]
      : [(i) => utc(year - (year % yearStep) + i * yearStep, 0, 1), 4];
  return Array.from({ length: MOST_TICKS + 2 }, (_, i) => at(i))
    .filter((time) => time >= start && time <= end)
    .map((time) => ({ time, label: new Date(time).toISOString().slice(0, characters) }));
}

/**
 * @param segments in order of time, each with a `name`, and `start` and `end` in milliseconds
 * @param choose gets a bar's segments
 */
export function timeline(segments, selected, choose) {
  const start = segments.reduce((least, segment) => Math.min(least, segment.start), Infinity);
  const end = segments.reduce((most, segment) => Math.max(most, segment.end), -Infinity);
  const groups = [...Map.groupBy(segments, (segment) => segment.then_by)].slice(0, MOST_LANES);
  const margin = groups[0][0] === null ? 36 : 130;
  const xOf = (time) => margin + ((WIDTH - margin - 36) * (time - start)) / (end - start);
  const lanes = groups.map(([name, members]) => ({ name, bars: bars(members, xOf) }));
  const largest = Math.max(1, ...lanes.flatMap((lane) => lane.bars.map((bar) => bar.size)));
  const laneHeight = Math.max(28, 84 / lanes.length);
  const foot = 14 + lanes.length * laneHeight;
  const draw = ({ left, right, size, segments: members }, base) => {
    const state = STATES.find((each) => members.some((segment) => segment.state === each));
    const height = (laneHeight - 6) * (0.25 + (0.75 * size) / largest);
    const [first] = members;
    const told =
      members.length > 1
        ? `${plural(members.length, 'segment')} from ${first.name}: click to zoom`
        : `${first.name}: ${state}, ${bytes(size)}`;
    const gap = right - left > 30 ? 5 : 1;
    return svg`<g class="segment ${state} ${gap > 1 ? 'wide' : ''} ${members.includes(selected) ? 'selected' : ''}" @click=${() => choose(members)}>
      <title>${told}</title>
      <rect x=${left + gap / 2} y=${base - height} width=${Math.max(2, right - left - gap)} height=${height} rx=${gap > 1 ? 5 : 1}></rect>
      ${right - left > 64 && height > 16 ? svg`<text x=${(left + right) / 2} y=${base - height / 2 + 4} text-anchor="middle">${right - left > 110 ? `${state} · ` : ''}${bytes(size)}</text>` : nothing}
    </g>`;
  };
  return html`<div class="drawing">
      <svg
        class="timeline"
        viewBox="0 0 ${WIDTH} ${foot + 32}"
        role="img"
        aria-label="The segments along time. The table below lists them."
      >
        ${ticks(start, end).map(
          ({ time, label }) =>
            svg`<path d="M${xOf(time)} 10V${foot + 6}"></path><text x=${xOf(time)} y=${foot + 21} text-anchor="middle">${label}</text>`,
        )}
        ${lanes.map(({ name, bars: own }, i) => {
          const base = 14 + (i + 1) * laneHeight;
          return svg`<text x=${margin - 10} y=${base - 6} text-anchor="end">${clip(name ?? '', 17)}</text>${own.map((bar) => draw(bar, base))}`;
        })}
      </svg>
    </div>
    <p class="legend">
      Height shows size.
      ${lanes.some((lane) => lane.bars.some((bar) => bar.segments.length > 1)) ? 'A bar stands for several segments, and has the colour of the worst: click it to zoom.' : 'Choose a segment to see what can be done to it.'}
    </p>`;
}
