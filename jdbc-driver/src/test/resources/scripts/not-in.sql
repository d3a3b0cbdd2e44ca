-- NOT IN looks for NULL keys only in the row groups that have one. Of these five, the last does.
duckdb: COPY (SELECT x AS n, IF(x = 10000, NULL, x % 100) AS k, x % 3 AS g FROM range(10240) r(x)) TO '${dir}/t.parquet' (ROW_GROUP_SIZE 2048);
table: t PARQUET ${dir}/t.parquet;
data: a FROM (VALUES (1::BIGINT), (99), (100), (NULL)) a(x);
source: SELECT x, x NOT IN (SELECT k FROM t) FROM a;
true: SELECT row_groups_skipped >= 4 FROM sys.last_query;
source: SELECT x, x NOT IN (SELECT k FROM t WHERE g = 0), x NOT IN (SELECT k FROM t WHERE g = 1), x NOT IN (SELECT k FROM t WHERE g = 3) FROM a;
source: SELECT x, x > ALL (SELECT k FROM t WHERE g = 0), x > ALL (SELECT k FROM t WHERE g = 1) FROM a;

-- An expression, a join and a correlated subquery are counted in one pass, which meets every error.
source: SELECT x, x NOT IN (SELECT NULLIF(n, 7) FROM t), x NOT IN (SELECT k FROM t JOIN a ON n = x), x NOT IN (SELECT k FROM t WHERE g = x) FROM a;
error 22012: SELECT x FROM a WHERE x NOT IN (SELECT k FROM t WHERE 1 / (n - 50) < 9);

-- A cube gives the keys and the counts of a subquery that groups.
cube: AS SELECT COUNT(*) FROM t GROUP BY k, g;
index: SELECT x, x NOT IN (SELECT k FROM t WHERE g = 0 GROUP BY k), x NOT IN (SELECT k FROM t WHERE g = 1 GROUP BY k) FROM (VALUES (1::BIGINT), (100), (NULL)) v(x);
