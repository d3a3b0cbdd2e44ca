// The tables and models that the user may see, for every view that offers a choice of them.
import { login, select } from './api.js';
import { quoteIfNeeded } from './sql.js';
import { Task } from './task.js';

const SHORT_TYPES = new Map([
  ['text', 'varchar'],
  ['double precision', 'double'],
  ['numeric', 'decimal'],
  ['timestamp without time zone', 'timestamp'],
  ['timestamp with time zone', 'timestamptz'],
  ['time without time zone', 'time'],
]);

export const catalog = new Task();

export function refreshCatalog() {
  return catalog.run(async (signal) => {
    const [listed, columns, models, grants] = await Promise.all([
      select('SELECT * FROM sys.tables ORDER BY schema_name, table_name', { signal }),
      select(
        `SELECT table_schema, table_name, column_name, data_type FROM information_schema.columns
         WHERE table_schema NOT IN ('pg_catalog', 'information_schema') ORDER BY 1, 2, ordinal_position`,
        { signal },
      ),
      select('SELECT * FROM sys.models ORDER BY model', { signal }),
      select('SELECT DISTINCT privilege FROM sys.grants', { signal }),
    ]);
    const columnsOf = Map.groupBy(columns, (column) => sqlName(column.table_schema, column.table_name));
    const describe = (schema, name, details) => ({
      ...details,
      schema,
      name,
      label: schema === 'main' ? name : `${schema}.${name}`,
      sql: sqlName(schema, name),
      columns: (columnsOf.get(sqlName(schema, name)) ?? []).map(({ column_name, data_type }) => ({
        name: column_name,
        type: SHORT_TYPES.get(data_type) ?? data_type,
      })),
    });
    const system = new Set(
      columns.filter((column) => column.table_schema === 'sys').map((column) => column.table_name),
    );
    return {
      tables: listed.map((table) => describe(table.schema_name, table.table_name, table)),
      systemTables: [...system].map((name) => describe('sys', name)),
      models,
      rights: grants.map((grant) => grant.privilege),
    };
  });
}

function sqlName(schema, name) {
  return schema === 'main' ? quoteIfNeeded(name) : `${quoteIfNeeded(schema)}.${quoteIfNeeded(name)}`;
}

export const tables = () => catalog.value?.tables ?? [];
export const systemTables = () => catalog.value?.systemTables ?? [];
export const models = () => catalog.value?.models ?? [];

/** Whether the user holds a right on anything. It only hides buttons: the server decides. */
export function mayEver(right) {
  return login.admin || (catalog.value?.rights ?? []).some((held) => held === right || held === 'admin');
}
