-- What looks the same and is not: the two zeros, and two draws of a subquery.
data: t SELECT i AS id, i % 3 AS k, [0.0::DOUBLE, -(0.0::DOUBLE), 1.0][1 + i % 3] AS d, (1 + i % 2)::DOUBLE AS positive
  FROM range(120) r(i);

-- A group and a window's partition have both zeros, whatever is asked of them afterwards.
source: SELECT n FROM (SELECT d, COUNT(*) AS n FROM t GROUP BY d) WHERE ATAN2(d, -1) > 0 AND d = 0 == SELECT 80;
source: SELECT COUNT(*) FROM t GROUP BY d HAVING ATAN2(d, -1) > 0 AND d = 0 == SELECT 80;
source: SELECT COUNT(*), MIN(n) FROM (SELECT d, COUNT(*) OVER (PARTITION BY d) AS n FROM t) WHERE COT(d) < 0 == SELECT 40, 80;

-- So does a cube's row.
cube: AS SELECT SUM(id) FROM t GROUP BY d, positive;
source: SELECT COUNT(*) FROM t WHERE ATAN2(d, -1) > 0;
source: SELECT CAST(d * 2 AS VARCHAR), COUNT(*) FROM t GROUP BY 1;
source: SELECT COUNT(DISTINCT CONCAT(d, '')), MIN(CAST(ARRAY[d] AS VARCHAR)) FROM t == SELECT 3, '[-0.0]';
source: SELECT COUNT(*) FROM t WHERE POWER(d, -1) < 0;
index: SELECT d, SUM(POWER(d, 2)), MAX(CAST(d > 0 AS VARCHAR)) FROM t GROUP BY d;
index: SELECT CAST(positive AS VARCHAR), COUNT(*) FROM t WHERE ATAN2(positive, -1) > 0 GROUP BY 1;
cube: AS SELECT SUM(id) FROM t GROUP BY d, CAST(d AS VARCHAR);
index: SELECT CAST(d AS VARCHAR), COUNT(*) FROM t GROUP BY 1;

-- A subquery that is written twice is drawn twice.
source: SELECT (SELECT SUM(RANDOM()) FROM t) = (SELECT SUM(RANDOM()) FROM t) == SELECT false;
source: SELECT COUNT(DISTINCT s) FROM (SELECT SUM(RANDOM()) AS s FROM t GROUP BY ROLLUP(k)
  UNION ALL SELECT SUM(RANDOM()) FROM t GROUP BY ROLLUP(k)) == SELECT 8;

-- One that is written once is drawn once, though a correlated subquery takes its values from it.
source: SELECT COUNT(*) FROM (SELECT id FROM t ORDER BY RANDOM() LIMIT 10) a
  WHERE (SELECT COUNT(*) FROM t WHERE t.id <= a.id) = a.id + 1 == SELECT 10;
source: SELECT COUNT(*) FROM (SELECT RANDOM() AS r FROM t) a WHERE (SELECT COUNT(*) FROM t WHERE t.id + 1 > a.r) = 120 == SELECT 120;
source: SELECT COUNT(*) FROM (SELECT k, MAX(RANDOM()) AS r FROM t GROUP BY k) a
  WHERE (SELECT COUNT(*) FROM t WHERE t.id + 1 > a.r) = 120 == SELECT 3;
source: WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM (SELECT n FROM r LIMIT 1) WHERE n < 5)
  SELECT n, (SELECT COUNT(*) FROM t WHERE t.id < r.n) FROM r;

-- Or though the cube and the source are each joined to it.
duckdb: COPY (FROM t) TO '${dir}/parts' (FORMAT parquet, PER_THREAD_OUTPUT);
table: parts parquet ${dir}/parts;
cube: AS SELECT SUM(k) FROM parts GROUP BY id;
duckdb: COPY (FROM t) TO '${dir}/parts/later.parquet';
index+source: SELECT COUNT(*), COUNT(DISTINCT id) FROM parts WHERE id IN (SELECT id FROM t ORDER BY RANDOM() LIMIT 10) == SELECT 20, 10;
index+source: SELECT COUNT(DISTINCT r) FROM parts, (SELECT SUM(RANDOM()) AS r FROM t) == SELECT 1;
index+source: SELECT SUM(k) FROM parts WHERE id IN (SELECT id FROM t ORDER BY id DESC LIMIT 10);
explain: Shared, as above;
