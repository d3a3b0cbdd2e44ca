-- The catalog as PostgreSQL's clients and BI tools read it, and the SQL that they use to do so.
data: sales FROM (VALUES (1, 'a', 1.50::DECIMAL(8,2), [3, 1, 2], DATE '2025-01-01'), (2, 'b', 2.00, [], NULL)) t(id, "user", amount, tags, "Day");
halite: CREATE SCHEMA shop;
halite: CREATE VIEW shop."Big sales" AS SELECT id FROM sales WHERE amount > 1;

rows: SELECT table_schema, table_name, table_type FROM information_schema.tables WHERE table_schema IN ('main', 'shop') ORDER BY 1
  == main, sales, BASE TABLE | shop, Big sales, VIEW;
rows: SELECT column_name, data_type, udt_name FROM information_schema.columns WHERE table_name = 'sales' ORDER BY ordinal_position
  == id, integer, int4 | user, text, text | amount, numeric, numeric | tags, ARRAY, _int4 | Day, date, date;
rows: SELECT numeric_precision, numeric_scale FROM information_schema.columns WHERE column_name = 'amount' == 8, 2;
rows: SELECT view_definition FROM information_schema.views == SELECT id FROM sales WHERE amount > 1;
true: SELECT format_type(atttypid, atttypmod) = 'numeric(8,2)' FROM pg_attribute WHERE attrelid = 'sales'::regclass AND attnum = 3;
rows: SELECT oid::regclass FROM pg_class WHERE relkind = 'v' == shop."Big sales";
true: SELECT 'shop."Big sales"'::regclass::oid::regclass::text = 'shop."Big sales"' AND 'int4'::regtype = 23 AND to_regclass('nothing') IS NULL;
error 42P01: SELECT 'nothing'::regclass;
rows: SELECT relname FROM pg_class WHERE pg_table_is_visible(oid) AND relnamespace <> 'pg_catalog'::regnamespace == sales;
true: SELECT has_table_privilege('sales', 'SELECT') AND NOT has_table_privilege('sales', 'INSERT, UPDATE') AND has_schema_privilege('shop', 'USAGE');
error 42P06: CREATE SCHEMA pg_catalog;
error 42809: CREATE VIEW information_schema.v AS SELECT 1;

-- A plan that holds a connection's state is not reused.
rows: SELECT current_schema, current_schemas(false)[1], current_setting('indexes') == main, main, on;
halite: SET schema = shop;
halite: SET indexes = off;
rows: SELECT current_schema, current_schemas(false)[1], current_setting('indexes') == shop, shop, off;
halite: SET indexes = on;
rows: SELECT current_schema, current_schemas(false)[1], current_setting('indexes') == shop, shop, on;
halite: SET schema = main;
error 42704: SELECT current_setting('index');
error 42883: CREATE VIEW v AS SELECT current_setting('indexes');
source: SELECT user FROM sales == SELECT "user" FROM sales;

true: SELECT format('%I.%I = %L, %s%%', 'main', 'Day', 'it''s', 5) = 'main."Day" = ''it''''s'', 5%';
error 22023: SELECT format('{}', 1);
true: SELECT parse_ident('Shop . "Big "" s"') = ['shop', 'Big " s'] AND quote_ident('select') = '"select"';
error 22023: SELECT parse_ident('a.');
true: SELECT json_build_object('a', 1, 'b', NULL, 'c', ['x']) = '{"a":1,"b":null,"c":["x"]}';

source: SELECT id, ARRAY(SELECT x FROM UNNEST(tags) t(x) ORDER BY 1 DESC) FROM sales;
source: SELECT ARRAY(SELECT id FROM sales ORDER BY amount DESC), ARRAY(SELECT id FROM sales ORDER BY amount DESC LIMIT 1), ARRAY(SELECT id FROM sales WHERE false);
error 0A000: SELECT ARRAY(SELECT DISTINCT id FROM sales ORDER BY amount);
source: SELECT id, n FROM sales, generate_series(id, 4, 2) s(n);
source: SELECT id, s FROM sales, pg_catalog.generate_series(3, id, -1) s == SELECT id, s FROM sales, generate_series(3, id, -1) t(s);
error 54000: SELECT * FROM sales, generate_series(-9223372036854775807, 9223372036854775800 + id);
none: SELECT i + 1, i.generate_series FROM generate_series(1, 2) i == SELECT i + 1, i FROM generate_series(1, 2) t(i);
rows: SELECT s[2] FROM string_to_array('a,b', ',') s == b;
source: SELECT UNNEST(tags), generate_subscripts(tags, 1) FROM sales;
rows: SELECT (information_schema._pg_expandarray(tags)).n AS n, (information_schema._pg_expandarray(tags)).x FROM sales ORDER BY n == 1, 3 | 2, 1 | 3, 2;
source: SELECT array_lower(tags, 1), array_upper(tags, 1), array_length(tags, 2) FROM sales
  == FROM (VALUES (1, 3, NULL), (NULL, NULL, NULL));
true: SELECT '{a b,it''s,"x,\"y",NULL,"NULL"}'::pg_catalog.text[] = ['a b', 'it''s', 'x,"y', NULL, 'NULL'];
error 22P02: SELECT '{1,{2}}'::int[];
rows: SELECT id FROM sales WHERE id = ANY ('{2,3}') AND "user" OPERATOR(pg_catalog.~) '^b' COLLATE pg_catalog.default == 2;
true: SELECT 'a_' OPERATOR(pg_catalog.~~) 'a\_' AND 'ab' OPERATOR(pg_catalog.!~~) 'a\_';
rows: SELECT id, NULL, NULL FROM sales UNION SELECT 3, 'a', 'b' ORDER BY 1 DESC LIMIT 1 == 3, a, b;
rows: SELECT (SELECT string_agg(attname, ', ' ORDER BY s) FROM pg_catalog.generate_series(0, pg_catalog.array_upper(tags::pg_catalog.int2[], 1)) s,
    pg_catalog.pg_attribute WHERE attrelid = 'sales'::regclass AND attnum = tags[s]) FROM sales WHERE id = 1 == amount, id, user;
true: SELECT 'main' OPERATOR(pg_catalog.=) ANY (current_schemas(true));

-- Grafana's list of a table's columns.
rows: SELECT quote_ident(column_name) AS "column", data_type AS "type" FROM information_schema.columns
  WHERE CASE WHEN array_length(parse_ident('sales'), 1) = 2
    THEN quote_ident(table_schema) = (parse_ident('sales'))[1] AND quote_ident(table_name) = (parse_ident('sales'))[2]
    ELSE quote_ident(table_name) = 'sales' AND quote_ident(table_schema) IN (
      SELECT CASE WHEN trim(s[i]) = '"$user"' THEN user ELSE trim(s[i]) END
      FROM generate_series(array_lower(string_to_array(current_setting('schema'), ','), 1),
          array_upper(string_to_array(current_setting('schema'), ','), 1)) AS i,
        string_to_array(current_setting('schema'), ',') s) END AND ordinal_position > 4
  == "Day", date;

-- The shapes of Metabase's lists of tables and fields.
rows: SELECT c.relname, NULLIF(stat.n_live_tup, 0) IS NULL FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON c.relnamespace = n.oid
  LEFT JOIN pg_catalog.pg_description d ON c.oid = d.objoid AND d.objsubid = 0 AND d.classoid = 'pg_class'::regclass
  LEFT JOIN pg_stat_user_tables stat ON n.nspname = stat.schemaname AND c.relname = stat.relname
  WHERE n.nspname !~ '^pg_' AND n.nspname IN ('main') AND c.relkind IN ('r', 'p', 'v', 'f', 'm') == sales, true;
rows: SELECT c.column_name, format('%s', c.udt_name), pk.column_name IS NOT NULL,
    col_description(CAST(CAST(format('%I.%I', CAST(c.table_schema AS text), CAST(c.table_name AS text)) AS regclass) AS oid), c.ordinal_position) IS NULL
  FROM information_schema.columns c LEFT JOIN (
    SELECT tc.table_name, kc.column_name FROM information_schema.table_constraints tc
    JOIN information_schema.key_column_usage kc ON tc.constraint_name = kc.constraint_name WHERE tc.constraint_type = 'PRIMARY KEY') pk
    ON c.table_name = pk.table_name AND c.column_name = pk.column_name
  WHERE c.table_schema = 'shop' == id, int4, false, true;
