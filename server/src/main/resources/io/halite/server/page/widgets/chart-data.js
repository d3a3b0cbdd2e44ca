// Chooses how to chart a result, and turns its rows into series.
import { isNumeric } from '../core/api.js';
import { orderOf } from '../core/order.js';

export const NONE = -1;
const MOST_SERIES = 10;
const MOST_POINTS = { Bars: 120, Stacked: 120, Lines: 2000 };
const TIME_NAME = /(year|quarter|month|week|day|date|hour)(num|key)?$/i;
const KEY_NAME = /(^|_)id$|key$/i;

const isTime = ({ name, type }) => /^(DATE|TIME)/.test(type) || TIME_NAME.test(name);

/** The first choice of kind and columns, or null if no column can be measured. */
export function suggest({ columns, rows }) {
  const indexes = columns.map((_, i) => i);
  const numbers = indexes.filter((i) => isNumeric(columns[i].type));
  if (!numbers.length || columns.length < 2 || rows.length < 2) return null;
  const measures = numbers.filter((i) => !isTime(columns[i]) && !KEY_NAME.test(columns[i].name));
  const y = measures.find((i) => /^(DECIMAL|DOUBLE)/.test(columns[i].type)) ?? measures.at(-1) ?? numbers.at(-1);
  const distinct = (i) => new Set(rows.map((row) => row[i])).size;
  const others = indexes.filter((i) => i !== y);
  const labels = others.filter((i) => !measures.includes(i) && distinct(i) > 1);
  const x = labels.find((i) => isTime(columns[i])) ?? labels[0] ?? others[0];
  const split =
    distinct(x) === rows.length ? NONE : (labels.find((i) => i !== x && distinct(i) <= MOST_SERIES) ?? NONE);
  return { kind: isTime(columns[x]) && distinct(x) > 2 ? 'Lines' : 'Bars', x, y, split };
}

/** Labels, a series of points for each value of `split`, and notes on whatever is not drawn as it is. */
export function series({ columns, rows }, { kind, x, y, split }) {
  // The word and a missing value must not be added up as one.
  const textOf = (row, i) => (/^'*NULL'*$/.test(row[i] ?? '') ? `'${row[i]}'` : (row[i] ?? 'NULL'));
  const labels = [...new Set(rows.map((row) => textOf(row, x)))];
  const order = kind === 'Lines' && orderOf(columns[x].type);
  if (order) labels.sort((a, b) => (a === 'NULL') - (b === 'NULL') || order(a, b));
  const groups = [...Map.groupBy(rows, (row) => (split === NONE ? columns[y].name : textOf(row, split)))];
  const notes = new Set();
  if (labels.length > MOST_POINTS[kind])
    notes.add(`Only the first ${MOST_POINTS[kind]} values of ${columns[x].name} are drawn.`);
  if (groups.length > MOST_SERIES)
    notes.add(`Only the first ${MOST_SERIES} values of ${columns[split].name} are drawn.`);
  if (rows.some((row) => row[y] !== null && !Number.isFinite(Number(row[y]))))
    notes.add(`Values of ${columns[y].name} that are infinite or not a number are left out.`);
  const drawn = labels.slice(0, MOST_POINTS[kind]);
  const datasets = groups.slice(0, MOST_SERIES).map(([label, members]) => {
    const byLabel = Map.groupBy(
      members.filter((row) => Number.isFinite(Number(row[y] ?? NaN))),
      (row) => textOf(row, x),
    );
    const cells = drawn.map((each) => (byLabel.get(each) ?? []).map((row) => row[y]));
    if (cells.some((texts) => texts.length > 1)) notes.add(`Rows with the same ${columns[x].name} are added up.`);
    const data = cells.map((texts) => (texts.length ? texts.reduce((total, text) => total + Number(text), 0) : null));
    return { label, data, exact: cells.map((texts, i) => (texts.length === 1 ? texts[0] : data[i])) };
  });
  return { kind, labels: drawn, datasets, notes: [...notes], description: `${columns[y].name} by ${columns[x].name}` };
}
