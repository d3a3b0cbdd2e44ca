-- Pinned files, a second partition level, and what guards rows whose source is gone.
duckdb: CREATE TABLE f AS FROM (VALUES
  (DATE '2025-01-05', 'N', 1), (DATE '2025-01-06', 'S', 2), (DATE '2025-02-05', 'N', 4), (DATE '2025-03-05', 'S', 8)) t(sold, region, qty);
duckdb: COPY (FROM f WHERE month(sold) = 1) TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'jan');
duckdb: COPY (FROM f WHERE month(sold) = 2) TO '${dir}/sales/feb.parquet';
table: sales parquet ${dir}/sales;

halite: CREATE EXTERNAL TABLE pinned STORED AS PARQUET LOCATION '${dir}/sales' OPTIONS (pinned 'true');
error 22023: CREATE EXTERNAL TABLE other STORED AS PARQUET LOCATION '${dir}/sales' OPTIONS (pinned 'maybe');
cube: PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM pinned GROUP BY region;
duckdb: COPY (FROM f WHERE month(sold) = 3) TO '${dir}/sales/mar.parquet';
reopen;
index: SELECT SUM(qty) FROM pinned == SELECT 7;
halite: REFRESH TABLE pinned;
index+source: SELECT SUM(qty) FROM pinned == SELECT 15;
halite: BUILD MODEL m;
duckdb: COPY (SELECT sold, region, 16 AS qty FROM f WHERE month(sold) = 3) TO '${dir}/sales/mar.parquet';
rows: SELECT SUM(qty) FROM pinned == 15;
error 40001: SELECT MAX(qty + 1) FROM pinned;
message: REFRESH TABLE;
halite: REFRESH TABLE pinned;
index+source: SELECT SUM(qty) FROM pinned == SELECT 23;

-- A half-written file is named, and is never pinned.
write: ${dir}/sales/half.parquet
  PAR1 and no more;
error XX001: SELECT SUM(qty) FROM sales;
message: still being written;
error XX001: REFRESH TABLE pinned;
message: half.parquet;
index+source: SELECT SUM(qty) FROM pinned == SELECT 23;
remove: ${dir}/sales/half.parquet;

-- Each region has files of its own.
write: ${dir}/m.json
  {"name": "m", "fact": "sales", "partition": {"column": "sold", "then_by": ["region"]},
   "measures": {"total": "SUM(qty)"}, "indexes": [{"dimensions": ["qty"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
index: SELECT SUM(qty) FROM sales WHERE region = 'S' AND sold < DATE '2025-02-01';
rows: SELECT files_read FROM sys.last_query == 1;

-- A file under a new name is no loss, but a month with no file is.
duckdb: COPY (FROM f WHERE month(sold) = 2) TO '${dir}/sales/compacted.parquet';
remove: ${dir}/sales/feb.parquet;
halite: BUILD MODEL m;
remove: ${dir}/sales/compacted.parquet;
error 2BP01: BUILD MODEL m;
message: FREEZE SEGMENTS OF "m" FROM '2025-02-01' TO '2025-03-01' WHERE "region" IN ('N'), or let them go with DROP SEGMENTS;
error 2BP01: BUILD MODEL m FORCE;
halite: FREEZE SEGMENTS OF m FROM '2025-02-01' TO '2025-03-01';
halite: BUILD MODEL m;
rows: SELECT SUM(qty) FROM sales == 23;

error 2BP01: BUILD MODEL m FORCE;
message: 2025-02-01_2025-03-01;
error 2BP01: DROP SEGMENTS OF m TO '2025-03-01';
error 2BP01: DROP MODEL m;
error 2BP01: CREATE OR REPLACE EXTERNAL TABLE sales STORED AS PARQUET LOCATION '${dir}/sales/mar.parquet';
error 2BP01: CREATE OR REPLACE MODEL m PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM sales GROUP BY region;
error 22023: DROP SEGMENTS OF m FROM '2025-01-10' TO '2025-01-20';
message: only part of segment 2025-01-01_2025-02-01;

-- A frozen segment gains a new layout from one that it has.
write: ${dir}/m.json
  {"name": "m", "fact": "sales", "partition": {"column": "sold", "then_by": ["region"]},
   "measures": {"total": "SUM(qty)"}, "indexes": [{"dimensions": ["qty"]}, {"dimensions": []}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
rows: SELECT SUM(qty) FROM sales == 23;
layout: region;

halite: THAW SEGMENTS OF m TO '2026-01-01';
any: SELECT SUM(qty) FROM sales;
halite: DROP SEGMENTS OF m FROM '2025-02-01' TO '2025-03-01';
halite: BUILD MODEL m;
index: SELECT SUM(qty) FROM sales;

-- A model with no partition column has the same two ways on.
data: tiny SELECT 1 AS n;
cube: AS SELECT SUM(n) FROM tiny;
remove: ${dir}/tiny.parquet;
error 2BP01: BUILD MODEL m;
halite: FREEZE SEGMENTS OF m;
rows: SELECT SUM(n) FROM tiny == 1;
halite: DROP SEGMENTS OF m FORCE;
rows: SELECT COUNT(*) FROM sys.segments == 0;
