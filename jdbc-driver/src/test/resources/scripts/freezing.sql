-- Freezing rows with no date, periods with no rows, and segments whose lookup is gone.
duckdb: CREATE TABLE f AS FROM (VALUES
  (DATE '2025-01-05', 1, 1), (DATE '2025-02-05', 1, 2), (DATE '2025-03-05', 1, 4), (DATE '2025-05-05', 1, 8), (NULL, 1, 16)) t(sold, shop, qty);
duckdb: COPY (FROM f WHERE qty IN (1, 8)) TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'dated');
duckdb: COPY (FROM f WHERE sold IS NULL) TO '${dir}/sales/undated.parquet';
table: sales parquet ${dir}/sales;
data: shop SELECT 1 AS id, 'Oslo' AS city;
cube: PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM sales JOIN shop ON shop = id GROUP BY city;

remove: ${dir}/sales/undated.parquet;
error 2BP01: BUILD MODEL m;
message: FREEZE SEGMENTS OF "m" UNDATED, or let them go with DROP SEGMENTS OF "m" UNDATED;
halite: BUILD MODEL m FROM '2025-01-01';
halite: FREEZE SEGMENTS OF m UNDATED;
halite: BUILD MODEL m;
rows: SELECT SUM(qty) FROM sales == 25;
error 2BP01: DROP SEGMENTS OF m UNDATED;
rows: DROP SEGMENTS OF m UNDATED FORCE == m, 1;
index: SELECT SUM(qty) FROM sales;

halite: FREEZE SEGMENTS OF m FROM '2025-02-01' TO '2025-04-15';
rows: SELECT segment, runs FROM sys.segments WHERE frozen == 2025-02-01_2025-04-01, 0;
duckdb: COPY (FROM f WHERE qty IN (2, 4)) TO '${dir}/sales/late.parquet';
rows: SELECT SUM(qty) FROM sales == 9;
halite: BUILD MODEL m FORCE;
halite: MERGE SEGMENTS OF m;
rows: SELECT SUM(qty) FROM sales == 9;
halite: THAW SEGMENTS OF m FROM '2025-03-01' TO '2025-04-01';
rows: SELECT SUM(qty) FROM sales == 13;
halite: THAW SEGMENTS OF m TO '2025-04-01';
index+source: SELECT SUM(qty) FROM sales;
halite: BUILD MODEL m;

-- Raw files that age out would take their undated rows with them, although newer files have more.
duckdb: COPY (SELECT sold - 365 AS sold, shop, qty FROM f WHERE qty IN (1, 16)) TO '${dir}/sales/old.parquet';
duckdb: COPY (FROM f WHERE sold IS NULL) TO '${dir}/sales/undated.parquet';
halite: BUILD MODEL m;
halite: FREEZE SEGMENTS OF m TO '2025-01-01';
remove: ${dir}/sales/old.parquet;
error 2BP01: BUILD MODEL m;
message: FREEZE SEGMENTS OF "m" UNDATED;
halite: FREEZE SEGMENTS OF m UNDATED;
rows: SELECT SUM(qty) FROM sales == 48;
remove: ${dir}/sales/undated.parquet;
halite: DROP SEGMENTS OF m UNDATED FORCE;
halite: DROP SEGMENTS OF m TO '2025-01-01' FORCE;

-- Times that are still to come stay open.
remove: ${dir}/shop.parquet;
error 58P01: BUILD MODEL m;
halite: FREEZE SEGMENTS OF m TO '9999-01-01';
true: SELECT BOOL_AND(frozen) AND SUM(runs) = 4 AND MAX(range_end) <= CURRENT_DATE FROM sys.segments;
reopen;
rows: SELECT city, SUM(qty) FROM sales JOIN shop ON shop = id GROUP BY city == Oslo, 15;
source: SELECT MAX(qty) FROM sales;
halite: BUILD MODEL m;
halite: MERGE SEGMENTS OF m;
rows: SELECT COUNT(*) FROM sys.segments WHERE runs > 0 == 4;
rows: SELECT city, SUM(qty) FROM sales JOIN shop ON shop = id GROUP BY city == Oslo, 15;

-- Merging frozen months does not freeze an empty one between them.
duckdb: COPY (FROM f WHERE qty IN (1, 4)) TO '${dir}/gaps' (FORMAT parquet, PER_THREAD_OUTPUT);
table: gaps parquet ${dir}/gaps;
halite: CREATE MODEL gapped PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM gaps;
halite: FREEZE SEGMENTS OF gapped FROM '2025-01-01' TO '2025-02-01';
halite: FREEZE SEGMENTS OF gapped FROM '2025-03-01' TO '2025-04-01';
halite: MERGE SEGMENTS OF gapped;
duckdb: COPY (FROM f WHERE qty = 2) TO '${dir}/gaps/february.parquet';
halite: BUILD MODEL gapped;
index: SELECT SUM(qty) FROM gaps;
