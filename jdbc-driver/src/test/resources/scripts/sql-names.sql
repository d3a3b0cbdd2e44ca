-- Names, spellings and literals that Calcite would take for others.
data: t FROM (VALUES (1, 30, 'x', 1), (2, 10, 'y', 1), (3, 20, '1.4', 2), (4, NULL, NULL, 2), (NULL, 5, 'x', 3)) v(a, b, s, k);
data: u FROM (VALUES (1, 100, 7), (2, 200, 8), (4, 400, 9)) v(k, c, a);
data: w FROM (VALUES (1, 9, 5, {'c': -1}), (2, 8, 4, {'c': -2})) v(a, a0, a_2, u);

-- A repeated column gets a name that no other has, and only once its own query is done with it.
source: SELECT a0, a_2 FROM (SELECT * FROM t, w);
source: SELECT * FROM (SELECT *, -k AS K FROM t JOIN u USING (k));
source: WITH q AS (SELECT *, -a AS a FROM t) SELECT a, a_2 FROM q == SELECT a, -a FROM t;
source: SELECT * FROM (SELECT a, -a AS a FROM t ORDER BY a LIMIT 1);
source: SELECT a x, b x FROM t WHERE x > 5 ORDER BY x;
source: WITH q AS (FROM t) (SELECT a AS b, b AS a, COUNT(*) FROM q GROUP BY a, b LIMIT 9) ORDER BY a;
source: FROM (SELECT k, s, b FROM t) PIVOT (SUM(b) FOR s IN (x, b));

-- In a subquery.
source: SELECT (SELECT u.c FROM w WHERE a = 1) FROM u;
source: SELECT k, (SELECT COUNT(*) + k FROM w WHERE w.a <= k), (SELECT MAX(k) FROM u) FROM t FULL JOIN u USING (k);
source: FROM t JOIN u USING (k), LATERAL (SELECT b + 1 AS z);
source: SELECT ARRAY(SELECT -a AS a FROM t ORDER BY t.a), ARRAY(SELECT DISTINCT ON (k) a FROM t ORDER BY k, b),
  ARRAY(WITH q AS (FROM t) SELECT a FROM q ORDER BY ALL DESC);
none: SELECT ARRAY(SELECT COUNT(k) FROM (VALUES (1, 1), (1, 1), (1, 1), (2, 1), (2, 2)) v(g, k) GROUP BY g ORDER BY COUNT(DISTINCT k));
none: SELECT TIMESTAMP '2025-01-01' IN (SELECT DATE '2025-01-01'), 2 IN (SELECT TRUE), '2' > ALL (SELECT 1);
error 42804: SELECT s > ALL (SELECT 1) FROM t;
error 42601: SELECT a IN (SELECT k, c FROM u) FROM t;
message: too many columns;

-- Grouping.
source: SELECT 'x', COUNT(*) OVER () FROM t GROUP BY ALL == SELECT 'x', 5 FROM t;
source: SELECT k, GROUPING(k) FROM t GROUP BY GROUPING SETS ((k), (), ());
source: SELECT k, COUNT(*) FROM t GROUP BY CUBE(k, (k, s));
source: SELECT k, COUNT(*) FROM t GROUP BY GROUPING SETS (ROLLUP(k, k), s);
none: SELECT z, (SELECT COUNT(y) FROM (SELECT z AS y)) FROM (SELECT 1 AS z) GROUP BY ROLLUP(z);

-- Literals and comments.
source: SELECT (a * 0.1)::VARCHAR, (a * 1e-1)::VARCHAR FROM t GROUP BY 1, 2;
none: SELECT x::BIGINT FROM (SELECT 16777217 AS x UNION ALL SELECT 2::FLOAT UNION ALL SELECT 1e0);
none: SELECT E'\xc3\xa9\303\251\q\7''\\', (-0e0)::VARCHAR, 1 /***/ + 2 /**/;
none: SELECT E'\u00e9\ud83d\ude00\U0001F600' == SELECT 'é😀😀';
error 22021: SELECT E'\xff';
error 42601: SELECT E'\ud83d';
none: SELECT INTERVAL '1 day'::VARCHAR, (INTERVAL (1e2) DAY)::VARCHAR, (INTERVAL '.5' DAY)::VARCHAR;

-- Two random calls stay two, and one stays one.
true: SELECT MAX(q) < 0.5 AND MAX(r) > 0.5 FROM (SELECT RANDOM() r, RANDOM() q FROM range(2000) ORDER BY q LIMIT 100);
true: SELECT BOOL_OR(q <> r) FROM (SELECT DISTINCT RANDOM() q, RANDOM() r FROM range(9));
true: SELECT BOOL_OR(p <> q) FROM (SELECT ROW_NUMBER() OVER (ORDER BY RANDOM()) p, ROW_NUMBER() OVER (ORDER BY RANDOM()) q FROM range(99));
true: SELECT MAX(n) = 5 FROM (SELECT ROW_NUMBER() OVER (ORDER BY RANDOM()) n FROM range(99) QUALIFY n <= 5);
true: SELECT MIN(q) = 1 FROM (SELECT FLOOR(RANDOM() * 2) q, SUM(RANDOM()) s FROM range(99) GROUP BY q HAVING q = 1 AND s > 0);
error 0A000: SELECT RANDOM() AS r FROM t WHERE r < 0.5;
error 0A000: SELECT (SELECT RANDOM()) AS r, r + 1 FROM t;
error 0A000: SELECT FLOOR(RANDOM() * 2) = ANY ([0, 1]);
halite: CREATE VIEW lucky AS SELECT RANDOM() AS r;
error 0A000: WITH q AS (FROM lucky) SELECT a.r = b.r FROM q a, q b;

-- Rows that a plan reads twice are drawn once.
none: SELECT COUNT(i), COUNT(DISTINCT i) FROM (SELECT 1) FULL JOIN (SELECT i, RANDOM() r FROM range(200) v(i)) ON r < (SELECT 0.5);
none: SELECT COUNT(i), COUNT(DISTINCT i) FROM (SELECT 1) FULL JOIN range(200) v(i) ON RANDOM() < (SELECT 0.5) == SELECT 200, 200;
none: SELECT COUNT(*) FROM range(200) v(i) WHERE (1 IN (SELECT CASE WHEN RANDOM() < 0.5 THEN 1 END + 0 * i)) IS FALSE;
true: SELECT COUNT(DISTINCT x) = 2 FROM (SELECT (RANDOM() < 0.5) IN (SELECT TRUE) x FROM range(200));
none: SELECT COUNT(*) FROM range(200) v(i) WHERE (RANDOM() < 0.5) IN (VALUES (TRUE), (FALSE));
none: SELECT COUNT((SELECT MAX(z) FROM range(3) x(z) WHERE z > COALESCE(j - 999, -1))) FROM range(200) v(i)
  LEFT JOIN range(200) w(j) ON i = j AND RANDOM() < 0.5 == SELECT 200;
true: SELECT COUNT(DISTINCT s) = 1 FROM (SELECT SUM(i) s FROM range(999) v(i) WHERE RANDOM() < 0.5 GROUP BY GROUPING SETS ((), ()));
source: SELECT a, a IN (SELECT u.k FROM u WHERE u.k >= t.k ORDER BY u.k LIMIT 2), a > ALL (SELECT x.a FROM t x WHERE x.k = t.k LIMIT 5) FROM t;

-- Names in FROM.
source: SELECT * EXCLUDE (t.k), * EXCLUDE (u.k), * EXCLUDE (t.k, u.k) FROM t FULL JOIN u USING (k);
source: SELECT * EXCLUDE (t.k, u.k) FROM t LEFT JOIN u USING (k) LEFT JOIN (SELECT 3 k, 4 z) USING (k);
error 42703: SELECT * EXCLUDE (w.k) FROM t FULL JOIN u USING (k);
source: WITH q(p) AS (FROM t) SELECT p, q.b, x.*, v.* FROM q, u x(c), (VALUES (1, 2)) v(z);
none: WITH RECURSIVE q(p) AS (SELECT 1, 2 z UNION ALL SELECT p + 1, z FROM q WHERE p < 3) FROM q;
source: FROM t FULL JOIN u USING (k), LATERAL (SELECT k + 1 AS z), UNNEST([k, 1]) e(e) WHERE z > 1;
source: SELECT b FROM t JOIN u USING (k) JOIN w ON w.a = (SELECT k);
source: SELECT b, c, z FROM t, u JOIN (SELECT 1 AS one) ON k = one AND (SELECT a) > b - 9 CROSS JOIN UNNEST([k]) e(z);
error 42702: SELECT 1 FROM t, u JOIN w ON a = 1;
error 42702: SELECT k FROM t, u JOIN w ON k = 1;
error 42702: SELECT 1 FROM t, u, LATERAL (SELECT k) CROSS JOIN w;

-- Precisions, other engines' hints, and a comparison after a test.
none: SELECT [x, NULL]::TIMESTAMP(0)[]::VARCHAR, {a: x, b: 1, c: MAP {1: [x]}}::STRUCT(a TIMESTAMP(3), b INT, c MAP(INT, TIMESTAMP(0)[]))::VARCHAR
  FROM (VALUES (TIMESTAMP '2025-01-01 10:00:00.6789'), (NULL)) v(x);
source: /*+ it's */ SELECT /*+ INDEX(t ix) SET_VAR(x=1) MODEL_PRIORITY(m) */ a /*+ MODEL(m) */ FROM t /*+*/ WHERE a > 1;
error 42704: SELECT /* a */ /*+ INDEX(t ix) model("a)b") */ /* b */ a FROM t;
message: "a)b";
error 42601: SELECT /*+ MODEL(a b) */ a FROM t;
message: in the MODEL hint;
source: SELECT a IS NULL = (b > 5), a IS NOT NULL <> b IS NULL, a ISNULL = TRUE, NOT a > 1 IS TRUE = FALSE FROM t;
