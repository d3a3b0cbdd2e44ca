-- Every kind of join, and subqueries that reach through them.
data: t FROM (VALUES (1,'a',10.5,DATE '2025-01-01',TIMESTAMP '2025-01-01 10:00:00', true),(2,'b',20.25,DATE '2025-02-01',TIMESTAMP '2025-02-01 11:30:00', false),(2,NULL,NULL,NULL,NULL,NULL),(3,'Ünï',-1,DATE '2024-02-29',TIMESTAMP '2024-02-29 23:59:59.999999', true)) v(k,s,d,dt,ts,b);
data: u FROM (VALUES (1,5),(2,6),(2,7),(NULL,8)) v(k,y);
data: trades FROM (SELECT i AS id, CASE WHEN i % 11 > 0 THEN i % 4 END AS k, CASE WHEN i % 13 > 0 THEN i * 7 % 50 END AS moment FROM range(60) r(i));
data: quotes FROM (SELECT CASE WHEN i % 9 > 0 THEN i % 3 END AS k, CASE WHEN i <> 4 THEN i * 2 + 5 END AS moment, CASE WHEN i % 5 > 0 THEN i END AS price FROM range(20) r(i));

any: SELECT * FROM t SEMI JOIN u ON t.k = u.k;
any: SELECT * FROM t ANTI JOIN u ON t.k = u.k AND y > 5;
any: SELECT * FROM t LEFT SEMI JOIN u USING (k) == SELECT * FROM t SEMI JOIN u USING (k);
any: SELECT k, y FROM u LEFT ANTI JOIN t x ON u.k = x.k == SELECT k, y FROM u ANTI JOIN t x ON u.k = x.k;
any: SELECT * FROM t NATURAL SEMI JOIN u;
any: SELECT * FROM t ANTI JOIN u ON false;
any: SELECT * FROM t SEMI JOIN (SELECT k FROM u ORDER BY y LIMIT 1) x ON t.k = x.k JOIN u ON u.k >= t.k ANTI JOIN (VALUES (6)) z(n) ON n = y;
any: SELECT s, COUNT(*) FROM t SEMI JOIN u ON t.k = u.k AND u.y = (SELECT MAX(y) FROM u i WHERE i.k = t.k) GROUP BY s
  == SELECT s, COUNT(*) FROM t WHERE k IN (1, 2) GROUP BY s;
any: SELECT y, (SELECT COUNT(*) FROM t SEMI JOIN u ON t.k = u.k AND u.y > o.y) FROM u o
  == SELECT y, (SELECT COUNT(*) FROM t WHERE k IN (SELECT k FROM u WHERE u.y > o.y)) FROM u o;
any: SELECT t.k, x.y, (SELECT COUNT(*) FROM u WHERE u.y > x.y) FROM t SEMI JOIN u ON t.k = u.k LEFT JOIN u x ON x.k = t.k + 1;
any: WITH c AS (SELECT k FROM u) SELECT * FROM t SEMI JOIN c ON t.k = c.k;
error 42: SELECT y FROM t SEMI JOIN u ON t.k = u.k;
error 42601: SELECT * FROM t SEMI JOIN u;

any: SELECT * FROM trades a ASOF JOIN quotes q ON a.k = q.k AND a.moment >= q.moment;
any: SELECT * FROM trades a ASOF LEFT JOIN quotes q ON a.k = q.k AND a.moment > q.moment;
any: SELECT * FROM trades a ASOF LEFT JOIN quotes q ON q.moment >= a.moment AND q.k = a.k;
any: SELECT id, price FROM trades a ASOF JOIN quotes q ON a.moment + 1 < q.moment WHERE price > 3;
any: SELECT * FROM trades ASOF LEFT JOIN quotes USING (k, moment);
any: SELECT COUNT(*), COUNT(one) FROM trades a ASOF LEFT JOIN (SELECT *, 1 AS one FROM quotes) q ON a.k IS NOT DISTINCT FROM q.k AND a.moment >= q.moment;
error 0A000: SELECT * FROM trades a ASOF JOIN quotes q ON a.k = q.k;
error 0A000: SELECT * FROM trades a ASOF JOIN quotes q ON a.k >= q.k AND a.moment >= q.moment;

any: SELECT * FROM t FULL JOIN u ON t.k = u.k AND u.y IN (SELECT k + 4 FROM t WHERE k < 3)
  == SELECT * FROM t FULL JOIN u ON t.k = u.k AND u.y IN (5, 6);
any: SELECT t.k, y FROM t FULL JOIN u ON u.y = (SELECT MAX(y) FROM u i WHERE i.k = t.k)
  == SELECT t.k, y FROM t FULL JOIN u ON (t.k, u.y) IN ((1, 5), (2, 7));
any: SELECT * FROM {oj t LEFT OUTER JOIN u ON t.k = u.k} == SELECT * FROM t LEFT JOIN u ON t.k = u.k;
any: SELECT COUNT(*) FROM u z, {oj {oj t LEFT JOIN u ON t.k = u.k} RIGHT JOIN u x ON x.y = u.y}
  == SELECT COUNT(*) FROM u z, t LEFT JOIN u ON t.k = u.k RIGHT JOIN u x ON x.y = u.y;

-- A comma binds more loosely than JOIN.
any: SELECT z.y, t.k, u.y FROM u z, t RIGHT JOIN u ON t.k = u.k;
any: SELECT z.y, t.k, u.y FROM u z, t FULL JOIN u ON t.k = u.k WHERE EXISTS (SELECT 1 FROM u i WHERE i.y = u.y + z.k);
any: SELECT * FROM u z, t JOIN u USING (k);
any: SELECT z.y, t.k, u.y FROM u z, t JOIN u ON t.k = u.k AND u.y = z.y;

-- An aggregating subquery sees the outer row as constants.
any: SELECT k, (SELECT COALESCE(SUM(y), -1) + t.k FROM u WHERE u.k = t.k) FROM t;
any: SELECT k, (SELECT MAX(y) FROM u GROUP BY u.k HAVING u.k = t.k) FROM t;
any: SELECT k, (SELECT d FROM u HAVING COUNT(*) > t.k + 1) FROM t;
any: SELECT k, (SELECT SUM(y * t.k) FROM u GROUP BY u.k + t.k ORDER BY ABS(SUM(y) - d), u.k + t.k LIMIT 1) FROM t;
any: SELECT k, COUNT(*), (SELECT COUNT(*) * t.k FROM u HAVING MIN(y) > t.k + 2) FROM t GROUP BY k;
any: SELECT * FROM t, LATERAL (SELECT t.k, COUNT(*) + d AS n FROM u WHERE u.k < t.k) x;
-- Each empty grouping set has its row, also over no rows. DuckDB gives only one here.
rows: SELECT n FROM (SELECT -99 AS x), LATERAL (SELECT COUNT(*) AS n FROM u WHERE u.k = x GROUP BY GROUPING SETS ((y), (), ())) == 0 | 0;
-- NULL is not in an empty set. DuckDB can drop this row.
rows: SELECT x FROM (SELECT NULL::INTEGER AS x) WHERE x NOT IN (SELECT k FROM u WHERE k = x INTERSECT ALL SELECT k FROM u WHERE k = x) == null;
any: SELECT k FROM t WHERE EXISTS (SELECT 1 FROM u GROUP BY u.k HAVING COUNT(*) = t.k AND MAX(y) > (SELECT MIN(y) + t.k - 1 FROM u i WHERE i.k = u.k));
error 0A000: SELECT (SELECT SUM(t.k) FROM u) FROM t;

-- Correlation through joins and several levels.
any: SELECT a.k, b.y, (SELECT COUNT(*) FROM u JOIN t ON u.k = t.k AND t.k >= a.k AND u.y < b.y) FROM t a JOIN u b ON a.k <= b.k;
any: SELECT a.k, b.y FROM t a JOIN (u b JOIN u c ON b.k = c.k AND EXISTS (SELECT 1 FROM u i WHERE i.y = c.y + 1 AND i.k = b.k)) ON a.k = b.k;
any: SELECT a.k, c.y FROM t a JOIN u b ON a.k = b.k JOIN u c ON c.y = (SELECT MAX(y) FROM u i WHERE i.k = a.k AND i.y >= b.y AND i.y >= c.y);
any: SELECT y, (SELECT SUM((SELECT COUNT(*) FROM u i WHERE i.y > o.y AND i.k = t.k)) FROM t) FROM u o;
any: SELECT y FROM u o WHERE EXISTS (SELECT 1 FROM (SELECT k FROM t WHERE k = o.k UNION ALL SELECT y FROM u WHERE y = o.y - 3) x WHERE x.k > 1);
any: SELECT a.y, b.k, x.n FROM u a JOIN t b ON a.k = b.k LEFT JOIN LATERAL (SELECT y AS n FROM u WHERE y > a.y AND k >= b.k) x ON x.n > a.y + 1;
any: SELECT a.y, x.n, z.m FROM u a, LATERAL (SELECT a.y + 1 AS n) x, LATERAL (SELECT x.n * a.k AS m) z;
any: SELECT y, (SELECT n FROM (SELECT COUNT(*) n FROM t WHERE t.k = u.k)), y IN (SELECT k + 4 FROM t WHERE t.k >= u.k) FROM (SELECT y, k FROM u) u WHERE y > (SELECT MIN(k) FROM t WHERE t.k <> u.k);
any: SELECT y, (WITH c AS (SELECT k FROM t WHERE k >= u.k) SELECT COUNT(*) FROM c a, c b WHERE a.k < b.k + u.y - 5) FROM u;
any: SELECT k, SUM(y) FROM u GROUP BY k HAVING SUM(y) > (SELECT SUM(k) FROM t WHERE t.k <= u.k) ORDER BY (SELECT COUNT(*) FROM t WHERE t.k = u.k), k;
any: SELECT y, SUM((SELECT COUNT(*) FROM t WHERE t.k = u.k)) OVER (ORDER BY y) FROM u QUALIFY RANK() OVER (ORDER BY y) > (SELECT COUNT(*) FROM t WHERE t.k = u.k);
any: SELECT DISTINCT (SELECT MAX(s) FROM t WHERE t.k = u.k) FROM u;
any: SELECT (SELECT MAX(s) FROM t WHERE t.k = u.k) AS m, COUNT(*) FROM u GROUP BY m;
any: SELECT a.y, b.y, x.n FROM u a, t RIGHT JOIN u b ON t.k = b.k, LATERAL (SELECT b.y + a.y + t.k AS n) x;
any: SELECT a.y, b.y, x.n FROM u a, u b JOIN LATERAL (SELECT b.y * 10 AS n) x ON true RIGHT JOIN t ON t.k = b.k;
error 0A000: SELECT * FROM u JOIN LATERAL (SELECT t.k AS n FROM t WHERE t.k >= u.k) x ON x.n IN (SELECT k FROM u i WHERE i.y > u.y + x.n - 2);
error 42803: SELECT k, (SELECT y) FROM u GROUP BY k;
error 42803: SELECT COUNT(*), (SELECT u.y) FROM u;
error 42803: SELECT k + 1, (SELECT COUNT(*) FROM t WHERE t.k = u.k) FROM u GROUP BY k + 1;

-- These are aggregates of a table, which a cube can answer.
cube: AS SELECT SUM(y), COUNT(*) FROM u GROUP BY k;
index: SELECT * FROM u PIVOT (SUM(y) FOR k IN (1, 2));
index: SELECT DISTINCT ON (n) k, COUNT(*) n FROM u GROUP BY k ORDER BY n, k;
any: SELECT u.k, SUM(y) FROM u ANTI JOIN t ON t.k = u.k GROUP BY 1;
any: WITH RECURSIVE r(n) AS (SELECT 1::BIGINT UNION SELECT SUM(y) - 3 FROM r JOIN u ON k = n GROUP BY k) SELECT * FROM r;
error 42P17: CREATE MODEL nearest AS SELECT SUM(y) FROM u ASOF JOIN t USING (k) GROUP BY s;
