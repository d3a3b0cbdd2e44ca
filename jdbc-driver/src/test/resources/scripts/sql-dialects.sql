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
