-- The statements that look after segments, and FORCE on whatever would lose frozen rows.
halite: CREATE SCHEMA s;
data: sales SELECT DATE '2025-01-20' + CAST(i AS INT) AS day, i % 2 AS shop, i AS amount FROM range(60) r(i);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM sales GROUP BY shop;
halite: FREEZE SEGMENTS OF m TO '2025-02-01';
rows: SELECT state, frozen FROM sys.segments WHERE runs > 0 ORDER BY range_start == frozen, true | fresh, false | fresh, false;
error 2BP01: DROP MODEL m;
message: frozen rows of model "m", in segment 2025-01-01_2025-02-01; add FORCE;
error 2BP01: DROP TABLE sales CASCADE;
error 2BP01: DROP SEGMENTS OF m TO '2025-03-01';
error 2BP01: CREATE OR REPLACE MODEL m PARTITION BY day EVERY MONTH AS SELECT MAX(amount) FROM sales GROUP BY shop;
error 2BP01: CREATE OR REPLACE EXTERNAL TABLE sales (day DATE, shop INT, amount INT) STORED AS PARQUET LOCATION '${dir}/sales.parquet';
error 42601: DROP SEGMENTS OF m;
message: needs TO;

rows: THAW SEGMENTS OF m TO '2025-02-01' == m, 1;
halite: MERGE SEGMENTS OF m FROM '2025-02-01' TO '2025-04-01';
rows: SELECT segment, state FROM sys.segments ORDER BY 1 == 2025-01-01_2025-02-01, fresh | 2025-02-01_2025-04-01, fresh;
rows: SELECT kind FROM sys.jobs ORDER BY job_id == build | freeze | merge;
halite: FREEZE SEGMENTS OF m TO '2025-04-01';
rows: DROP SEGMENTS OF m TO '2025-02-01' FORCE == m, 1;
halite: CREATE OR REPLACE MODEL m PARTITION BY day EVERY MONTH AS SELECT MAX(amount) FROM sales GROUP BY day FORCE;
source: SELECT shop, SUM(amount) FROM sales GROUP BY shop;
halite: FREEZE SEGMENTS OF m TO '2025-04-01';
halite: DROP TABLE sales CASCADE FORCE;
true: SELECT COUNT(*) = 0 FROM sys.models;

-- A pinned table moves only when it is refreshed.
write: ${dir}/days/1.csv
  n
  1;
halite: CREATE EXTERNAL TABLE days STORED AS CSV LOCATION '${dir}/days' OPTIONS (pinned 'true');
write: ${dir}/days/2.csv
  n
  2;
rows: SELECT SUM(n) FROM days == 1;
halite: REFRESH TABLE days;
rows: SELECT SUM(n) FROM days == 3;
error 42P01: REFRESH TABLE dais;
