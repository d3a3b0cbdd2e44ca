data: t SELECT i::INT AS id, (i % 3)::INT AS g, CASE WHEN i % 4 > 0 THEN 'n' || i END AS s, NULLIF(i % 5, 0)::INT AS k FROM range(1, 13) r(i);

source: SELECT id FROM t ORDER BY id LIMIT 1 + 1 OFFSET ABS(-2) * 2;
source: SELECT id FROM t ORDER BY id OFFSET (3) LIMIT NULL;
source: SELECT id FROM t ORDER BY id LIMIT ? + 1 << [2];
error 0A000: SELECT id FROM t LIMIT id;
error 0A000: SELECT id FROM t LIMIT (SELECT 1);
error 22023: SELECT id FROM t LIMIT 1 - 2;
error 22012: SELECT id FROM t LIMIT 1 // 0;

rows: SELECT g FROM t ORDER BY g FETCH FIRST ROW WITH TIES == 0 | 0 | 0 | 0;
rows: SELECT g FROM t ORDER BY g DESC OFFSET 3 ROWS FETCH NEXT 2 ROWS WITH TIES == 2 | 1 | 1 | 1 | 1;
true: SELECT COUNT(*) = 0 FROM (SELECT g FROM t ORDER BY g OFFSET 1 FETCH FIRST 0 ROWS WITH TIES);
source: SELECT id, (SELECT COUNT(*) FROM (SELECT g FROM t u WHERE u.id <= t.id ORDER BY g FETCH FIRST 1 ROW WITH TIES)) FROM t
  == SELECT id, (SELECT COUNT(*) FROM (SELECT g FROM t u WHERE u.id <= t.id QUALIFY RANK() OVER (ORDER BY g) = 1)) FROM t;
error 42601: SELECT g FROM t FETCH FIRST ROW WITH TIES;

source: FROM t;
source: FROM t SELECT g, COUNT(*) WHERE id > 2 GROUP BY g ORDER BY 1;
source: WITH u AS (FROM t WHERE g = 1) FROM u WHERE id IN (FROM t SELECT k) UNION ALL FROM t LIMIT 100;
source: SELECT id DIV 5, -id div (2), id div, g div FROM t == SELECT id // 5, -id // 2, id, g FROM t;
source: SELECT id, FROM t WHERE s ~~ 'n%' AND s !~~ '%2' AND s ~~* 'N%' AND k NOT NULL ORDER BY s COLLATE "C";
source: SELECT a.id, c.id FROM t a LEFT JOIN t b JOIN t c ON c.id = b.g ON a.id = b.id;
source: SELECT g, k, COUNT(*) FROM t GROUP BY g, k WITH ROLLUP == SELECT g, k, COUNT(*) FROM t GROUP BY ROLLUP(g, k);
source: SELECT g, k, COUNT(*) FROM t GROUP BY g, k WITH CUBE == SELECT g, k, COUNT(*) FROM t GROUP BY CUBE(g, k);
source: SELECT SUM(1) FROM t GROUP BY 1.1000000000000001;
source: SELECT pg_catalog.upper(s) FROM t == SELECT upper(s) FROM t;

source: SELECT * FROM t UNPIVOT (v FOR name IN (g, k AS 'kay'));
source: SELECT u.name, COUNT(*), SUM(v) FROM t x UNPIVOT INCLUDE NULLS (v FOR name IN (id, k)) u GROUP BY 1;
source: SELECT * FROM (SELECT *, id * 2 AS d FROM t) UNPIVOT ((v, w) FOR name IN ((id, k), (g, d)));
source: SELECT * FROM (SELECT id, k FROM t) UNPIVOT (k FOR name IN (k));
error 42703: SELECT * FROM t UNPIVOT (v FOR name IN (g, missing));
error 42601: SELECT * FROM t UNPIVOT ((v, w) FOR name IN (g, k));

source: SELECT id, (k, s) IN ((1, 'n1'), (2, 'n2'), (2, 'n7'), (3, 'x'), (9, 'n5'), (7, 'a'), (7, 'b'), (1.5, 'n6')),
  (g, k) IN ((1, 1), (2, NULL), (0, id), (5, 5), (6, 6), (7, 7), (8, 8), (9, 9)) FROM t
  == SELECT id, k = 1 AND s = 'n1' OR k = 2 AND s IN ('n2', 'n7') OR k = 3 AND s = 'x' OR k = 9 AND s = 'n5' OR k = 7 AND s IN ('a', 'b')
  OR k = 1.5 AND s = 'n6', g = 1 AND k = 1 OR g = 2 AND NULL OR g = 0 AND k = id FROM t;
cube: AS SELECT SUM(id) FROM t GROUP BY g, k;
index: SELECT SUM(id) FROM t WHERE (g, k) IN ((1, 1), (2, 2), (0, 3), (5, 5), (6, 6), (7, 7), (8, 8), (9, 9));
index: SELECT SUM(id) FROM t WHERE (g, k) NOT IN ((1, 1), (2, 2), (4, 3), (5, 5), (6, 6), (7, 7), (8, 8), (9, 9))
  == SELECT SUM(id) FROM t WHERE NOT (g = 1 AND k = 1 OR g = 2 AND k = 2);

true: SELECT COUNT(*) FILTER (WHERE x = 0) = 0 FROM (SELECT NULLIF(FLOOR(RANDOM() * 2), 0) AS x FROM range(200));
true: SELECT COUNT(*) = 0 FROM range(200) WHERE RANDOM() BETWEEN 0.6 AND 0.4;

source: SELECT id, (WITH RECURSIVE r(n) AS (SELECT t.g UNION ALL SELECT n + 1 FROM r WHERE n < t.k) SELECT SUM(n) FROM r) FROM t;
source: SELECT id, x.* FROM t, LATERAL (WITH RECURSIVE r(n) AS (SELECT t.id UNION SELECT u.g FROM r JOIN t u ON u.id = n) FROM r) x;
source: SELECT id FROM t WHERE EXISTS (WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n * 2 FROM r WHERE n < t.id) FROM r WHERE n = t.id);
source: SELECT id, (SELECT SUM((WITH RECURSIVE r(n) AS (SELECT u.g UNION ALL SELECT n + 1 FROM r WHERE n < t.g) SELECT COUNT(*) FROM r))
  FROM t u WHERE u.id < t.k) FROM t;
error 0A000: WITH a AS (SELECT RANDOM() AS r), b AS (FROM a) SELECT x.r = y.r FROM b x, b y;

source: SELECT LIST(id), STRING_AGG(s, ','), FIRST(s), LAST(k) FROM (FROM t ORDER BY id DESC);
source: SELECT id, STRING_AGG(s, ',') OVER (PARTITION BY g ORDER BY id DESC), ARRAY_AGG(k) OVER (ORDER BY id ROWS 1 PRECEDING) FROM t;
source: SELECT g, FIRST(s ORDER BY id DESC), LAST(k ORDER BY s, id), SUM(id ORDER BY k) FROM t GROUP BY g;
source: SELECT MODE(g), MODE() WITHIN GROUP (ORDER BY g), MEDIAN(s), QUANTILE_DISC(s, [0.1, 0.9]) FROM t WHERE id < 11;
source: SELECT MEDIAN(x)::VARCHAR, QUANTILE_DISC(x, 0.3)::VARCHAR FROM (SELECT (id + 12345678901234567890.12)::DECIMAL(30,2) AS x FROM t)
  == SELECT '12345678901234567896.62', '12345678901234567894.12';
source: SELECT g, REGR_COUNT(k, id), REGR_AVGX(k, id), REGR_AVGY(k, id), REGR_SXX(k, id), REGR_SYY(k, id), REGR_SXY(k, id),
  REGR_SLOPE(k, id), REGR_INTERCEPT(k, id), REGR_R2(k, id), REGR_R2(g, id), REGR_R2(id, g) FROM t GROUP BY g;

none: SELECT '2025-01-01 10:00:00.678'::TIMESTAMP(0), CAST('2025-01-01 10:00:00.6789' AS TIMESTAMP(3)), TRIM(CHR(160) || 'a '),
  REVERSE('e' || CHR(769) || 'a'), TRY_CAST('1_000' AS INT), '0x1F'::INT, TRY_CAST('_1' AS INT), TRY_CAST('0x1F' AS DOUBLE),
  TIMEZONE('EST', TIMESTAMP '2025-07-01'), STRIP_ACCENTS('Crème'), UNHEX('161'), FROM_BASE64('YQ==');
source: SELECT TIME_BUCKET(INTERVAL 15 MINUTE, x, TIMESTAMP '2025-01-01 00:05'), TIME_BUCKET(INTERVAL 2 MONTH, x, TIMESTAMP '2024-02-10'),
  TIME_BUCKET(INTERVAL 1 DAY, x, INTERVAL 5 HOUR), DAYS_IN_MONTH(x), MAKE_DATE(id) FROM (SELECT id, TIMESTAMP '2025-01-01' + TO_HOURS(id * 100) AS x FROM t);
rows: SELECT MONTHS_BETWEEN(TIMESTAMP '1997-02-28 10:30:00', DATE '1996-10-30'), SUBSTRING_INDEX('a.b.c', '.', -2), WIDTH_BUCKET(5.35, 0.024, 10.06, 5),
  REGEXP_COUNT('a1b22', '[0-9]+'), REGEXP_SUBSTR('a', '[0-9]') IS NULL, UNIX_DATE(DATE '1970-01-03'), UNIX_TIMESTAMP('02/01/1970', 'dd/MM/yyyy'),
  CONVERT_TIMEZONE('UTC', 'Asia/Tokyo', TIMESTAMP '2025-01-01')::VARCHAR, TIMESTAMP_MILLIS(1500)::VARCHAR, NANVL('nan', 2) + HYPOT(3, 4)
  == 3.94959677, b.c, 3, 2, true, 2, 86400, 2025-01-01 09:00:00, 1970-01-01 00:00:01.5+00, 7.0;
rows: SELECT TO_CHAR(id * 1000.5, 'FM9G990D00'), TO_CHAR(id / 4, 'FM0.00%') FROM t WHERE id = 3 == 3,001.50, 0.75%;
none: SELECT LOG1P(1), EXPM1(1), DATE_BIN('1 hour', TIMESTAMP '2025-01-01 10:10', TIMESTAMP '2001-01-01 00:30'), TIMESTAMP_MICROS(5),
  CHARINDEX('a', 'ba'), GETDATE() = CURRENT_TIMESTAMP(6)
  == SELECT LN(2), EXP(1) - 1, TIMESTAMP '2025-01-01 09:30', TIMESTAMPTZ '1970-01-01 00:00:00.000005+00', 2, TRUE;
source: SELECT * FROM (SELECT id AS "Jan", k AS "Feb" FROM t) UNPIVOT (v FOR name IN (jan, FEB));
source: SELECT * FROM (t JOIN (SELECT id, g AS h FROM t) u USING (id)) UNPIVOT (v FOR name IN (id, H));
index: SELECT g, SUM(k > 2), SUM(SUM(k > 2)) OVER (ORDER BY g) FROM t GROUP BY g;
none: SELECT NULLIF(RANDOM(), 2) < 1;
explain: OF (RANDOM());
