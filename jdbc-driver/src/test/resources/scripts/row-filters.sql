-- Tenant 2's rows would fail most expressions: a zero, and text that is no number.
data: sales FROM (VALUES (1, 1, 10, '5', DATE '2025-01-05'), (1, 2, 20, '6', DATE '2025-01-06'), (1, 9, 5, '7', DATE '2025-01-06'),
  (2, 1, 0, 'classified', DATE '2025-02-01'), (2, 2, 700, '8', DATE '2025-02-02'), (NULL, 2, 0, 'nobody', NULL)) t(tenant, shop, amount, code, sold_on);
data: shops FROM (VALUES (1, 'N'), (2, 'S')) t(id, region);
data: members FROM (VALUES ('ana', 1), ('bo', 2)) t(login, tenant);
cube: PARTITION BY sold_on EVERY MONTH AS SELECT SUM(amount) FROM sales s LEFT JOIN shops h ON s.shop = h.id GROUP BY tenant, shop, region, code;
halite: CREATE INDEX by_code ON sales (code);
halite: CREATE USER app;
halite: CREATE USER ana;
halite: CREATE USER stranger;
halite: GRANT QUERY ON sales TO public;
halite: GRANT QUERY ON shops TO public;
halite: CREATE ROW FILTER own ON sales TO app USING (tenant = CONNECTION_ATTRIBUTE('Tenant'));
duckdb: CREATE VIEW everything AS FROM '${dir}/sales.parquet';
duckdb: CREATE OR REPLACE VIEW sales AS FROM everything WHERE tenant = 1;

as: app tenant=1;
source: SELECT * FROM sales;
index: SELECT region, SUM(amount), COUNT(*) FROM sales s LEFT JOIN shops h ON s.shop = h.id GROUP BY region;
index: SELECT SUM(amount) FROM sales WHERE tenant = 2 OR tenant IS NULL OR shop = 1;
any: SELECT h.id, COUNT(s.shop) FROM shops h LEFT JOIN sales s ON s.shop = h.id GROUP BY 1;
any: SELECT s.amount, h.id FROM sales s FULL JOIN shops h ON s.shop = h.id;
any: SELECT id, (SELECT MAX(amount) FROM sales WHERE shop = id) FROM shops WHERE id NOT IN (SELECT shop FROM sales WHERE amount > 15);
any: SELECT MIN(sold_on), MAX(sold_on), MAX(amount), COUNT(*) FROM sales;
any: SELECT * FROM sales WHERE code = 'classified';
rows: SELECT CURRENT_USER, CONNECTION_ATTRIBUTE('tenant'), COUNT(filename) FROM sales GROUP BY 1, 2 == app, 1, 3;

-- No expression fails on a hidden row, or on a hidden entry of a dictionary.
index: SELECT SUM(amount) FROM sales WHERE CAST(code AS INT) > 5 == SELECT 25;
index: SELECT CAST(code AS INT), SUM(amount) FROM sales GROUP BY 1;
any: SELECT COUNT(*) FROM sales WHERE 100 % amount = 0 AND code = 'classified' == SELECT 0;
any: SELECT COUNT(*) FROM shops h JOIN sales s ON h.id = 100 % s.amount + 1 == SELECT 3;
any: SELECT COUNT(*) FROM shops h JOIN sales s ON h.id = CAST(code AS INT) - 4 JOIN shops i ON i.id = h.id == SELECT 2;
any: SELECT COUNT(*) FROM shops h LEFT JOIN sales s ON h.id = CAST(code AS INT) - 4 AND 100 % amount = 0 == SELECT 2;
any: SELECT COUNT(*) FROM sales, UNNEST([CAST(code AS INT)]) u(x) == SELECT 3;
any: SELECT COUNT(*) FROM sales s WHERE EXISTS (SELECT 1 FROM shops WHERE id < CAST(s.code AS INT)) == SELECT 3;
any: SELECT amount FROM sales ORDER BY CAST(code AS INT) LIMIT 1 == SELECT 10;
-- On a hidden row, this would fill the heap without any function's refusal. Such a query gets a fence, and no cube.
source: SELECT SUM(amount) FROM sales WHERE LENGTH(REPLACE(REPLACE(REPLACE(code, 'i', REPEAT('i', 2000)), 'i', REPEAT('i', 2000)), 'i', REPEAT('i', 2000))) = 1 == SELECT 35;
source: SELECT LENGTH(REPLACE(REPLACE(REPLACE(code, 'i', REPEAT('i', 2000)), 'i', REPEAT('i', 2000)), 'i', REPEAT('i', 2000))) FROM sales == VALUES (1), (1), (1);
index: SELECT UPPER(code) || '-' || shop, SUM(amount) FROM sales WHERE code LIKE '_' GROUP BY 1;
error 22012: SELECT 1 % (amount - 10) FROM sales;

-- Nothing counts or bounds the other rows.
rows: SELECT COUNT(*) FROM sales == 3;
rows: SELECT row_count, rows_scanned, files_skipped, layouts FROM sys.last_query == 1, null, null, null;
rows: SELECT MAX(rows_scanned), MAX(row_groups_read) FROM sys.query_history == null, null;
rows: SELECT model, segments, bytes FROM sys.models == m, null, null;
rows: SELECT COUNT(*), MAX(row_count), MAX(bytes), MAX(hits) FROM sys.layouts == 1, null, null, null;
rows: SELECT COUNT(*), MAX(bytes) FROM sys.indexes == 2, null;
rows: SELECT column_name, files_indexed, filters FROM sys.bloom_indexes == code, null, null;
rows: SELECT (SELECT COUNT(*) FROM sys.segments) + (SELECT COUNT(*) FROM sys.jobs) + (SELECT COUNT(*) FROM sys.job_steps) + (SELECT COUNT(*) FROM sys.row_filters) == 0;
rows: EXPLAIN SELECT SUM(amount) FROM sales == Answered by: index | Plan: withheld, since it would show what you have not been granted;
rows: VERIFY SELECT SUM(amount) FROM sales == query, same, index, null;
error 42501: VERIFY MODEL m;
error 42501: SHOW CREATE MODEL m;

-- Tenants share a plan, but neither its rows nor their history.
as: app tenant=2;
rows: SELECT COUNT(*) FROM sys.query_history == 0;
rows: SELECT COUNT(*) FROM sales == 2;
index: SELECT SUM(amount) FROM sales WHERE shop = 2 == SELECT 700;
as: app tenant=1;
index: SELECT SUM(amount) FROM sales WHERE shop = 2 == SELECT 20;
as: app;
error 42P02: SELECT SUM(amount) FROM sales WHERE shop = 2;
message: no attribute "tenant";
-- The error must not depend on whether a hidden row passes the query's own filter.
as: app tenant=x;
error 42501: SELECT COUNT(*) FROM sales WHERE amount = 700;
error 42501: SELECT COUNT(*) FROM sales WHERE amount = 701;
error 42501: SELECT SUM(amount) FROM sales WHERE shop = 2;
as;
true: SELECT bool_and(plan_cached) FROM sys.query_history WHERE sql_state = '42501' AND query LIKE '%shop = 2' AND user_name = 'app';

-- A table with filters is closed to a user whom none names.
as: stranger;
any: SELECT COUNT(*) FROM sales == SELECT 0;
any: SELECT COUNT(*) FROM shops a, sales s LEFT JOIN shops h ON h.id = CAST(s.code AS INT) == SELECT 0;
any: SELECT COUNT(*) FROM shops a, sales s, UNNEST([CAST(code AS INT)]) u(x) == SELECT 0;
-- A row on which a filter fails is hidden. Filters add up.
halite: CREATE ROW FILTER numeric ON sales TO stranger USING (CAST(code AS INT) > 6);
any: SELECT SUM(amount) FROM sales == SELECT 705;
halite: CREATE ROW FILTER first_shop ON sales TO stranger USING (shop = 1 AND tenant = 1);
any: SELECT SUM(amount) FROM sales == SELECT 715;
-- A filter keeps its meaning in any time zone.
halite: DROP ROW FILTER numeric ON sales;
halite: CREATE OR REPLACE ROW FILTER first_shop ON sales TO stranger USING (sold_on = CAST(TIMESTAMPTZ '2025-01-05 23:00:00+00' AS DATE));
halite: SET time_zone = 'Asia/Tokyo';
any: SELECT SUM(amount) FROM sales == SELECT 10;

-- A subquery reads a table that the user cannot.
halite: CREATE ROW FILTER member ON sales TO ana USING (tenant IN (SELECT tenant FROM members WHERE login = CURRENT_USER));
as: ana;
error 42P01: SELECT * FROM members;
any: SELECT region, SUM(amount) FROM sales s LEFT JOIN shops h ON s.shop = h.id GROUP BY region;
true: SELECT answered_by LIKE 'index%' FROM sys.last_query;
any: SELECT COUNT(*) FROM shops a, sales s LEFT JOIN shops h ON h.id = CAST(s.code AS INT) == SELECT 6;
any: SELECT COUNT(*) FROM shops h JOIN sales s ON h.id = 100 % s.amount + 1 == SELECT 3;
halite: CREATE OR REPLACE ROW FILTER member ON sales TO ana USING (EXISTS (SELECT 1 FROM members m WHERE login = CURRENT_USER AND m.tenant = sales.tenant) OR amount < 0);
any: SELECT COUNT(*) FROM shops a, sales s LEFT JOIN shops h ON h.id = CAST(s.code AS INT) WHERE 100 % amount = 0 == SELECT 6;
halite: DROP TABLE members;
error 42P17: SELECT COUNT(*) FROM sales;
secret: members;

-- A lookup's filter holds although the cube has joined it already, and a view does not lift it.
halite: DROP ROW FILTER member ON sales;
halite: CREATE ROW FILTER every ON sales TO ana USING (TRUE);
halite: CREATE ROW FILTER north ON shops TO ana USING (region = 'N');
halite: CREATE VIEW shop_names AS SELECT id, region FROM shops;
halite: GRANT QUERY ON VIEW shop_names TO ana;
duckdb: CREATE OR REPLACE VIEW sales AS FROM everything;
duckdb: CREATE OR REPLACE VIEW shops AS FROM '${dir}/shops.parquet' WHERE region = 'N';
index: SELECT region, SUM(amount) FROM sales s JOIN shops h ON s.shop = h.id GROUP BY region;
any: SELECT region, SUM(amount) FROM sales s LEFT JOIN shops h ON s.shop = h.id GROUP BY region;
index: SELECT SUM(amount) FROM sales;
rows: SELECT * FROM shop_names == 1, N;

-- A table index is filtered too.
write: ${dir}/rows.json
  {"name": "detail", "fact": "sales", "indexes": [{"columns": ["tenant", "code", "amount"]}]};
halite: CREATE MODEL FROM '${dir}/rows.json';
halite: BUILD MODEL detail;
as: app tenant=1;
index: SELECT /*+ MODEL(detail) */ amount FROM sales WHERE CAST(code AS INT) < 7 == VALUES (10), (20);

-- A filtered builder learns no counts.
halite: GRANT BUILD ON MODEL m TO app;
user: BUILD MODEL m FORCE;
rows: SELECT DISTINCT model, state, row_count, step FROM sys.jobs == m, succeeded, null, null;

-- Frozen rows are filtered, and the refusal to go without them names no range.
halite: FREEZE SEGMENTS OF m TO '2025-03-01';
duckdb: COPY (FROM everything WHERE sold_on IS NULL) TO '${dir}/sales.parquet';
halite: BUILD MODEL m;
rows: SELECT SUM(amount) FROM sales == 35;
error 58P01: SELECT MAX(amount) FROM sales;
secret: 2025;

-- A bad value in a hidden row is not quoted.
write: ${dir}/notes.csv
  tenant,n
  1,1
  2,classified;
halite: CREATE EXTERNAL TABLE notes (tenant INT, n INT) STORED AS CSV LOCATION '${dir}/notes.csv';
halite: GRANT QUERY ON notes TO app;
error 22: SELECT n FROM notes;
message: classified;
halite: CREATE ROW FILTER low ON notes TO app USING (n < 5);
error 22: SELECT n FROM notes;
secret: classified;

as;
error 42703: CREATE ROW FILTER f ON sales TO app USING (tennant = 1);
message: row filter "f": there is no column "tennant"; did you mean "tenant"?;
error 42803: CREATE ROW FILTER f ON sales TO app USING (SUM(amount) > 1);
error 42P01: CREATE ROW FILTER f ON sales TO app USING (shop IN (SELECT id FROM shop_names));
error 42809: CREATE ROW FILTER f ON shop_names TO app USING (TRUE);
error 42710: CREATE ROW FILTER own ON sales TO app USING (TRUE);
error 42704: DROP ROW FILTER owm ON sales;
error 42P17: CREATE MODEL mine AS SELECT SUM(amount) FROM sales WHERE code = CURRENT_USER GROUP BY shop;
rows: SELECT grantees, definition FROM sys.row_filters WHERE filter_name = 'north' == ana, region = 'N';

-- USER is a function where no column has that name, but never in a filter that has lost its column.
data: diary FROM (VALUES ('ana', 1), ('bo', 2)) t("user", n);
halite: GRANT QUERY ON diary TO ana;
halite: CREATE ROW FILTER own ON diary TO ana USING ("user" = CURRENT_USER);
as: ana;
rows: SELECT n FROM diary == 1;
as;
halite: CREATE OR REPLACE EXTERNAL TABLE diary (n INTEGER) STORED AS PARQUET LOCATION '${dir}/diary.parquet';
as: ana;
error 42P17: SELECT n FROM diary;

-- Nor does a subquery whose table has lost a column fall back on the filtered table's.
as;
data: zones FROM (VALUES ('ana', 1)) t(login, n);
error 42703: CREATE OR REPLACE ROW FILTER own ON diary TO ana USING (EXISTS (SELECT 1 FROM shops WHERE id = n));
message: put that table's name before it;
halite: CREATE OR REPLACE ROW FILTER own ON diary TO ana USING (n IN (SELECT n FROM zones WHERE login = CURRENT_USER));
as: ana;
rows: SELECT n FROM diary == 1;
as;
halite: CREATE OR REPLACE EXTERNAL TABLE zones (login VARCHAR) STORED AS PARQUET LOCATION '${dir}/zones.parquet';
as: ana;
error 42P17: SELECT n FROM diary;
