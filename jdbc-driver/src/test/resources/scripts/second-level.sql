-- A segment for each month and region.
duckdb: CREATE TABLE f AS FROM (VALUES
  (DATE '2025-01-05', 'N', 1), (DATE '2025-01-06', 'S', 2), (DATE '2025-02-05', 'N', 4), (DATE '2025-02-06', 'S', 8),
  (DATE '2025-02-07', NULL, 16), (NULL, 'O''Hare', 32)) t(sold, region, qty);
duckdb: COPY (FROM f WHERE region = 'N') TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'north');
duckdb: COPY (FROM f WHERE region = 'S') TO '${dir}/sales/south.parquet';
duckdb: COPY (FROM f WHERE qty > 8) TO '${dir}/sales/rest.parquet';
table: sales parquet ${dir}/sales;
write: ${dir}/m.json
  {"name": "m", "fact": "sales", "partition": {"column": "sold", "then_by": ["region"]},
   "measures": {"total": "SUM(qty)"}, "indexes": [{"dimensions": []}]};
halite: CREATE MODEL FROM '${dir}/m.json';

halite: BUILD MODEL m WHERE region = 'N';
rows: SELECT segment, then_by, state FROM sys.segments == 2025-01-01_2025-02-01, N, fresh | 2025-02-01_2025-03-01, N, fresh;
rows: SELECT limited_to FROM sys.jobs == region in [N];
index: SELECT SUM(qty) FROM sales WHERE region = 'N';
index+source: SELECT region, SUM(qty) FROM sales GROUP BY region;
halite: BUILD MODEL m FROM '2025-02-01' WHERE region IN ('S', NULL);
index: SELECT region, SUM(qty) FROM sales WHERE sold >= DATE '2025-02-01' GROUP BY region;
index+source: SELECT region, SUM(qty) FROM sales GROUP BY region;
halite: BUILD MODEL m;
index: SELECT region, SUM(qty) FROM sales GROUP BY region;

-- A change to one region's file costs the others nothing.
duckdb: COPY (SELECT * REPLACE (qty * 100 AS qty) FROM f WHERE region = 'S') TO '${dir}/sales/south.parquet';
rows: SELECT DISTINCT then_by FROM sys.segments WHERE state = 'stale' == S;
index+source: SELECT region, SUM(qty) FROM sales GROUP BY region;
explain: (1 file);
halite: BUILD MODEL m;
rows: SELECT row_count FROM sys.jobs WHERE job_id = 4 == 2;
halite: BUILD MODEL m TO '2025-02-01' WHERE region = 'N' FORCE;
rows: SELECT row_count FROM sys.jobs WHERE job_id = 5 == 1;

halite: MERGE SEGMENTS OF m WHERE region = 'N';
rows: SELECT segment FROM sys.segments WHERE then_by = 'N' == 2025-01-01_2025-03-01;
rows: DROP SEGMENTS OF m WHERE region IS NULL == m, 1;
index: SELECT SUM(qty) FROM sales WHERE region IS NOT NULL;
index+source: SELECT region, SUM(qty) FROM sales GROUP BY region;

-- One region's rows are not lost with its files.
remove: ${dir}/sales/rest.parquet;
error 2BP01: BUILD MODEL m;
message: DROP SEGMENTS OF "m" UNDATED WHERE "region" IN ('O''Hare');
halite: DROP SEGMENTS OF "m" UNDATED WHERE "region" IN ('O''Hare');
halite: FREEZE SEGMENTS OF m WHERE region = 'S';
remove: ${dir}/sales/south.parquet;
duckdb: COPY (FROM f WHERE qty IN (2, 4, 16)) TO '${dir}/sales/late.parquet';
rows: SELECT region, SUM(qty) FROM sales GROUP BY 1 ORDER BY 1 == N, 9 | S, 1000 | null, 16;
source: SELECT MAX(qty) FROM sales WHERE region = 'N';
error 58P01: SELECT MAX(qty) FROM sales;

-- A frozen month takes in no new region.
halite: FREEZE SEGMENTS OF m TO '2025-03-01';
duckdb: COPY (SELECT DATE '2025-01-09' AS sold, 'W' AS region, 64 AS qty) TO '${dir}/sales/west.parquet';
rows: SELECT SUM(qty) FROM sales == 1025;
halite: BUILD MODEL m;
rows: SELECT SUM(qty) FROM sales == 1025;
halite: THAW SEGMENTS OF m TO '2025-03-01';
any: SELECT region, SUM(qty) FROM sales GROUP BY region;

error 42703: BUILD MODEL m WHERE regoin = 'N';
message: did you mean "region";
error 42601: BUILD MODEL m WHERE region > 'N';
error 42601: BUILD MODEL m WHERE region = 'N' AND region = 'S';
write: ${dir}/m.json
  {"name": "n", "fact": "sales", "partition": {"column": "sold", "then_by": ["qty / 2"]}, "indexes": [{"dimensions": []}]};
error 42: CREATE MODEL FROM '${dir}/m.json';
write: ${dir}/m.json
  {"name": "n", "fact": "sales", "partition": {"column": "sold", "then_by": ["qty"]}, "indexes": [{"dimensions": []}]};
halite: CREATE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL n WHERE qty IN (-1, '01');
rows: SELECT then_by FROM sys.segments WHERE model = 'n' == 1;
error 22: BUILD MODEL n WHERE qty = 'many';
error 22023: DROP SEGMENTS OF n WHERE qty = 0.6;

-- A whole name comes before the end of a longer one, and a freeze with no FROM leaves no earlier time open.
write: ${dir}/trips/notes.md
  Trips;
duckdb: COPY (SELECT sold, qty, region, {'region': 'N', 'port': 1} AS origin, {'port': 2} AS goal FROM f) TO '${dir}/trips/a.parquet';
table: trips parquet ${dir}/trips;
write: ${dir}/m.json
  {"name": "t", "fact": "trips", "partition": {"column": "sold", "then_by": ["origin.region", "region", "origin.port", "goal.port"]},
   "indexes": [{"dimensions": []}]};
halite: CREATE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL t;
rows: DROP SEGMENTS OF t WHERE region = 'N' == t, 2;
error 42702: DROP SEGMENTS OF t WHERE port = 1;
halite: BUILD MODEL t WHERE "goal.port" = 2;
halite: FREEZE SEGMENTS OF t TO '2025-03-01';
duckdb: COPY (SELECT * REPLACE (DATE '2025-04-01' AS sold) FROM trips) TO '${dir}/trips/b.parquet';
index: SELECT region, COUNT(*) FROM trips WHERE sold < DATE '2025-03-01' GROUP BY 1;
