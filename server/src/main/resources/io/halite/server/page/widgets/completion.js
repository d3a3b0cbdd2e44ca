// Suggests the columns of the tables that a statement names, then tables, models, functions and keywords.
import { models, systemTables, tables } from '../core/catalog.js';
import { KEYWORDS, names, quoteIfNeeded, statements, tokens, unquote } from '../core/sql.js';

const MOST_SUGGESTIONS = 50;
const FUNCTIONS =
  `ABS APPROX_COUNT_DISTINCT AVG CEIL COALESCE CONCAT COUNT CURRENT_DATE DATE_TRUNC DENSE_RANK EXTRACT FLOOR GREATEST
  LAG LEAD LEAST LENGTH LOWER MAX MEDIAN MIN NULLIF RANK ROUND ROW_NUMBER STDDEV SUBSTRING SUM TRIM UPPER`.split(/\s+/);

const named = (name, detail, text = quoteIfNeeded(name)) => ({ name, detail, text });
const columnsOf = (table) => table.columns.map(({ name, type }) => named(name, type));
const nameOf = (table) => table.name.toLowerCase();

/** CodeMirror's hint function. */
export function complete(editor) {
  const script = editor.getValue();
  const cursor = editor.indexFromPos(editor.getCursor());
  const statement = statements(script).findLast(({ start }) => start < cursor) ?? { start: cursor, sql: '' };
  const before = tokens(script.slice(statement.start, cursor));
  if (['string', 'comment', 'number'].includes(before.at(-1)?.kind)) return null;
  const typed = ['word', 'quoted'].includes(before.at(-1)?.kind) ? before.pop().text : '';
  const prefix = unquote(typed).toLowerCase();
  const matches = candidates(before, names(statement.sql)).filter(({ name }) => name.toLowerCase().includes(prefix));
  // After a whole word, Enter must begin a new line.
  if (matches.some(({ text }) => text.toLowerCase() === typed.toLowerCase())) return null;
  const begins = ({ name }) => name.toLowerCase().startsWith(prefix);
  const ranked = [
    ...matches.filter(begins),
    ...matches.filter((match) => !begins(match) && match.detail && prefix.length > 2),
  ];
  const distinct = [...Map.groupBy(ranked, ({ text }) => text).values()].map(([first]) => first);
  return {
    list: distinct.slice(0, MOST_SUGGESTIONS).map((suggestion) => ({ ...suggestion, render })),
    from: editor.posFromIndex(cursor - typed.length),
    to: editor.getCursor(),
  };
}

function candidates(before, mentioned) {
  const all = [...tables(), ...systemTables()];
  if (before.at(-1)?.text === '.') return members(unquote(before.at(-2)?.text ?? '').toLowerCase(), all, mentioned);
  const tableNames = all.map((table) => named(table.label, 'table', table.sql));
  const previous = before.findLast(({ kind }) => kind !== 'space')?.text.toUpperCase();
  if (previous === 'MODEL' || previous === 'OF') return models().map(({ model }) => named(model, 'model'));
  const used = all.filter((table) => mentioned.some(({ name }) => name === nameOf(table)));
  const columns = (used.length ? used : tables()).flatMap(columnsOf);
  const keywords = KEYWORDS.map((word) => named(word, '', word));
  const functions = FUNCTIONS.map((word) => named(word, 'function', word));
  if (['FROM', 'JOIN', 'TABLE', 'DESCRIBE'].includes(previous)) return [...tableNames, ...columns];
  return previous ? [...columns, ...keywords, ...functions, ...tableNames] : keywords;
}

/** What may follow a schema's, a table's or an alias's dot. An alias stands after its table's name. */
function members(owner, all, mentioned) {
  const words = mentioned.filter(({ name, qualifies }) => name !== 'as' && !qualifies).map(({ name }) => name);
  const meanings = [owner, ...words.filter((_, i) => words[i + 1] === owner)];
  return [
    ...all.filter((table) => meanings.includes(nameOf(table))).flatMap(columnsOf),
    ...all.filter((table) => table.schema.toLowerCase() === owner).map((table) => named(table.name, 'table')),
  ];
}

function render(item, _, { name, detail }) {
  item.append(name, Object.assign(document.createElement('small'), { textContent: detail }));
}
