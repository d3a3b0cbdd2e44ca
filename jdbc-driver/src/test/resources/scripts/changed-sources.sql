-- A changed source is never answered from a stale segment.
duckdb: CREATE TABLE fixture AS SELECT TIMESTAMP '2025-01-30' + INTERVAL (x) DAY AS sold, x % 2 AS shop, x AS amount FROM range(4) r(x);
duckdb: COPY fixture TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'first');
table: sales parquet ${dir}/sales;
data: shops FROM (VALUES (0, 'Oslo'), (1, 'Lima')) t(id, city);
cube: PARTITION BY sold EVERY MONTH AS SELECT SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
index: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
rows: SELECT segment, state, row_count FROM sys.segments == 2025-01-01_2025-02-01, fresh, 2 | 2025-02-01_2025-03-01, fresh, 2;

-- A new file is read from the source until it is built.
duckdb: COPY (FROM fixture WHERE amount = 3) TO '${dir}/sales/late.parquet';
index+source: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
halite: BUILD MODEL m;
index: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;

-- It is rewritten at once to the same size, and then removed.
duckdb: COPY (SELECT * REPLACE (amount + 2 AS amount) FROM fixture WHERE amount = 3) TO '${dir}/sales/late.parquet';
index+source: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
rows: SELECT state FROM sys.segments == partial | stale;
remove: ${dir}/sales/late.parquet;
any: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
halite: BUILD MODEL m;

-- A lookup changes while the database is closed.
reopen;
duckdb: COPY (FROM (VALUES (0, 'Lima'), (1, 'Oslo')) t(id, city)) TO '${dir}/shops.parquet';
source: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
rows: SELECT DISTINCT state FROM sys.segments == stale;

-- A source that is gone is an error, though the cube still has its rows.
halite: BUILD MODEL m;
remove: ${dir}/shops.parquet;
error 58P01: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
rows: SELECT DISTINCT state FROM sys.segments == stale;
