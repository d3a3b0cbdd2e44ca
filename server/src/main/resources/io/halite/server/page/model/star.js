// Works out from a model's definition which table each of its joins and expressions belongs to.
import { tables } from '../core/catalog.js';
import { names } from '../core/sql.js';

const quoteIfDotted = (part) => (/[."]|^\s*$/.test(part) ? `"${part.replaceAll('"', '""')}"` : part);

/** A table's name as a definition writes it. */
export function definitionName({ schema, name }) {
  return schema === 'main' ? quoteIfDotted(name) : `${quoteIfDotted(schema)}.${quoteIfDotted(name)}`;
}

function member(written, alias, join) {
  const table = tables().find((each) => definitionName(each).toLowerCase() === written.toLowerCase());
  return {
    label: table?.label ?? written,
    alias: alias ?? table?.name ?? written,
    columns: table?.columns ?? [],
    join,
  };
}

/** The fact table and then the lookups. */
export function members({ fact, fact_as, joins = [] }) {
  return [member(fact, fact_as, null), ...joins.map((join) => member(join.table, join.as, join))];
}

/** Those of some members whose columns an expression reads. */
export function readBy(sql, among) {
  const owner = ({ name, qualifier }) =>
    among.find(({ alias, columns }) =>
      qualifier ? alias.toLowerCase() === qualifier : columns.some((column) => column.name.toLowerCase() === name),
    );
  return [
    ...new Set(
      names(sql)
        .filter(({ qualifies }) => !qualifies)
        .map(owner),
    ),
  ].filter(Boolean);
}
