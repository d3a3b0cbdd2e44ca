-- Subqueries of every kind, set operations and outer joins, with NULLs and duplicates on both sides.
data: a FROM (VALUES (1, 10), (1, 10), (2, 20), (3, NULL), (NULL, 40), (5, 50)) t(k, x);
data: b FROM (VALUES (1, 5), (1, 15), (2, NULL), (NULL, 40), (4, 0), (4, 0)) t(k, y);
data: c FROM (VALUES (1, 'p'), (2, 'q'), (4, 'r')) t(k, z);

source: SELECT * FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND y > x);
source: SELECT * FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k);
source: SELECT * FROM a WHERE k IN (SELECT k FROM b);
source: SELECT * FROM a WHERE k NOT IN (SELECT k FROM b);
source: SELECT * FROM a WHERE k NOT IN (SELECT k FROM c);
source: SELECT * FROM a WHERE k NOT IN (SELECT k FROM c WHERE k > 9);
source: SELECT k, k IN (SELECT k FROM b), k IN (SELECT k FROM c), x NOT IN (SELECT y FROM b WHERE b.k = a.k) FROM a;
source: SELECT k, (k, x - 5) IN (SELECT k, y FROM b) FROM a == SELECT k, (SELECT CASE WHEN bool_or(a.k = b.k AND x - 5 = y) THEN true
  WHEN bool_or((a.k = b.k AND x - 5 = y) IS NULL) THEN NULL ELSE false END FROM b) FROM a;
source: SELECT x, x > ANY (SELECT y FROM b), x > ALL (SELECT y FROM b WHERE b.k = a.k), x <> ALL (SELECT k FROM c) FROM a;
source: SELECT * FROM a WHERE x = 50 OR EXISTS (SELECT 1 FROM b WHERE b.k = a.k);

-- A count over no rows is zero.
source: SELECT k, (SELECT COUNT(*) FROM b WHERE b.k = a.k), (SELECT COALESCE(SUM(y), -1) FROM b WHERE b.k = a.k) FROM a;
source: SELECT * FROM a WHERE 0 = (SELECT COUNT(y) FROM b WHERE b.k = a.k);
source: SELECT k, (SELECT COUNT(*) FROM b WHERE b.k < a.k OR a.k IS NULL) FROM a;
source: SELECT k, (SELECT COUNT(*) FROM b WHERE b.k = a.k HAVING COUNT(*) <> 1) FROM a;
source: SELECT k, (SELECT SUM(y * a.x) FROM b WHERE b.k = a.k) FROM a;
-- Only groups that an outer row asks for may fail.
source: SELECT k, (SELECT SUM(100 / y) FROM b WHERE b.k = a.k) FROM a;
source: SELECT k, (SELECT y FROM b WHERE b.k = a.k) FROM a WHERE k > 1;
error 21000: SELECT k, (SELECT y FROM b WHERE b.k = a.k) FROM a;
error 21000: SELECT (SELECT k FROM c);

-- References from deep inside.
source: SELECT k, (SELECT y FROM b WHERE b.k <= a.k ORDER BY y DESC LIMIT 1 OFFSET 1) FROM a;
source: SELECT * FROM a WHERE EXISTS (SELECT 1 FROM c WHERE EXISTS (SELECT 1 FROM b WHERE b.k = c.k AND y < a.x));
source: SELECT k, (SELECT MAX(n) FROM (SELECT b.k, COUNT(*) AS n FROM b WHERE y < a.x GROUP BY b.k)) FROM a;
source: SELECT k, (SELECT SUM(v) FROM (SELECT y AS v FROM b WHERE b.k = a.k UNION ALL SELECT a.x)) FROM a;
source: SELECT k, (SELECT MAX(r) FROM (SELECT RANK() OVER (ORDER BY y) AS r FROM b WHERE y < a.x)) FROM a;
source: SELECT k, (SELECT COUNT(*) FROM (SELECT * FROM b WHERE y < a.x) l FULL JOIN c ON l.k = c.k) FROM a;
source: SELECT k, (SELECT SUM(n) FROM (SELECT y, COUNT(*) + 1 AS n FROM b WHERE b.k = a.k GROUP BY ROLLUP(y))) FROM a
  == SELECT k, (SELECT COUNT(*) * 2 + COUNT(DISTINCT COALESCE(y, -1)) + 1 FROM b WHERE b.k = a.k) FROM a;
source: SELECT k, SUM(x) FROM a GROUP BY k HAVING SUM(x) > (SELECT MIN(y) FROM b WHERE b.k = a.k);
source: SELECT * FROM a, LATERAL (SELECT COUNT(*) AS n, MAX(y) AS top FROM b WHERE b.k = a.k);
source: SELECT * FROM a LEFT JOIN LATERAL (SELECT y, a.x + 1 AS next FROM b WHERE b.k = a.k ORDER BY y LIMIT 1) l ON true;
source: SELECT * FROM a LEFT JOIN b ON a.k = b.k AND b.k IN (SELECT k FROM c WHERE z <> 'q') == SELECT * FROM a LEFT JOIN b ON a.k = b.k AND b.k IN (1, 4);

-- Outer joins.
source: SELECT * FROM a LEFT JOIN b ON a.k = b.k AND x > 10 AND y IS NULL;
source: SELECT * FROM a LEFT JOIN b ON a.k = b.k WHERE y IS NULL;
source: SELECT * FROM a RIGHT JOIN (SELECT k, 1 AS one, COALESCE(y, 0) AS y FROM b) b ON a.k = b.k LEFT JOIN c ON c.k = b.k;
source: SELECT * FROM a LEFT JOIN (SELECT b.k, 1 AS one, z FROM b JOIN c ON b.k = c.k) j ON a.k = j.k;
source: SELECT * FROM a FULL JOIN b ON a.k = b.k AND x > y WHERE x > 10 OR y = 0;
source: SELECT * FROM a JOIN b ON a.k IS NOT DISTINCT FROM b.k;
source: SELECT * FROM a, b, c WHERE a.k = c.k AND c.k = b.k;
explain: Hash join;
source: SELECT * FROM a, b WHERE (a.k = b.k AND x = 10 AND y = 5) OR (a.k = b.k AND x = 20);
explain: Hash join;

-- CASE, COALESCE, AND and OR keep a correlated subquery from the rows that do not need it.
source: SELECT y, CASE WHEN y <> 0 THEN (SELECT SUM(x / y) FROM a) END FROM b;
source: SELECT y, CASE WHEN y = 0 THEN -1 WHEN y > 9 THEN (SELECT MAX(x / y) FROM a) ELSE (SELECT MIN(x / y) FROM a) END FROM b;
source: SELECT y, CASE WHEN y = 0 THEN 'none' WHEN EXISTS (SELECT 1 FROM a WHERE x / y > 9) THEN 'some' END FROM b;
source: SELECT y, IF(y = 0, NULL, (SELECT x / y FROM a WHERE a.k = 5)) FROM b;
source: SELECT y, COALESCE(CASE y WHEN 0 THEN 0 END, (SELECT SUM(x / y) FROM a)) FROM b;
source: SELECT y FROM b WHERE y = 0 OR EXISTS (SELECT 1 FROM a WHERE x / y > 9);
source: SELECT y FROM b WHERE 100 / (SELECT COUNT(*) FROM a WHERE x / y > 1) > 30 OR y = 0 OR y IS NULL;
source: SELECT y, y <> 0 AND 10 IN (SELECT x / y FROM a) FROM b;
source: SELECT k, SUM(CASE WHEN y <> 0 THEN (SELECT MAX(x / y) FROM a) END) FROM b GROUP BY k;
source: SELECT k, CASE WHEN MIN(y) <> 0 THEN (SELECT MAX(x % (b.k - 4)) FROM a) END FROM b GROUP BY k
  == SELECT k, CASE WHEN MIN(y) <> 0 THEN (SELECT MAX(x % NULLIF(b.k - 4, 0)) FROM a) END FROM b GROUP BY k;
error 22012: SELECT CASE WHEN y < 9 THEN (SELECT SUM(x / y) FROM a) END FROM b;
error 22012: SELECT CASE WHEN y <> 0 THEN 1 ELSE (SELECT SUM(x / y) FROM a) END FROM b;
error 22012: SELECT y FROM b WHERE y > 9 OR EXISTS (SELECT 1 FROM a WHERE x / y > 9);
-- A window, another use of the subquery and a random condition need it on all rows.
source: SELECT y, CASE WHEN y > 9 THEN SUM((SELECT MAX(x) FROM a WHERE x > y)) OVER () END FROM b;
source: SELECT y, CASE WHEN y > 9 THEN RANK() OVER (ORDER BY (SELECT COUNT(*) FROM a WHERE x > y)) END FROM b;
source: SELECT y, (SELECT MAX(x) FROM a WHERE x > y) AS most, CASE WHEN y > 9 THEN (SELECT MAX(x) FROM a WHERE x > y) END FROM b;
true: SELECT COUNT(*) = COUNT(CASE WHEN RANDOM() < 0.5 THEN (SELECT MAX(x) FROM a WHERE x > -n) ELSE 0 END) FROM range(99) r(n);

-- Set operations.
source: SELECT k FROM a UNION SELECT k FROM b;
source: SELECT k FROM a INTERSECT SELECT k FROM b;
source: SELECT k FROM a INTERSECT ALL SELECT k FROM b;
source: SELECT k FROM a EXCEPT SELECT k FROM c;
source: SELECT k, 1 FROM a EXCEPT ALL SELECT k, 1.0 FROM c;

-- A filter passes a window only on its partition, and never passes a limit.
source: SELECT * FROM (SELECT k, y, SUM(y) OVER (PARTITION BY k) AS s, COUNT(*) OVER () AS n FROM b) WHERE k = 1 AND y > 5;
source: SELECT * FROM (SELECT * FROM a ORDER BY x DESC LIMIT 2) WHERE x < 50;
source: SELECT k, y FROM b QUALIFY ROW_NUMBER() OVER (PARTITION BY k ORDER BY y DESC) = 1;
true: SELECT MIN(r - r) = 0 AND MAX(r - r) = 0 FROM (SELECT RANDOM() AS r FROM a);
source: WITH t AS (SELECT k, SUM(x) AS s FROM a GROUP BY k) SELECT * FROM t l JOIN t r ON l.s = r.s AND l.k < r.k;
explain: Shared;

-- An outer row with no rows still has its grand total.
source: SELECT k, x, s.* FROM a, LATERAL (SELECT y, COUNT(*), GROUPING(y) FROM b WHERE b.k = a.k GROUP BY ROLLUP(y)) s
  == SELECT k, x, y, COUNT(*), 0 FROM (SELECT *, row_number() OVER () AS n FROM a) JOIN b USING (k) GROUP BY n, k, x, y
  UNION ALL SELECT k, x, NULL, (SELECT COUNT(*) FROM b WHERE b.k = a.k), 1 FROM a;
-- An alias hides an outer column.
source: SELECT x, (SELECT MAX(x) FROM (SELECT y AS x FROM b GROUP BY x)) FROM a;
source: SELECT * FROM ((SELECT k FROM a) UNION (SELECT k FROM b) ORDER BY 1 LIMIT 3) t;
source: SELECT k FROM a GROUP BY k HAVING COUNT(*) IN (SELECT RANK() OVER (ORDER BY k) + 1 FROM c);
-- The plan does not double with each subquery.
source: SELECT k FROM a WHERE x NOT IN (SELECT y + 1 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 2 FROM b WHERE b.k > a.k)
  AND x NOT IN (SELECT y + 3 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 4 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 5 FROM b WHERE b.k > a.k)
  AND x NOT IN (SELECT y + 6 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 7 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 8 FROM b WHERE b.k > a.k)
  AND x NOT IN (SELECT y + 9 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 10 FROM b WHERE b.k > a.k) AND x NOT IN (SELECT y + 11 FROM b WHERE b.k > a.k);
source: (WITH w AS (SELECT k FROM a) SELECT k FROM w) UNION (SELECT k + 3000000000 FROM b);
-- A key of ORDER BY may hold any kind of query.
source: SELECT k, NOT EXISTS (WITH w AS (SELECT k FROM b) SELECT k FROM w WHERE w.k = a.k) FROM a ORDER BY 2, 1;
source: SELECT DISTINCT k IN (WITH w AS (SELECT k FROM c) SELECT k FROM w) AS found FROM a ORDER BY found DESC;
source: SELECT k AS n FROM a ORDER BY n * (WITH w AS (SELECT k FROM c) SELECT -MAX(k) FROM w);
source: SELECT k, SUM(x) AS s FROM a GROUP BY k ORDER BY SUM(x) - (WITH w AS (SELECT y FROM b) SELECT MAX(y) FROM w) DESC, k;
source: SELECT k, EXISTS ((WITH w AS (SELECT k FROM c) SELECT k FROM w) INTERSECT SELECT a.k) FROM a ORDER BY 2, 1;
source: SELECT k, x IN (VALUES (10), (50)) FROM a ORDER BY 2, 1;

-- A comparison with a subquery that can give no NULL, in a WITH item.
none: WITH w AS (SELECT n IN (SELECT COUNT(*) FROM (VALUES (1)) u(m)) AS a, n NOT IN (SELECT 2) AS b, n > ALL (SELECT 0) AS c,
  n = ANY (SELECT NULLIF(2, 2)) AS d, (n, 2) IN (SELECT 1, 2) AS e FROM (VALUES (1), (2)) v(n)) SELECT * FROM w;
none: WITH w AS (SELECT 1 IN (SELECT 1) AS a UNION SELECT 2 <> ALL (SELECT 2.5)) SELECT * FROM w x LEFT JOIN w y ON x.a = y.a;
none: WITH w AS (SELECT n, n IN (SELECT MAX(m) FROM (VALUES (1)) u(m)) AS a, MAX(n) IN (SELECT 1) AS b FROM (VALUES (1), (2)) v(n)
  GROUP BY ROLLUP(n)) SELECT * FROM w;
none: WITH w AS (SELECT m IN (SELECT 1) AS a, (SELECT 1) IN (SELECT 1) AS b FROM (VALUES (1), (2)) v(n) LEFT JOIN (VALUES (1)) u(m) ON m = n)
  SELECT * FROM w;

-- A subquery may use a struct's field that is a key of the enclosing query.
data: boxes SELECT i AS id, {'a': NULLIF(i % 3, 2), 'b': {'c': i % 4}} AS s FROM range(12) r(i);
source: SELECT s.a, (SELECT COUNT(*) + o.s.a FROM boxes WHERE id % 2 = o.s.a), (SELECT MAX(s.a) FROM boxes) FROM boxes o GROUP BY s.a;
source: SELECT s.b.c, COUNT(*) FROM boxes GROUP BY s.b.c HAVING EXISTS (FROM range(2) r(i) WHERE i = s.b.c);
source: SELECT (SELECT s.b.c + 1), (SELECT (SELECT s.b.c + id)) FROM boxes GROUP BY id, s.b;
source: SELECT (SELECT COALESCE(s.a, 7) + s.b.c), GROUPING(s.a), COUNT(*) FROM boxes GROUP BY CUBE(s.a, s.b.c);
source: SELECT s.a, (SELECT s.a + 1) IN (SELECT i + s.a * 2 FROM range(2) r(i)) FROM boxes GROUP BY s.a;
source: SELECT a.s.a, (SELECT b.s.a) FROM boxes a JOIN boxes b ON a.id = b.id + 1 GROUP BY a.s.a, b.s.a;
error 42803: SELECT (SELECT s.b.c) FROM boxes GROUP BY s.a;
error 42803: SELECT (SELECT b.s.a) FROM boxes a, boxes b GROUP BY a.s.a;
cube: AS SELECT SUM(id) FROM boxes GROUP BY s.a;
index: SELECT SUM(id), (SELECT COUNT(*) FROM range(5) r(i) WHERE i > s.a) FROM boxes GROUP BY s.a;

-- A grand total has its row for every outer row, also under a set operation, where DuckDB loses it.
rows: SELECT k, (SELECT COUNT(*) FROM (SELECT MAX(v) FROM (VALUES (2)) i(v) WHERE v = k EXCEPT ALL SELECT 0))
  FROM (VALUES (1), (2)) o(k) ORDER BY k == 1, 1 | 2, 1;
