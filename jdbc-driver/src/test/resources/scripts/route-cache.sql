-- A query that cubes answer keeps its operators for the next run, which must be right for its own values.
data: sales SELECT DATE '2025-01-01' + x::INTEGER AS day, 'r' || x % 3 AS region, (x % 5)::INTEGER AS size, x::INTEGER AS amount FROM range(90) r(x);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM sales GROUP BY CUBE(day, region, size);
index: SELECT size, SUM(amount) FROM sales WHERE region = 'r1' GROUP BY ROLLUP(size);
index: SELECT size, SUM(amount) FROM sales WHERE region = 'r2' GROUP BY ROLLUP(size);
true: SELECT route_cached FROM sys.last_query;
index: SELECT size, SUM(amount) FROM sales WHERE region = 'none' GROUP BY ROLLUP(size);

-- Which segments a range covers, and whether in whole, depends on its values.
index: SELECT SUM(amount) FROM sales WHERE day >= DATE '2025-02-01' AND region = 'r0';
layout: region;
index: SELECT SUM(amount) FROM sales WHERE day >= DATE '2025-03-01' AND region = 'r0';
index: SELECT SUM(amount) FROM sales WHERE day >= DATE '2025-03-02' AND region = 'r0';
layout: day, region;
rows: SELECT SUM(amount) FROM sales WHERE day >= DATE '2025-03-28' AND region = 'r2' == 175;
true: SELECT route_cached FROM sys.last_query;
index: SELECT SUM(amount) FROM sales WHERE day >= DATE '2026-01-01' AND region = 'r0';

-- Ranges whose ends lie alike among the segments' bounds share their verdicts. An empty one does not, nor one that ends on a bound.
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-11' AND DATE '2025-02-21';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-12' AND DATE '2025-02-22';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-10' AND DATE '2025-02-20';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-01' AND DATE '2025-02-28';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-02' AND DATE '2025-02-28';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-01' AND DATE '2025-02-27';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-01-31' AND DATE '2025-02-28';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-01' AND DATE '2025-03-01';
rows: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-03' AND DATE '2025-02-04' == 67;
true: SELECT route_cached FROM sys.last_query;
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-20' AND DATE '2025-02-10';
index: SELECT SUM(amount) FROM sales WHERE day BETWEEN DATE '2025-02-13' AND DATE '2025-02-23';

-- An open comparison takes values of other types, NULL, and those that no row can have.
index: SELECT COUNT(*) FROM sales WHERE YEAR(day) = ? AND size IN (?, ?) << [2025, 1, 2];
index: SELECT COUNT(*) FROM sales WHERE YEAR(day) = ? AND size IN (?, ?) << [2025, 3, 3];
index: SELECT COUNT(*) FROM sales WHERE YEAR(day) = ? AND size IN (?, ?) << [2024, 1, 9];
index: SELECT COUNT(*) FROM sales WHERE YEAR(day) = ? AND size IN (?, ?) << [2025, 1, null];
index: SELECT COUNT(*) FROM sales WHERE size < 2.5;
index: SELECT COUNT(*) FROM sales WHERE size < 1.0;
index: SELECT COUNT(*) FROM sales WHERE size < 3.1;

-- A value that is no plain filter's is part of the plan.
index: SELECT region FROM sales WHERE region LIKE 'r%' AND size < 3 GROUP BY region HAVING SUM(amount) > ? << [0];
index: SELECT region FROM sales WHERE region LIKE 'r%' AND size < 1 GROUP BY region HAVING SUM(amount) > ? << [0];
index: SELECT region FROM sales WHERE region LIKE 'r%' AND size < 1 GROUP BY region HAVING SUM(amount) > ? << [250];
index: SELECT region FROM sales WHERE region LIKE '%1' AND size < 1 GROUP BY region HAVING SUM(amount) > ? << [250];

-- Several aggregates each have their own open filters, also under a join.
index: SELECT a.size, a.s, b.s FROM (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r0' GROUP BY size) a
  LEFT JOIN (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r0' AND day >= DATE '2025-03-27' GROUP BY size) b ON a.size = b.size;
index: SELECT a.size, a.s, b.s FROM (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r1' GROUP BY size) a
  LEFT JOIN (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r2' AND day >= DATE '2025-03-22' GROUP BY size) b ON a.size = b.size;
true: SELECT route_cached FROM sys.last_query;
index: SELECT a.size, a.s, b.s FROM (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r2' GROUP BY size) a
  LEFT JOIN (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r1' AND day >= DATE '2025-01-22' GROUP BY size) b ON a.size = b.size;
index: SELECT MAX(s) FROM (SELECT SUM(amount) AS s FROM sales WHERE size = 1 UNION ALL SELECT SUM(amount) FROM sales WHERE size = 1);
rows: SELECT MAX(s) FROM (SELECT SUM(amount) AS s FROM sales WHERE size = 0 UNION ALL SELECT SUM(amount) FROM sales WHERE size = 4) == 837;
true: SELECT route_cached FROM sys.last_query;
-- One that is used twice is still computed once, and a filter is not left open where it could be folded away.
index: WITH t AS (SELECT size, SUM(amount) AS s FROM sales WHERE region = 'r1' GROUP BY size) SELECT a.s, b.s FROM t a, t b WHERE a.size = b.size + 1;
true: SELECT NOT route_cached FROM sys.last_query;
any: SELECT COUNT(*) FROM sales, (SELECT 'a' AS tag, MAX(size) AS top FROM sales UNION ALL SELECT 'b', MIN(size) FROM sales) WHERE size <= top AND tag = 'a';
rows: SELECT COUNT(*) FROM sales, (SELECT 'a' AS tag, MAX(size) AS top FROM sales UNION ALL SELECT 'b', MIN(size) FROM sales) WHERE size <= top AND tag = 'b' == 18;
true: SELECT NOT route_cached FROM sys.last_query;

-- A changed file ends the reuse at once.
duckdb: COPY (SELECT DATE '2025-01-01' AS day, 'r2' AS region, 1 AS size, 7 AS amount) TO '${dir}/sales.parquet';
rows: SELECT SUM(amount) FROM sales WHERE day >= DATE '2025-03-28' AND region = 'r2' == null;
true: SELECT NOT route_cached FROM sys.last_query;

-- Whether the query's filter implies the model's, and adds to it, depends on its values.
data: sales2 SELECT (x % 5)::INTEGER AS size, x::INTEGER AS amount FROM range(90) r(x);
cube: AS SELECT SUM(amount) FROM sales2 WHERE size >= 2 GROUP BY size;
index: SELECT SUM(amount) FROM sales2 WHERE size >= 2;
index: SELECT SUM(amount) FROM sales2 WHERE size >= 3;
index: SELECT SUM(amount) FROM sales2 WHERE size >= 4;
true: SELECT route_cached FROM sys.last_query;
source: SELECT SUM(amount) FROM sales2 WHERE size >= 1;

-- A time range is cut at the dimension's grain, and the rest comes from the source.
data: events SELECT TIMESTAMP '2025-01-01' + x * INTERVAL 1 HOUR AS seen, (x % 3)::INTEGER AS kind FROM range(200) r(x);
cube: AS SELECT COUNT(*) FROM events GROUP BY DATE_TRUNC('day', seen), kind;
index: SELECT COUNT(*) FROM events WHERE seen >= TIMESTAMP '2025-01-02 00:00:00' AND kind = 0;
rows: SELECT COUNT(*) FROM events WHERE seen >= TIMESTAMP '2025-01-02 00:00:00' AND kind = 2 == 58;
true: SELECT route_cached FROM sys.last_query;
index: SELECT COUNT(*) FROM events WHERE seen >= TIMESTAMP '2025-01-05 00:00:00' AND kind = 2;
index+source: SELECT COUNT(*) FROM events WHERE seen >= TIMESTAMP '2025-01-05 07:00:00' AND kind = 2;

-- A table index keeps its route if the filter picks values of its leading column, whichever segments those are in.
data: log SELECT DATE '2025-01-01' + x::INTEGER AS day, x AS id, x % 4 AS kind FROM range(90) r(x);
write: ${dir}/log.json
  {"name": "m", "fact": "log", "partition": {"column": "day"}, "indexes": [{"columns": ["kind", "day", "id"], "sort_by": ["kind"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/log.json';
halite: BUILD MODEL m;
index: SELECT id FROM log WHERE kind = 1 AND day >= DATE '2025-03-05';
rows: SELECT id FROM log WHERE kind = 2 AND day >= DATE '2025-03-27' == 86;
true: SELECT route_cached FROM sys.last_query;
index: SELECT id FROM log WHERE kind = 2 AND day >= DATE '2025-01-05';
index: SELECT SUM(id) FROM log WHERE kind = 1 AND day >= DATE '2025-03-05';
rows: SELECT SUM(id) FROM log WHERE kind = 2 AND day >= DATE '2025-03-27' == 86;
true: SELECT route_cached FROM sys.last_query;
index: SELECT SUM(id) FROM log WHERE kind = 2 AND day >= DATE '2025-01-05';

-- With any other filter, its values decide between the index and the source.
index: SELECT kind FROM log WHERE id < 3;
true: SELECT NOT route_cached FROM sys.last_query;

-- A kept route looks only at the query's own tables, since no other can change its answer.
data: orders SELECT (x % 4)::INTEGER AS shop, (x % 3)::INTEGER AS kind, x::INTEGER AS amount FROM range(24) r(x);
data: shops SELECT x::INTEGER AS id, 't' || x % 2 AS town FROM range(4) r(x);
cube: AS SELECT SUM(amount) FROM orders JOIN shops ON shop = id GROUP BY kind, town;
index: SELECT SUM(amount) FROM orders WHERE kind = 0;
index: SELECT SUM(amount) FROM orders WHERE kind = 1;
index: SELECT town, SUM(amount) FROM orders JOIN shops ON shop = id WHERE kind = 0 GROUP BY town;
index: SELECT town, SUM(amount) FROM orders JOIN shops ON shop = id WHERE kind = 1 GROUP BY town;
duckdb: COPY (SELECT 1 AS id, 'other' AS town FROM range(2)) TO '${dir}/shops.parquet';
rows: SELECT SUM(amount) FROM orders WHERE kind = 2 == 100;
true: SELECT route_cached FROM sys.last_query;
-- Once any routing has met the change, as that of EXPLAIN does, the query goes where that would send it.
halite: EXPLAIN SELECT SUM(amount) FROM orders WHERE kind = 2;
source: SELECT SUM(amount) FROM orders WHERE kind = 2;
explain: Answered by: source;
source: SELECT town, SUM(amount) FROM orders JOIN shops ON shop = id WHERE kind = 2 GROUP BY town;

-- So kept routes may be from times when other runs were fresh. March was the second of two then, and January is the first now.
data: days SELECT DATE '2025-01-01' + x::INTEGER AS day, MONTH(DATE '2025-01-01' + x::INTEGER)::INTEGER AS desk, x::INTEGER AS amount FROM range(90) r(x);
data: desks SELECT x::INTEGER AS id, 'same' AS room FROM range(1, 4) r(x);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM days JOIN desks ON desk = id GROUP BY room;
duckdb: COPY (SELECT x::INTEGER AS id, IF(x = 1, 'other', 'same') AS room FROM range(1, 4) r(x)) TO '${dir}/desks.parquet';
index: SELECT SUM(amount) FROM days WHERE day BETWEEN DATE '2025-03-01' AND DATE '2025-03-31';
index: SELECT SUM(amount) FROM days WHERE day BETWEEN DATE '2025-03-01' AND DATE '2025-04-01';
rows: SELECT SUM(amount) FROM days WHERE day BETWEEN DATE '2025-03-01' AND DATE '2025-04-02' == 2294;
true: SELECT route_cached FROM sys.last_query;
duckdb: COPY (SELECT x::INTEGER AS id, IF(x = 3, 'other', 'same') AS room FROM range(1, 4) r(x)) TO '${dir}/desks.parquet';
index: SELECT SUM(amount) FROM days WHERE day BETWEEN DATE '2025-01-01' AND DATE '2025-01-31';
rows: SELECT SUM(amount) FROM days WHERE day BETWEEN DATE '2024-12-31' AND DATE '2025-01-31' == 465;
true: SELECT route_cached FROM sys.last_query;
index: SELECT SUM(amount) FROM days WHERE day BETWEEN DATE '2025-02-01' AND DATE '2025-02-28';
