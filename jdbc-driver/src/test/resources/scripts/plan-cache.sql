-- A cached plan keeps nothing of the literals, segments or tables that it first ran with.
data: sales SELECT DATE '2025-01-01' + x::INTEGER AS day, 'r' || x % 3 AS region, x::INTEGER AS amount FROM range(90) r(x);
halite: CREATE MODEL m PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM sales GROUP BY day, region;
source: SELECT SUM(amount) FROM sales WHERE day < DATE '2025-01-20' AND region = 'r1';
halite: BUILD MODEL m FROM '2025-01-01' TO '2025-02-01';
index: SELECT SUM(amount) FROM sales WHERE day < DATE '2025-01-20' AND region = 'r1';
index+source: SELECT SUM(amount) FROM sales WHERE day < DATE '2025-03-20' AND region = 'r2';
rows: SELECT SUM(amount) FROM sales WHERE day < DATE '2025-01-04' AND region = 'r2' == 2;
true: SELECT plan_cached FROM sys.last_query;
halite: BUILD MODEL m;
index: SELECT SUM(amount) FROM sales WHERE day < DATE '2025-03-20' AND region = 'r0';
index: SELECT SUM(amount) FROM sales WHERE day < DATE '1999-01-01' AND region = 'none';

-- A literal of another type is another plan, and one that cannot be read fails each time.
source: SELECT COUNT(*) FROM sales WHERE amount < 10;
source: SELECT COUNT(*) FROM sales WHERE amount < 10.5;
source: SELECT COUNT(*) FROM sales WHERE amount < 10000000000;
source: SELECT COUNT(*) FROM sales WHERE amount < ? AND amount > 3 << [7];
index: SELECT COUNT(*) FROM sales WHERE day = '2025-01-02';
error 22007: SELECT COUNT(*) FROM sales WHERE day = '2025-01-32';

-- Literals outside filters are part of the plan.
source: SELECT amount, region FROM sales ORDER BY 1 LIMIT 2;
source: SELECT amount, region FROM sales ORDER BY 2, 1 LIMIT 3;

-- A table that is replaced takes its plans with it, and its cube is stale.
duckdb: COPY (SELECT day, region, amount * 2 AS amount FROM sales) TO '${dir}/doubled.parquet';
table: sales parquet ${dir}/doubled.parquet;
source: SELECT SUM(amount) FROM sales WHERE day < DATE '2025-03-20' AND region = 'r0';

-- The longest BIGINTs share a plan too, and a number past them stays what it is.
data: hashes FROM (VALUES (9223372036854775807), (1000000000000000000), (-9223372036854775807)) t(id);
source: SELECT id FROM hashes WHERE id = 9223372036854775807;
rows: SELECT id FROM hashes WHERE id = 1000000000000000000 == 1000000000000000000;
true: SELECT plan_cached FROM sys.last_query;
source: SELECT id FROM hashes WHERE id = -9223372036854775807;
source: SELECT id FROM hashes WHERE id < 9223372036854775809;
