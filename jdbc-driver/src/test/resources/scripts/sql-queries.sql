-- WITH, recursion, series, and the shorthands of a SELECT.
data: t FROM (VALUES (1,'a',10.5,DATE '2025-01-01',TIMESTAMP '2025-01-01 10:00:00', true),(2,'b',20.25,DATE '2025-02-01',TIMESTAMP '2025-02-01 11:30:00', false),(2,NULL,NULL,NULL,NULL,NULL),(3,'Ünï',-1,DATE '2024-02-29',TIMESTAMP '2024-02-29 23:59:59.999999', true)) v(k,s,d,dt,ts,b);
data: u FROM (VALUES (1,5),(2,6),(2,7),(NULL,8)) v(k,y);
data: edges FROM (VALUES (1, 2), (2, 3), (3, 1), (3, 4), (4, NULL), (7, 8)) v(a, b);

-- An item hides a table of its name in any case.
any: WITH U AS (SELECT 9 AS k) SELECT u.k, U.k FROM u;
any: WITH u AS (SELECT k + 1 AS k FROM U) SELECT * FROM U WHERE k IN (WITH "U" AS (SELECT 3) SELECT * FROM u);
any: WITH u AS MATERIALIZED (SELECT 9 AS k), x AS NOT MATERIALIZED (SELECT * FROM u) SELECT * FROM x, main.u o;
error 42710: WITH a AS (SELECT 1), A AS (SELECT 2) SELECT * FROM a;

any: WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM R WHERE n < 5) SELECT * FROM r;
explain: Scan the round before;
any: WITH RECURSIVE r AS (SELECT 1 AS n UNION SELECT b FROM r JOIN edges ON a = n) SELECT COUNT(n), COUNT(*) FROM r;
any: WITH RECURSIVE r(a, b) AS (SELECT * FROM edges UNION SELECT r.a, e.b FROM r, edges e WHERE r.b = e.a) SELECT * FROM r x JOIN r y ON x.b = y.a WHERE x.a = 1;
any: WITH RECURSIVE plain AS (SELECT * FROM edges), r(n, path) AS (VALUES (1, '1') UNION ALL SELECT b, path || '>' || b FROM r JOIN plain ON a = n WHERE LENGTH(path) < 9),
  other AS (SELECT 1 AS n UNION ALL SELECT 2) SELECT * FROM r JOIN other USING (n);
any: WITH RECURSIVE r(n, m) AS (SELECT 1, 1.5 UNION ALL SELECT n * 2.6, m / 4 FROM r WHERE n < 20) SELECT * FROM r;
any: WITH RECURSIVE r(n) AS (SELECT k FROM u WHERE false UNION ALL SELECT n FROM r) SELECT * FROM r;
any: WITH RECURSIVE r(n) AS (SELECT k FROM t UNION SELECT SUM(n) FROM r HAVING SUM(n) < 100) SELECT * FROM r;
any: WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT b FROM edges WHERE a IN (SELECT n FROM r)) SELECT k, (SELECT COUNT(*) FROM r WHERE n > k) FROM t;
any: WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r WHERE n < ?) SELECT SUM(n) FROM r << [4];
rows: WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT * FROM r LIMIT 3 == 1 | 2 | 3;
error 54000: WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r) SELECT COUNT(*) FROM r;
message: 100000 rounds;
error 0A000: WITH RECURSIVE r(n) AS (SELECT n FROM r UNION ALL SELECT 1) SELECT * FROM r;
any: SELECT (WITH RECURSIVE r(n) AS (SELECT t.k UNION SELECT 1 FROM r) SELECT SUM(n) FROM r) FROM t;
error 42601: WITH RECURSIVE r(n) AS (SELECT 1 UNION SELECT n, n FROM r) SELECT * FROM r;

any: SELECT v * 2 FROM generate_series(1, 7) x(v);
any: SELECT range, generate_series.generate_series FROM range(3), generate_series(10, 1, -4);
any: SELECT COUNT(*) FROM range(5, 5), generate_series(1, NULL);
any: SELECT * FROM generate_series(9223372036854775800, 9223372036854775807, 5) == VALUES (9223372036854775800), (9223372036854775805);
any: SELECT * FROM generate_series(DATE '2024-01-31', DATE '2024-05-29', INTERVAL 1 MONTH);
any: SELECT day, COUNT(k) FROM range(TIMESTAMP '2024-12-30', TIMESTAMP '2025-01-03', INTERVAL 24 HOUR) x(day) LEFT JOIN t ON dt = day GROUP BY day;
rows: SELECT * FROM range(1000000000000) LIMIT 2 == 0 | 1;
any: SELECT k, n FROM u, range(k, y, 2) x(n);
any: SELECT k, n FROM u LEFT JOIN range(k - 1) x(n) ON true;
any: SELECT k, day FROM t, generate_series(dt, dt + 40 * k, INTERVAL 1 MONTH) x(day);
any: SELECT k, day FROM t, range(dt, DATE '2024-12-28', -k * INTERVAL 2 DAY) x(day) WHERE k = 1;
any: SELECT k, hour FROM t, range(dt::TIMESTAMPTZ, '2025-01-01 03:00+00', '1 hour') x(hour)
  == SELECT k, hour FROM t, range(dt::TIMESTAMPTZ, TIMESTAMPTZ '2025-01-01 03:00+00', INTERVAL 1 HOUR) x(hour);
error 22023: SELECT * FROM u, range(1, 5, k - 1);
error 54000: SELECT COUNT(*) FROM t, range(dt, dt + 1, INTERVAL 1 MILLISECOND);
error 42883: SELECT * FROM t, range(dt, dt + 1, 1);
error 22023: SELECT * FROM range(1, 5, 0);
error 42883: SELECT * FROM range(1.5, 5);
error 0A000: SELECT * FROM range((SELECT MAX(k) FROM t));

any: SELECT DISTINCT ON (k) k, y FROM u ORDER BY k, y DESC;
any: SELECT DISTINCT ON (1) k % 2 AS odd, s FROM t ORDER BY d DESC LIMIT 1;
any: SELECT DISTINCT ON (n) COUNT(*) AS n, k FROM u GROUP BY k ORDER BY n, SUM(y) DESC;
any: SELECT COUNT(*) FROM (SELECT DISTINCT ON (k, k > 1) y FROM u);
any: SELECT k, SUM(y) FROM u GROUP BY ALL ORDER BY ALL;
any: SELECT * FROM u UNION ALL SELECT 2, 1 ORDER BY ALL DESC NULLS FIRST;
any: SELECT * EXCLUDE (s, TS) FROM t ORDER BY ALL;
any: SELECT t.* EXCLUDE k, u.* REPLACE (y + t.k AS y) FROM t JOIN u ON t.k = u.k;
any: SELECT * EXCEPT (u.k, s) FROM t JOIN u ON t.k = u.k == SELECT * EXCLUDE (u.k, s) FROM t JOIN u ON t.k = u.k;
any: SELECT * EXCLUDE (s) REPLACE (k * 2 AS k) FROM t FULL JOIN u USING (k) == SELECT k * 2, d, dt, ts, b, y FROM t FULL JOIN u USING (k);
error 42703: SELECT * EXCLUDE (dtt) FROM t;
error 42601: SELECT * EXCLUDE (k, y) FROM u;
any: SELECT `k` AS `it's` FROM `t` WHERE k = 1 == SELECT 1;
any: SELECT * FROM u PIVOT (SUM(y) FOR k IN (1 AS one, 2 AS two));
any: SELECT p.b, a_n, b_total FROM (SELECT b, s, d FROM t) PIVOT (COUNT(*) AS n, SUM(d) AS total FOR s IN ('a', 'b')) p;
any: SELECT "1", "2" FROM edges PIVOT (MAX(b) FOR a IN (1, 2));

any: SELECT k FROM t ORDER BY k {limit 2 offset 1} == SELECT k FROM t ORDER BY k LIMIT 2 OFFSET 1;
any: SELECT y FROM u ORDER BY y DESC FETCH FIRST ROW ONLY;
any: (SELECT y FROM u ORDER BY y LIMIT 3) ORDER BY y DESC LIMIT 2 == VALUES (7), (6);
any: SELECT * FROM ((SELECT y FROM u ORDER BY y LIMIT 3) LIMIT 2 OFFSET 2) == SELECT 7;
any: TABLE u ORDER BY y DESC LIMIT 1;
any: SELECT k FROM u UNION SELECT k FROM t INTERSECT SELECT 3 ORDER BY k DESC LIMIT 2;
any: SELECT y FROM u WHERE y IN (SELECT y FROM u ORDER BY y DESC LIMIT 2) AND EXISTS (SELECT 1 FROM t OFFSET 3) AND NOT EXISTS (SELECT 1 FROM t LIMIT 0);
both: CREATE VIEW best AS SELECT y FROM u ORDER BY y DESC LIMIT 2;
any: SELECT * FROM best WHERE y < 8;
any: SELECT -y AS y FROM u ORDER BY y;
any: SELECT -y AS y FROM u ORDER BY y + 0;
any: SELECT y AS k, k AS y FROM u WHERE k = 2 ORDER BY k DESC;
any: SELECT 1, COUNT(*) FROM u WHERE false GROUP BY 1;
any: SELECT k, GROUPING_ID(k), COUNT(*) FROM u GROUP BY GROUPING SETS ((k), (k), ());
any: SELECT COUNT(one), COUNT(*) FROM (SELECT one FROM (SELECT 1 AS one FROM u) GROUP BY ROLLUP (one));

-- UNION BY NAME.
any: SELECT y, k FROM u UNION BY NAME SELECT k AS K, s FROM t;
any: SELECT * FROM u UNION ALL BY NAME SELECT * FROM edges UNION ALL BY NAME SELECT dt, k FROM t UNION ALL BY NAME SELECT 1.5 AS y, [1] AS z;
any: SELECT k FROM u UNION ALL BY NAME SELECT k FROM u UNION BY NAME SELECT 2 AS k, 3 AS n UNION ALL SELECT 7, 8 ORDER BY n, k;
any: WITH both_kinds AS ((SELECT y FROM u ORDER BY y LIMIT 1) UNION ALL BY NAME FROM (VALUES (4, 5)) v(a, y)) SELECT SUM(y), COUNT(a) FROM both_kinds;
any: SELECT k FROM u WHERE 6 IN (SELECT n FROM (SELECT u.y AS n UNION BY NAME SELECT 1 AS m, u.k + 5 AS n));
any: SELECT k + 1 FROM u UNION BY NAME SELECT 9 AS n, k + 1 FROM u;
any: WITH RECURSIVE w AS (SELECT 1 AS a, 2 AS b UNION BY NAME SELECT 3 AS b, 4 AS a) SELECT * FROM w == VALUES (1, 2), (4, 3);
halite: CREATE VIEW mixed AS SELECT k, y FROM u UNION ALL BY NAME SELECT s, k FROM t;
rows: SELECT COUNT(k), COUNT(mixed.s), SUM(y) FROM mixed WHERE k = 1 == 2, 1, 5;
error 0A000: WITH RECURSIVE r AS (SELECT 1 AS n UNION BY NAME SELECT n + 1 AS n FROM r WHERE n < 3) SELECT * FROM r;
error 42601: SELECT k FROM u EXCEPT BY NAME SELECT k FROM t;
error 42703: SELECT k FROM u UNION BY NAME SELECT nope FROM t;

-- An alias for a join hides the names of its tables.
any: SELECT j.k, y, j.s FROM (t JOIN u USING (k)) AS j WHERE j.y > 5;
any: SELECT * FROM edges LEFT JOIN (u JOIN edges e ON e.a = u.k) j(p, q, r, s) ON j.p = edges.b;
error 42P01: SELECT u.y FROM (t JOIN u USING (k)) j;

-- What is missing is refused by name.
error 0A000: SELECT * FROM u TABLESAMPLE BERNOULLI (10);
message: TABLESAMPLE is not supported;
error 0A000: SELECT * FROM u TABLESAMPLE (10 PERCENT);
error 0A000: SELECT * FROM u USING SAMPLE 2;
error 0A000: SELECT s COLLATE NOCASE FROM t;
error 0A000: SELECT s FROM t ORDER BY s COLLATE "de_DE";
error 0A000: SELECT TOP 1 k FROM t;
error 0A000: SELECT * FROM read_parquet('x') x(v);
error 0A000: SELECT * FROM t POSITIONAL JOIN u;
error 0A000: SELECT * FROM t RIGHT SEMI JOIN u USING (k);
error 0A000: SELECT * FROM t CROSS APPLY (SELECT 1);
error 42601: SELECT k, order FROM t;
message: put it in double quotes;
error 42601: SELECT k FROM t ORDER BY k AS x;

-- Keys with the same values are still two keys to GROUPING.
data: twins FROM (VALUES (1::BIGINT, 'a', 5), (3, 'b', 7)) t(id, name, n);
source: SELECT CAST(id AS BIGINT), id, GROUPING(id), GROUPING(CAST(id AS BIGINT)), COUNT(*) FROM twins GROUP BY ROLLUP(CAST(id AS BIGINT), id);
source: SELECT UPPER(name), UCASE(name), GROUPING(UCASE(name), UPPER(name)), MAX(UPPER(name)) FROM twins WHERE UPPER(name) <> 'C' GROUP BY CUBE(UPPER(name), UCASE(name));
cube: AS SELECT SUM(n) FROM twins GROUP BY id, UPPER(name);
index: SELECT id, UPPER(name), GROUPING(id), SUM(n) FROM twins GROUP BY ROLLUP(UPPER(name), CAST(id AS BIGINT), id);
