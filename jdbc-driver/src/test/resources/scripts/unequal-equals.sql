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
source: SELECT CAST(MIN(d) AS VARCHAR) FROM t == SELECT '-0.0';
cube: AS SELECT MIN(d) FROM t GROUP BY k, d, positive, ARRAY[d];
index: SELECT CAST(MIN(d) AS VARCHAR), CAST(MAX(positive) AS VARCHAR), ARG_MAX(k, d) FROM t == SELECT '-0.0', '2.0', 2;
source: SELECT CAST(MAX(d) AS VARCHAR) FROM t WHERE k = 1;
source: SELECT CAST(ANY_VALUE(d) AS VARCHAR) FROM t WHERE k = 1;
source: SELECT CAST(MAX(ARRAY[d]) AS VARCHAR) FROM t WHERE k = 1 == SELECT '[-0.0]';
cube: AS SELECT SUM(id) FROM t GROUP BY d, CAST(d AS VARCHAR);
index: SELECT CAST(d AS VARCHAR), COUNT(*) FROM t GROUP BY 1;

-- A measure's state keeps the sign, also inside a list or a struct.
cube: AS SELECT MAX(ARRAY[d]), ANY_VALUE({'d': d}) FROM t GROUP BY k;
index: SELECT CAST(MAX(ARRAY[d]) AS VARCHAR), CAST((ANY_VALUE({'d': d})).d AS VARCHAR) FROM t WHERE k = 1 == SELECT '[-0.0]', '-0.0';

-- An aggregate that picks a row's value gives it unchanged. Of two zeros that tie, the negative is the lesser.
cube: AS SELECT ARG_MIN(d, id), ARG_MAX(ARRAY[d], id), ARG_MAX(d, positive), MEDIAN(d), ARRAY_AGG(d), MIN(ARRAY[d]), MAX(ARRAY[d]) FROM t GROUP BY k;
index: SELECT k, CAST(ARG_MIN(d, id) AS VARCHAR), CAST(MEDIAN(d) AS VARCHAR), CAST(QUANTILE_DISC(d, 0.3) AS VARCHAR) FROM t GROUP BY k;
index: SELECT CAST(ARG_MAX(ARRAY[d], id) AS VARCHAR), CAST(ARG_MAX(d, positive) AS VARCHAR), CAST(ARRAY_AGG(d)[40:41] AS VARCHAR),
  CAST(MIN(ARRAY[d]) AS VARCHAR), CAST(MAX(ARRAY[d]) AS VARCHAR) FROM t WHERE k < 2 == SELECT '[-0.0]', '-0.0', '[-0.0, 0.0]', '[-0.0]', '[0.0]';
source: SELECT id, CAST(ARG_MAX(d, id) OVER w AS VARCHAR), CAST(MEDIAN(d) OVER w AS VARCHAR) FROM t WHERE k = 1 WINDOW w AS (ORDER BY id ROWS 2 PRECEDING);
cube: AS SELECT COUNT(*) FROM t GROUP BY k, d, positive;
source: SELECT CAST(ARG_MAX(d, k) AS VARCHAR) FROM t WHERE k < 2;
index: SELECT ARG_MAX(positive, d) FROM t WHERE positive > 1;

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
index+source: SELECT COUNT(DISTINCT a.r), COUNT(DISTINCT b.r), BOOL_AND(a.r <> b.r)
  FROM parts, (SELECT SUM(RANDOM()) AS r FROM t) a, (SELECT SUM(RANDOM()) AS r FROM t) b == SELECT 1, 1, TRUE;
explain: Shared, as above;
index+source: SELECT SUM(k) FROM parts WHERE id IN (SELECT id FROM t ORDER BY id DESC LIMIT 10);
explain: Shared, as above;

-- Threads decide the last digits of a sum, and ties, so what a query reads twice is computed once.
duckdb: COPY (SELECT i % 50 AS k, i % 7 AS tie, i * 7919 % 10007 / 7 AS x FROM range(60000) r(i)) TO '${dir}/long.parquet' (ROW_GROUP_SIZE 2048);
table: many parquet ${dir}/long.parquet;
source: SELECT COUNT(*), MAX(n) FROM (SELECT k, COUNT(*) AS n, SUM(x) AS s FROM many GROUP BY k) a
  WHERE k < 40 AND (SELECT COUNT(*) FROM t WHERE t.id < a.s) = 120 == SELECT 40, 1200;
explain: Shared, as above;
source: SELECT COUNT(*), COUNT(tie) FROM (FROM many QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY tie) = 1) a
  WHERE (SELECT COUNT(*) FROM t WHERE t.id < a.x + 120) = 120 == SELECT 50, 50;
explain: Shared, as above;
source: SELECT id, (SELECT MAX(n) + COUNT(*) FROM (SELECT k, COUNT(*) AS n, SUM(x + o.id) AS s FROM many GROUP BY k) a
  WHERE (SELECT COUNT(*) FROM t WHERE t.id < a.s) = 120) FROM t o WHERE id < 2 == FROM (VALUES (0, 1250), (1, 1250));
explain: Shared, as above;
source: WITH w AS (SELECT k, COUNT(*) AS n, SUM(x) AS s FROM many GROUP BY k) SELECT k, n FROM w WHERE s = (SELECT MAX(s) FROM w)
  == SELECT k, COUNT(*) FROM many GROUP BY k ORDER BY SUM(x) DESC LIMIT 1;
explain: Shared, as above;
both: CREATE VIEW sums AS SELECT k, COUNT(*) AS n, AVG(x) AS s FROM many GROUP BY k HAVING k > 0;
source: SELECT COUNT(*), MIN(a.n) FROM sums a JOIN sums b ON a.s = b.s AND a.k = b.k WHERE b.k < 21 == SELECT 20, 1200;
explain: Shared, as above;
source: SELECT COUNT(*) FROM sums a WHERE s >= (SELECT MAX(s) FROM sums b WHERE b.k <= a.k AND b.k >= a.k) == SELECT 49;
source: WITH w AS (SELECT k, x FROM many ORDER BY tie LIMIT 9) SELECT COUNT(*) FROM (SELECT x FROM w EXCEPT ALL SELECT x + 0 * k FROM w) == SELECT 0;
source: WITH w AS (SELECT id FROM t ORDER BY -id LIMIT 3) SELECT (SELECT ARRAY_AGG(id) FROM w), (SELECT ARRAY_AGG(id + 1) FROM w)
  == SELECT [119, 118, 117], [120, 119, 118];
-- Rows that no reader wants are still spared, and those that one wants are kept.
source: WITH w AS (SELECT k, SUM(x / k) AS s FROM many GROUP BY k) SELECT a.s - b.s FROM w a, w b WHERE a.k = 1 AND b.k = 2;
source: WITH w AS (SELECT k, SUM(x) AS s FROM many GROUP BY k) SELECT a.k, b.k FROM w a LEFT JOIN w b ON b.k = 7 AND a.k = 1 WHERE a.k < 3;
source: WITH w AS (SELECT k, SUM(x) AS s FROM many GROUP BY k), u AS (SELECT k + 1 AS k, s FROM w UNION ALL SELECT k, -s FROM w)
  SELECT k, s FROM u WHERE k = 3 UNION ALL SELECT k, s FROM u WHERE k = 9 UNION ALL SELECT COUNT(*), MAX(s) FROM u WHERE s > 0;
source: SELECT k FROM (SELECT k, SUM(x / k) AS s FROM many GROUP BY k) a WHERE k > 47 AND (SELECT COUNT(*) FROM t WHERE t.id < a.s) > 0;
-- An item that reads an outer row is computed once for each.
source: SELECT id, (WITH w AS (SELECT SUM(d) AS s FROM t b WHERE b.id < t.id) SELECT MAX(a.s + b.s) FROM w a, w b) FROM t WHERE id < 9;
source: SELECT id, (WITH w AS (SELECT k, x FROM many WHERE k = t.id ORDER BY tie LIMIT 9)
  SELECT COUNT(*) FROM (SELECT x FROM w EXCEPT ALL SELECT x + 0 * k FROM w)) FROM t WHERE id < 2 == FROM (VALUES (0, 0), (1, 0));
explain: Shared, as above;
source: WITH o AS (SELECT id, (WITH w AS (SELECT id FROM t b WHERE b.id > t.id ORDER BY id LIMIT 2) SELECT SUM(a.id * b.id) FROM w a, w b) AS v FROM t WHERE id < 4)
  SELECT * FROM o, o p WHERE o.id + 1 = p.id;
-- Not so an item that differs for each round, nor a view's random values.
none: WITH RECURSIVE r(n) AS (SELECT 1.0::DOUBLE UNION ALL
  (WITH w AS (SELECT SUM(n) AS s FROM r) SELECT a.s + b.s FROM w a, w b WHERE a.s < 9)) FROM r == FROM (VALUES (1), (2), (4), (8), (16));
halite: CREATE VIEW lucky AS SELECT SUM(RANDOM()) AS s FROM t;
source: SELECT a.s = b.s FROM lucky a, lucky b == SELECT false;
-- A subquery that is written once has one value, though CASE, a tuple or an alias repeats it.
halite: CREATE VIEW shuffled AS SELECT id, RANDOM() AS r FROM t;
source: SELECT COUNT(CASE (SELECT id % 2 FROM shuffled WHERE id % 9 = o.id % 9 ORDER BY r LIMIT 1) WHEN 0 THEN 0 WHEN 1 THEN 1 END) FROM t o == SELECT 120;
source: SELECT BOOL_AND(((SELECT id % 2 FROM shuffled WHERE id % 9 = o.id % 9 ORDER BY r LIMIT 1), 1) IN ((0, 1), (1, 1))) FROM t o == SELECT true;
source: SELECT x = y FROM (SELECT (SELECT s FROM lucky) AS x, x AS y FROM range(1) WHERE x = x) == SELECT true;
source: SELECT COUNT(*) FROM (SELECT (SELECT MAX(r) FROM shuffled WHERE id = o.id) AS x FROM t o WHERE x < 0.5) WHERE x >= 0.5 == SELECT 0;
source: SELECT COUNT(*) FROM (SELECT (SELECT MAX(r) FROM shuffled WHERE id = o.id) AS x FROM t o GROUP BY id HAVING x < 0.5) WHERE x >= 0.5 == SELECT 0;
source: SELECT (SELECT s FROM lucky) = (SELECT s FROM lucky) == SELECT false;
-- Not so on rows for which it has not been computed, nor in another use of a view.
source: SELECT id, (SELECT COUNT(*) FROM t WHERE t.id < o.id) AS x FROM t o WHERE id < 5 OR x > 117;
both: CREATE VIEW ranked AS SELECT id, (SELECT COUNT(*) FROM t WHERE t.id < o.id) AS x FROM t o WHERE x < 3;
source: SELECT a.x, b.x, (SELECT MAX(x) FROM ranked c WHERE c.id < b.id) FROM ranked a, ranked b;
-- Two layouts would add the numbers in two orders.
cube: AS SELECT AVG(x) FROM many GROUP BY k, CUBE(tie);
index: SELECT COUNT(*), MIN(a.n) FROM sums a JOIN sums b ON a.s = b.s AND a.k = b.k WHERE b.k < 21 == SELECT 20, 1200;
