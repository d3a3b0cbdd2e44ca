-- A table with hidden rows and columns behaves as one without them, whatever the query's shape.
data: t FROM (VALUES (1, 1, 'a', [1, 2], {x: 1, y: 'p'}), (1, 2, 'b', [3], {x: 2, y: 'q'}), (2, 3, 'c', [0], {x: 0, y: 'r'})) v(tenant, id, "Na me", l, s);
halite: CREATE USER u;
halite: GRANT QUERY (id, "na ME", l, s) ON t TO u;
halite: CREATE ROW FILTER f ON t TO u USING (t.tenant = 1 AND filename LIKE '%parquet');
duckdb: CREATE OR REPLACE VIEW t AS SELECT * EXCLUDE (tenant) FROM '${dir}/t.parquet' WHERE tenant = 1;
as: u;
source: TABLE t;
source: WITH RECURSIVE r(n) AS (SELECT MIN(id) FROM t UNION ALL SELECT id FROM t, r WHERE id = n + 1) FROM r;
source: SELECT id, 6 % e, 6 % s.x FROM t, UNNEST(l) u(e) WHERE 6 % s.x = 0;
source: SELECT id, e, REPLACE(s.y, 'p', 'z') FROM t, UNNEST(l) u(e) WHERE regexp_matches(s.y, 'p|r');
source: SELECT id, (SELECT MAX(REPLACE(b."Na me", 'a', 'z')) FROM t b WHERE b.id <= a.id) FROM t a LEFT JOIN t c USING (id);
-- The query's names reach neither the hidden column nor the filter.
source: SELECT tenant FROM (SELECT 9 AS tenant) o WHERE EXISTS (SELECT 1 FROM t WHERE tenant = 9);
source: SELECT (SELECT COUNT(*) FROM t) FROM (SELECT 2 AS tenant) t;
