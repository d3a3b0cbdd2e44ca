-- An OFFSET counts whole row groups in place of reading them. This file has five of 2,048 rows.
duckdb: COPY (SELECT x AS k, 'v' || x AS v FROM range(10240) r(x)) TO '${dir}/t.parquet' (ROW_GROUP_SIZE 2048);
table: t PARQUET ${dir}/t.parquet;
source: SELECT * FROM t LIMIT 3 OFFSET 6143;
rows: SELECT k FROM t LIMIT 2 OFFSET 6143 == 6143 | 6144;
rows: SELECT row_groups_skipped FROM sys.last_query == 2;
rows: SELECT UPPER(v), k FROM t LIMIT 1 OFFSET 8192 == V8192, 8192;
rows: SELECT row_groups_read, row_groups_skipped FROM sys.last_query == 1, 4;
source: SELECT * FROM t OFFSET 10239;
source: SELECT * FROM t OFFSET 10240;
rows: SELECT row_groups_read, row_groups_skipped FROM sys.last_query == 0, 5;
source: SELECT * FROM t LIMIT 5 OFFSET 99999;
source: SELECT COUNT(*) FROM (SELECT 1 FROM t OFFSET 5000);
source: SELECT * FROM (SELECT * FROM t LIMIT 5000 OFFSET 3000) LIMIT 2 OFFSET 4000;

-- Several files, and a column from their folders.
duckdb: COPY (SELECT x // 3 AS part, x AS k FROM range(9) r(x)) TO '${dir}/parts' (FORMAT parquet, PARTITION_BY (part));
halite: CREATE EXTERNAL TABLE parts STORED AS PARQUET LOCATION '${dir}/parts';
rows: SELECT part, k FROM parts LIMIT 1 OFFSET 7 == 2, 7;
rows: SELECT row_groups_skipped FROM sys.last_query == 2;

-- Rows are dropped or added on the way to the offset.
source: SELECT * FROM t WHERE k % 2 = 0 LIMIT 2 OFFSET 2500;
source: SELECT * FROM t WHERE k >= 100 LIMIT 2 OFFSET 2500;
source: SELECT COUNT(*) FROM (SELECT * FROM t WHERE k IN (SELECT k * 2 FROM t) OFFSET 4500);
source: SELECT COUNT(*) FROM (SELECT k, UNNEST([1, 2]) FROM t OFFSET 4500);
source: SELECT k FROM t ORDER BY k DESC LIMIT 2 OFFSET 4500;

-- A skipped row still fails, and still draws.
error 22012: SELECT k FROM t WHERE 1 / (k - 5) < 9 LIMIT 1 OFFSET 5000;
error 22012: SELECT * FROM (SELECT 1 / (k - 5) AS q, RANDOM() FROM t) LIMIT 1 OFFSET 5000;
rows: SELECT k, r < 1 FROM (SELECT k, RANDOM() AS r FROM t LIMIT 1 OFFSET 5000) == 5000, true;
rows: SELECT row_groups_skipped FROM sys.last_query == 0;
duckdb: COPY (SELECT IF(x = 5, 1::BIGINT << 40, x) AS k FROM range(5000) r(x)) TO '${dir}/wide.parquet' (ROW_GROUP_SIZE 2048);
halite: CREATE EXTERNAL TABLE narrow (k INTEGER) STORED AS PARQUET LOCATION '${dir}/wide.parquet';
error 22003: SELECT k FROM narrow LIMIT 1 OFFSET 4500;

-- A text file's count is only an estimate.
duckdb: COPY (SELECT x AS k, REPEAT('v', x % 50 + 1) AS v FROM range(300) r(x)) TO '${dir}/text-1.csv';
duckdb: COPY (SELECT x AS k, 'v' AS v FROM range(300, 9000) r(x)) TO '${dir}/text-2.csv';
table: texts CSV ${dir}/text-*.csv;
source: SELECT k FROM texts LIMIT 2 OFFSET 8000;

-- A user's offset counts only the rows that they may see.
halite: CREATE USER ana;
halite: GRANT QUERY ON t TO ana;
halite: CREATE ROW FILTER late ON t TO ana USING (k >= 1000);
as: ana;
source: SELECT k FROM t LIMIT 1 OFFSET 5000 == VALUES (6000);
