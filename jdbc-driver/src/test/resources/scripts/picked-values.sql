-- Aggregates that pick one value of a group, with ties, NULLs, both zeros, NaN and wide characters.
duckdb: CREATE MACRO sample(first, last) AS TABLE SELECT
  x AS id, DATE '2025-01-20' + (x % 40)::INTEGER AS day, NULLIF(x % 5, 4) AS g,
  CASE WHEN x % 7 > 0 THEN x * x % 23 - 5 END AS n,
  ['-0.0', '0.0', 'NaN', NULL, '1.5', '-2', 'Infinity'][1 + x * x // 3 % 7]::DOUBLE AS d,
  ['', 'é', '😀', 'ｚ', NULL, 'a'][1 + x * x // 5 % 6] AS s,
  'é' || hash(x) AS word,
  (x * x % 5 * IF(x % 50 = 0, 100000000000000000000, 1))::DECIMAL(30, 1) AS wide
  FROM range(first, last) r(x);
duckdb: COPY (FROM sample(0, 300)) TO '${dir}/t' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'first');
table: t parquet ${dir}/t;

source: SELECT g, MODE(n), MODE(s) FROM t GROUP BY g
  == SELECT g,
    (SELECT n FROM t WHERE g IS NOT DISTINCT FROM o.g AND n IS NOT NULL GROUP BY n ORDER BY COUNT(*) DESC, n LIMIT 1),
    (SELECT s FROM t WHERE g IS NOT DISTINCT FROM o.g AND s IS NOT NULL GROUP BY s ORDER BY COUNT(*) DESC, s LIMIT 1)
  FROM t o GROUP BY g;
source: SELECT MODE(d), MODE(wide), MODE(n) FILTER (WHERE id < 0), MODE(DISTINCT n) FROM t
  == SELECT (SELECT d FROM t WHERE d IS NOT NULL GROUP BY d ORDER BY COUNT(*) DESC, d LIMIT 1),
    (SELECT wide FROM t GROUP BY wide ORDER BY COUNT(*) DESC, wide LIMIT 1), NULL::BIGINT, MIN(n) FROM t;
source: SELECT g, FIRST(s ORDER BY n), LAST(n ORDER BY d DESC NULLS FIRST), FIRST(d ORDER BY s, n DESC), LAST(word ORDER BY wide), FIRST(s) FROM t GROUP BY g
  == SELECT g, FIRST(s ORDER BY n, s), LAST(n ORDER BY d + 0 DESC NULLS FIRST, n), FIRST(d ORDER BY s, n DESC, d), LAST(word ORDER BY wide, word), MIN(s) FROM t GROUP BY g;
source: SELECT g, ARG_MAX(s, d), ARG_MIN(d, n), ARG_MAX(wide, day), MIN(word), MAX(word) FROM t GROUP BY g
  == SELECT g, FIRST(s ORDER BY d DESC, s) FILTER (WHERE s IS NOT NULL), FIRST(d ORDER BY n, d) FILTER (WHERE d IS NOT NULL),
    FIRST(wide ORDER BY day DESC, wide), MIN(word), MAX(word) FROM t GROUP BY g;
source: SELECT g, MEDIAN(n), QUANTILE_CONT(id, [0, 0.3, 1]), QUANTILE_DISC(d, [0.2, 0.5, 1]), QUANTILE_CONT(id, -0.1),
  QUANTILE_DISC(n, [0, 0.1, 0.2, 0.4, 0.6, 0.8, 1]) FROM t GROUP BY g;
source: SELECT g, ARRAY_AGG(s ORDER BY n DESC, id), STRING_AGG(s, '' ORDER BY d, word), ARRAY_AGG(n) FROM t GROUP BY g
  == SELECT g, ARRAY_AGG(s ORDER BY n DESC, id), STRING_AGG(s, '' ORDER BY d, word), ARRAY_AGG(n ORDER BY n) FROM t GROUP BY g;
source: SELECT ARRAY_AGG(s), MEDIAN(s), ARRAY_AGG(d), COLLECT_SET(s), COLLECT_SET({'n': n}) FROM t
  == SELECT LIST(s ORDER BY s), MEDIAN(s), LIST(d ORDER BY d), LIST_SORT(LIST_DISTINCT(LIST(s))), LIST_SORT(LIST(DISTINCT {'n': n})) FROM t;
source: SELECT g, COUNT(DISTINCT (n, s)), COUNT(DISTINCT (d, (s, wide))), COUNT(DISTINCT CASE WHEN id % 3 > 0 THEN (n, s) END) FROM t GROUP BY g;
source: SELECT COUNT(DISTINCT (n, d)), CARDINALITY(ARRAY_AGG(DISTINCT CASE WHEN id % 3 > 0 THEN (n, s) END)) FROM t
  == SELECT COUNT(DISTINCT (n, d)), COUNT(DISTINCT CASE WHEN id % 3 > 0 THEN (n, s) END) + 1 FROM t;

-- One stored list serves both its ends, and one of text both MODE and MEDIAN.
cube: PARTITION BY day EVERY MONTH AS SELECT ARRAY_AGG(n ORDER BY id), MODE(s), MEDIAN(n), MEDIAN(DISTINCT id), ARG_MAX(word, id) FROM t GROUP BY g;
index: SELECT g, FIRST(n ORDER BY id), LAST(n ORDER BY id), MEDIAN(s), MEDIAN(n), MEDIAN(DISTINCT id), ARG_MAX(word, id) FROM t GROUP BY g;
duckdb: COPY (FROM sample(300, 350)) TO '${dir}/t/late.parquet';
index+source: SELECT FIRST(n ORDER BY id), LAST(n ORDER BY id), MODE(s), MEDIAN(n), MEDIAN(DISTINCT id), ARG_MAX(word, id) FROM t
  == SELECT FIRST(n ORDER BY id), LAST(n ORDER BY id), (SELECT s FROM t WHERE s IS NOT NULL GROUP BY s ORDER BY COUNT(*) DESC, s LIMIT 1),
    MEDIAN(n), MEDIAN(DISTINCT id), ARG_MAX(word, id) FROM t;
