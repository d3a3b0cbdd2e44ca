-- Frozen aggregates outlive their files, and nothing else answers for those rows.
duckdb: CREATE TABLE history AS FROM (VALUES
  (TIMESTAMP '2025-01-05 10:00:00', 1, 10), (TIMESTAMP '2025-01-20 09:00:00', 2, 20), (TIMESTAMP '2025-02-03 08:00:00', 1, 40)) t(ts, shop, amount);
duckdb: COPY (FROM history WHERE ts < '2025-02-01') TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'january');
duckdb: COPY (FROM history WHERE ts >= '2025-02-01') TO '${dir}/sales/february.parquet';
table: sales parquet ${dir}/sales;
data: shops FROM (VALUES (1, 'Lima'), (2, 'Oslo')) t(id, city);
cube: PARTITION BY ts EVERY MONTH AS SELECT SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY shop, DATE_TRUNC('day', ts);
halite: CREATE MODEL other AS SELECT SUM(amount), MAX(amount) FROM sales;
halite: FREEZE SEGMENTS OF m TO '2025-02-01';

-- While the files are there, the source still answers what the cube cannot.
source: SELECT MAX(amount) FROM sales;
remove: ${dir}/sales/january0.parquet;
halite: BUILD MODEL other;
rows: SELECT SUM(amount), COUNT(*) FROM sales == 70, 3;
rows: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city ORDER BY city == Lima, 50 | Oslo, 20;
rows: SELECT SUM(amount) FROM sales WHERE ts >= '2025-01-10' == 60;
error 58P01: SELECT * FROM sales;
message: frozen segment 2025-01-01_2025-02-01 of model "m";
error 58P01: SELECT MAX(amount) FROM sales;
message: no measure gives MAX(amount);
error 58P01: SELECT SUM(amount) FROM sales WHERE ts >= '2025-01-10 12:00:00';
error 58P01: SELECT city FROM shops WHERE id IN (SELECT shop FROM sales);
source: SELECT * FROM sales WHERE ts >= '2025-02-01';
any: SELECT MAX(amount) FROM sales WHERE ts >= '2025-01-21';

-- A late file adds nothing to a frozen range. Today's lookup is joined to it while it has the same keys.
duckdb: COPY (FROM history) TO '${dir}/sales/late.parquet';
rows: SELECT SUM(amount) FROM sales == 110;
duckdb: COPY (FROM (VALUES (1, 'Lima'), (2, 'Rome')) t(id, city)) TO '${dir}/shops.parquet';
rows: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city ORDER BY city == Lima, 90 | Rome, 20;
duckdb: COPY (SELECT 1 AS id, 'Lima' AS city) TO '${dir}/shops.parquet';
rows: SELECT SUM(amount) FROM sales == 110;
error 58P01: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
