-- A merge changes no answer, so it leaves out the frozen segments that today's files would not give again.
duckdb: CREATE TABLE f AS FROM (VALUES
  (DATE '2025-01-05', 1, 1), (DATE '2025-01-20', 1, 2), (DATE '2025-02-05', 1, 4), (DATE '2025-03-05', 1, 8),
  (DATE '2025-01-25', 1, 16), (DATE '2025-02-25', 1, 32)) t(sold, shop, qty);

-- A late file is in February, and not in January, which was frozen before it came.
duckdb: COPY (FROM f WHERE qty < 16) TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT);
table: sales parquet ${dir}/sales;
cube: PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM sales GROUP BY DATE_TRUNC('month', sold);
halite: FREEZE SEGMENTS OF m TO '2025-02-01';
duckdb: COPY (FROM f WHERE qty >= 16) TO '${dir}/sales/late.parquet';
halite: FREEZE SEGMENTS OF m TO '2025-04-01';
halite: CREATE MODEL whole PARTITION BY sold EVERY MONTH AS SELECT MAX(qty) FROM sales;
halite: FREEZE SEGMENTS OF whole TO '2025-04-01';
rows: SELECT SUM(qty) FROM sales WHERE sold >= DATE '2025-01-10' == 46;
halite: MERGE SEGMENTS OF m;
rows: SELECT SUM(qty) FROM sales WHERE sold >= DATE '2025-01-10' == 46;
rows: SELECT segment FROM sys.segments WHERE model = 'm' AND runs > 0 == 2025-01-01_2025-02-01 | 2025-02-01_2025-04-01;
remove: ${dir}/sales/late.parquet;
rows: SELECT MAX(qty) FROM sales == 32;
error 58P01: SELECT SUM(qty) FROM sales;

-- With no time dimension, a merged run cannot answer for one month. The source has other rows by now.
duckdb: COPY (FROM f WHERE qty < 4) TO '${dir}/visits' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'january');
duckdb: COPY (FROM f WHERE qty IN (4, 8)) TO '${dir}/visits/rest.parquet';
table: visits parquet ${dir}/visits;
data: shops SELECT 1 AS id, 'Oslo' AS city;
halite: CREATE MODEL v PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM visits JOIN shops ON shop = id GROUP BY city;
halite: FREEZE SEGMENTS OF v TO '2025-04-01';
duckdb: COPY (FROM f WHERE qty = 16) TO '${dir}/visits/late.parquet';
remove: ${dir}/visits/rest.parquet;
halite: MERGE SEGMENTS OF v;
rows: SELECT SUM(qty) FROM visits WHERE sold < DATE '2025-02-01' == 3;
rows: SELECT SUM(qty) FROM visits WHERE sold >= DATE '2025-03-01' == 8;
rows: SELECT MAX(qty) FROM visits WHERE sold < DATE '2025-02-01' == 16;

-- So has a lookup.
data: stays FROM f;
halite: CREATE MODEL s PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM stays JOIN shops ON shop = id GROUP BY city;
halite: FREEZE SEGMENTS OF s TO '2025-04-01';
duckdb: COPY (SELECT 1 AS id, 'Bergen' AS city) TO '${dir}/shops.parquet';
halite: MERGE SEGMENTS OF s;
rows: SELECT city, SUM(qty) FROM stays JOIN shops ON shop = id WHERE sold < DATE '2025-02-01' GROUP BY city == Oslo, 19;
