-- A model that was built after some frozen rows' files had gone does not answer for those rows.
duckdb: CREATE TABLE history AS FROM (VALUES
  (DATE '2025-01-05', 1, 10), (DATE '2025-01-20', 2, 20), (DATE '2025-02-03', 1, 40)) t(day, shop, amount);
duckdb: COPY (FROM history WHERE shop = 2) TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'oslo');
duckdb: COPY (FROM history WHERE shop = 1) TO '${dir}/sales/lima.parquet';
table: sales parquet ${dir}/sales;
data: shops FROM (VALUES (1, 'Lima'), (2, 'Oslo')) t(id, city);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM sales GROUP BY shop;
halite: FREEZE SEGMENTS OF m TO '2025-02-01';
halite: CREATE MODEL timely PARTITION BY day EVERY MONTH AS SELECT MIN(amount) FROM sales;
halite: BUILD MODEL timely;
halite: FREEZE SEGMENTS OF timely TO '2025-02-01';
remove: ${dir}/sales/oslo0.parquet;
rows: SELECT MIN(amount) FROM sales == 10;

-- Oslo did sell something, though no row that says so passes the filter.
halite: CREATE MODEL idle AS SELECT COUNT(*) FROM shops LEFT JOIN sales ON shop = id GROUP BY city, day;
halite: BUILD MODEL idle;
error 58P01: SELECT city, COUNT(*) FROM shops LEFT JOIN sales ON shop = id WHERE day IS NULL GROUP BY city;
index: SELECT city, COUNT(*) FROM shops LEFT JOIN sales ON shop = id WHERE day >= DATE '2025-02-01' GROUP BY city;
halite: CREATE MODEL lately AS SELECT COUNT(*) FROM shops LEFT JOIN sales ON shop = id AND day >= DATE '2025-02-01' GROUP BY city, day;
halite: BUILD MODEL lately;
index: SELECT city, COUNT(*) FROM shops LEFT JOIN sales ON shop = id AND day >= DATE '2025-02-01' WHERE day IS NULL GROUP BY city;

-- Freezing what is left of January does not make it whole, even once that is gone too.
halite: CREATE MODEL late PARTITION BY day EVERY MONTH AS SELECT SUM(amount), MAX(amount) FROM sales;
halite: BUILD MODEL late;
halite: FREEZE SEGMENTS OF late TO '2025-02-01';
rows: SELECT SUM(amount) FROM sales == 70;
error 58P01: SELECT MAX(amount) FROM sales;
index: SELECT MAX(amount) FROM sales WHERE day >= DATE '2025-02-01';
duckdb: COPY (FROM history WHERE day >= '2025-02-01') TO '${dir}/sales/lima.parquet';
rows: SELECT SUM(amount) FROM sales == 70;
error 58P01: SELECT MAX(amount) FROM sales;

-- Nothing shows whether two models that froze different files have the same rows, so the query must choose.
duckdb: COPY (SELECT DATE '2025-01-05' AS day, 3 AS n) TO '${dir}/visits' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'small');
table: visits parquet ${dir}/visits;
halite: CREATE MODEL sums PARTITION BY day EVERY MONTH AS SELECT SUM(n) FROM visits;
halite: BUILD MODEL sums;
halite: FREEZE SEGMENTS OF sums TO '2025-02-01';
duckdb: COPY (SELECT day, 5 AS n FROM visits) TO '${dir}/visits/other.parquet';
remove: ${dir}/visits/small0.parquet;
halite: CREATE MODEL peaks PARTITION BY day EVERY MONTH AS SELECT MAX(n) FROM visits;
halite: BUILD MODEL peaks;
halite: FREEZE SEGMENTS OF peaks TO '2025-02-01';
rows: SELECT SUM(n) FROM visits == 3;
error 58P01: SELECT MAX(n) FROM visits;
remove: ${dir}/visits/other.parquet;
error 58P01: SELECT MAX(n) FROM visits;
error 58P01: SELECT SUM(n) FROM visits;
message: from different files;
rows: SELECT /*+ MODEL(sums) */ SUM(n) FROM visits == 3;
rows: SELECT /*+ MODEL(peaks) */ MAX(n) FROM visits == 5;

-- Models that froze the same files both answer, whatever their segments' sizes.
data: days FROM (VALUES (DATE '2025-01-05', 1), (DATE '2025-01-06', 2), (DATE '2025-03-05', 4)) t(day, n);
halite: CREATE MODEL monthly PARTITION BY day EVERY MONTH AS SELECT SUM(n) FROM days;
halite: CREATE MODEL daily PARTITION BY day EVERY DAY AS SELECT MAX(n) FROM days;
halite: FREEZE SEGMENTS OF monthly TO '2025-04-01';
halite: MERGE SEGMENTS OF monthly;
halite: FREEZE SEGMENTS OF daily TO '2025-04-01';
remove: ${dir}/days.parquet;
rows: SELECT (SELECT SUM(n) FROM days), (SELECT MAX(n) FROM days) == 7, 4;
halite: DROP SEGMENTS OF daily FROM '2025-01-06' TO '2025-01-07' FORCE;
error 58P01: SELECT MAX(n) FROM days;
rows: SELECT SUM(n) FROM days == 7;
