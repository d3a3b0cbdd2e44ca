-- A new query of known phrases is put together with no parser, and means what it would have.
-- A query step runs with indexes off and then on, so its second plan is put together if it can be.
-- One more space makes a new text, for which sys.last_query tells whether it was.
data: sales SELECT DATE '2025-01-01' + x::INTEGER AS day, 'r' || x % 3 AS region, (x % 4)::INTEGER AS shop_id,
  NULLIF(x % 7, 0)::INTEGER AS amount FROM range(90) r(x);
data: shop SELECT x::INTEGER AS id, 'c' || x % 2 AS city FROM range(3) r(x);
cube: AS SELECT SUM(amount), COUNT(amount) FROM sales GROUP BY day, region;

rows: SELECT region, SUM(amount) AS total FROM sales WHERE day < DATE '2025-01-04' GROUP BY region ORDER BY total LIMIT 2 == r1, 1 | r2, 2;
true: SELECT NOT phrases_cached AND NOT plan_cached FROM sys.last_query;
rows: SELECT COUNT(*) FROM sales WHERE region IN ('r0', 'r1') == 60;
true: SELECT NOT phrases_cached FROM sys.last_query;
rows: SELECT SUM(amount) AS total, COUNT(*), region FROM sales WHERE region IN ('r2', 'r0') AND day < DATE '2025-01-07'
  GROUP BY region ORDER BY total LIMIT 2 == 3, 2, r0 | 7, 2, r2;
true: SELECT phrases_cached AND NOT plan_cached AND answered_by = 'index' FROM sys.last_query;
rows: SELECT SUM(amount) AS total, COUNT(*), region FROM sales WHERE region IN ('r1', 'r9') AND day < DATE '2025-01-07'
  GROUP BY region ORDER BY total LIMIT 2 == 5, 2, r1;
true: SELECT plan_cached AND NOT phrases_cached FROM sys.last_query;

-- Each of these is put together.
halite: CREATE VIEW doubled AS SELECT region, amount * 2 AS twice FROM sales WHERE amount > 1;
duckdb: CREATE VIEW doubled AS SELECT region, amount * 2 AS twice FROM sales WHERE amount > 1;
any: SELECT region, AVG(amount), SUM(amount) / COUNT(*) AS share FROM sales GROUP BY 1 ORDER BY 3 DESC, 1;
halite: SELECT  region, AVG(amount), SUM(amount) / COUNT(*) AS share FROM sales GROUP BY 1 ORDER BY 3 DESC, 1;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT SUM(1), SUM(CASE WHEN amount > 2 AND amount < 5 THEN 1 ELSE 0 END), MAX(3) FROM sales GROUP BY region;
halite: SELECT  SUM(1), SUM(CASE WHEN amount > 2 AND amount < 5 THEN 1 ELSE 0 END), MAX(3) FROM sales GROUP BY region;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT COUNT(DISTINCT amount), SUM(amount) FILTER (WHERE region = 'r1') FROM sales WHERE amount BETWEEN 2 AND 5 AND NOT region = 'r0';
halite: SELECT  COUNT(DISTINCT amount), SUM(amount) FILTER (WHERE region = 'r1') FROM sales WHERE amount BETWEEN 2 AND 5 AND NOT region = 'r0';
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT amount % 2 AS odd, COUNT(*) FROM sales GROUP BY amount % 2 ORDER BY amount % 2 DESC NULLS FIRST;
halite: SELECT  amount % 2 AS odd, COUNT(*) FROM sales GROUP BY amount % 2 ORDER BY amount % 2 DESC NULLS FIRST;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT region FROM sales WHERE (amount = 1 OR amount IS NULL) AND amount IS DISTINCT FROM 3 GROUP BY region ORDER BY region LIMIT 1 OFFSET 1;
halite: SELECT  region FROM sales WHERE (amount = 1 OR amount IS NULL) AND amount IS DISTINCT FROM 3 GROUP BY region ORDER BY region LIMIT 1 OFFSET 1;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT s.city, COUNT(*) FROM sales LEFT JOIN shop s ON shop_id = s.id AND s.id > 0 GROUP BY s.city ORDER BY COUNT(*), city;
halite: SELECT  s.city, COUNT(*) FROM sales LEFT JOIN shop s ON shop_id = s.id AND s.id > 0 GROUP BY s.city ORDER BY COUNT(*), city;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT -amount AS amount, COUNT(*) FROM sales WHERE amount > 2 GROUP BY -amount ORDER BY amount;
halite: SELECT  -amount AS amount, COUNT(*) FROM sales WHERE amount > 2 GROUP BY -amount ORDER BY amount;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT region, SUM(twice) FROM doubled WHERE twice < 9 GROUP BY region;
halite: SELECT  region, SUM(twice) FROM doubled WHERE twice < 9 GROUP BY region;
true: SELECT phrases_cached FROM sys.last_query;
any: SELECT SUM(amount) FROM sales, shop WHERE shop_id = id AND city = 'nowhere';
halite: SELECT  SUM(amount) FROM sales, shop WHERE shop_id = id AND city = 'nowhere';
true: SELECT phrases_cached FROM sys.last_query;

-- None of these is.
any: SELECT COUNT(*) FROM sales WHERE amount = 1 AND region = 'r1' OR amount = 2;
halite: SELECT  COUNT(*) FROM sales WHERE amount = 1 AND region = 'r1' OR amount = 2;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT amount + 1 AS next, COUNT(*) FROM sales WHERE next > 3 GROUP BY next;
halite: SELECT  amount + 1 AS next, COUNT(*) FROM sales WHERE next > 3 GROUP BY next;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT amount, amount + COUNT(*) FROM sales GROUP BY amount;
halite: SELECT  amount, amount + COUNT(*) FROM sales GROUP BY amount;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT region, COUNT(*) FROM sales GROUP BY ROLLUP(region);
halite: SELECT  region, COUNT(*) FROM sales GROUP BY ROLLUP(region);
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT region, COUNT(*) FROM sales GROUP BY ALL;
halite: SELECT  region, COUNT(*) FROM sales GROUP BY ALL;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT DISTINCT COUNT(*) FROM sales GROUP BY region;
halite: SELECT  DISTINCT COUNT(*) FROM sales GROUP BY region;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT region, COUNT(*) FROM sales GROUP BY region HAVING MIN(day) > DATE '2025-01-01';
halite: SELECT  region, COUNT(*) FROM sales GROUP BY region HAVING MIN(day) > DATE '2025-01-01';
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT region, SUM(COUNT(*)) OVER () FROM sales GROUP BY region;
halite: SELECT  region, SUM(COUNT(*)) OVER () FROM sales GROUP BY region;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT COUNT(*) FROM sales WHERE shop_id IN (SELECT id FROM shop WHERE city = 'c0');
halite: SELECT  COUNT(*) FROM sales WHERE shop_id IN (SELECT id FROM shop WHERE city = 'c0');
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT COUNT(*) FROM sales WHERE RANDOM() < amount;
halite: SELECT  COUNT(*) FROM sales WHERE RANDOM() < amount;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT /*+ MODEL(m) */ COUNT(*) FROM sales;
halite: SELECT  /*+ MODEL(m) */ COUNT(*) FROM sales;
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT SUM(n) FROM (SELECT COUNT(*) AS n FROM sales GROUP BY region);
halite: SELECT  SUM(n) FROM (SELECT COUNT(*) AS n FROM sales GROUP BY region);
true: SELECT NOT phrases_cached FROM sys.last_query;
any: SELECT region FROM sales GROUP BY region ORDER BY MAX(day);
halite: SELECT  region FROM sales GROUP BY region ORDER BY MAX(day);
true: SELECT NOT phrases_cached FROM sys.last_query;

-- An alias takes over a name that was a column's in another query.
any: SELECT amount, COUNT(*) FROM sales GROUP BY amount ORDER BY amount;
any: SELECT sales.amount AS a, -amount AS b FROM sales GROUP BY sales.amount, -amount ORDER BY b;
any: SELECT amount AS a, -amount AS amount FROM sales GROUP BY amount, -amount ORDER BY amount;
any: SELECT region, COUNT (1) FROM sales WHERE day < DATE '2025-01-05' GROUP BY region ORDER BY (1) == SELECT region, COUNT(*) FROM sales WHERE day < DATE '2025-01-05' GROUP BY region ORDER BY 1;

-- Aliases that hide columns, or that other phrases use.
any: SELECT region, SUM(amount) AS amount, MAX(amount) FROM sales WHERE amount > 2 GROUP BY region ORDER BY amount DESC, region;
any: SELECT SUM(amount) AS total, total + 1 AS more FROM sales == SELECT SUM(amount), SUM(amount) + 1 FROM sales;
any: SELECT amount AS shop_id, shop_id AS amount, COUNT(*) FROM sales WHERE amount > 2 GROUP BY amount, shop_id ORDER BY amount, shop_id;
any: SELECT -amount AS amount, COUNT(*) FROM sales GROUP BY 1 ORDER BY -amount == SELECT -amount, COUNT(*) FROM sales GROUP BY 1 ORDER BY 1;
any: SELECT 0 - amount, COUNT(*) FROM sales GROUP BY 0 - amount, amount ORDER BY amount;
any: SELECT region, 0 - MIN(day - DATE '2025-01-01') FROM sales GROUP BY region ORDER BY MIN(day - DATE '2025-01-01');
any: SELECT -g AS g, COUNT(*) FROM (SELECT amount AS generate_series FROM sales) g WHERE g < -2 GROUP BY 1
  == SELECT -amount, COUNT(*) FROM sales WHERE -amount < -2 GROUP BY 1;

-- Words and commas that end no phrase, and an OR that the outline takes for part of a number.
any: SELECT COUNT(*) FROM sales WHERE region = 'r1' AND amount = 1OR amount = 2
  == SELECT COUNT(*) FROM sales WHERE region = 'r1' AND amount = 1 OR amount = 2;
any: SELECT region || ', x FROM y' AS "a, GROUP BY b", COUNT(*) FROM sales WHERE region <> 'r0'' AND 1 = ''1' AND region <> ' OR ' GROUP BY 1 ORDER BY "a, GROUP BY b";
any: SELECT COUNT(*) FROM sales WHERE amount BETWEEN CASE WHEN shop_id > 0 AND shop_id < 3 THEN 1 ELSE 3 END AND 5 AND amount NOT BETWEEN 2 AND 3 AND shop_id = 1;
any: SELECT COUNT(*) FROM sales WHERE [amount > 1 AND amount < 4, FALSE][1] AND shop_id > 0;
any: SELECT CASE WHEN amount > 2 THEN 1 END AS big, COUNT(*) FROM sales GROUP BY CASE WHEN amount > 2 THEN 1 END ORDER BY CASE WHEN amount > 2 THEN 1 END;

-- Keys that are more than an expression, shared columns, and calls whose types or arguments are special.
any: SELECT COUNT(*) FROM sales GROUP BY GROUPING SETS ((region), (region));
any: SELECT COUNT(*) FROM sales GROUP BY (region, shop_id);
any: SELECT id, COUNT(*) FROM (SELECT shop_id + 1 AS id FROM sales) s FULL JOIN shop USING (id) WHERE id < 4 GROUP BY id ORDER BY id;
any: SELECT region, SUM(amount) AS a, SUM(amount) AS b, COUNT(1), COUNT(NULL), MEDIAN(amount), QUANTILE_CONT(amount, 0.25) FROM sales GROUP BY region;
any: SELECT region, ARRAY_AGG(7), STRING_AGG(region, ', '), ARG_MAX(1, day) FROM sales WHERE day < DATE '2025-01-07' GROUP BY region;
any: SELECT COALESCE(SUM(1), -1), MAX(3) IS NULL, COUNT(*) FROM sales WHERE amount > 99;
error 22012: SELECT COUNT(*) FROM sales GROUP BY 6 // shop_id;
any: SELECT COUNT(*) FROM sales WHERE 6 // shop_id > 2 AND shop_id <> 0;

-- Known phrases do not make a wrong query right.
error 42803: SELECT region, COUNT(*) FROM sales;
error 42803: SELECT region, COUNT(*) FROM sales GROUP BY amount % 2;
error 42803: SELECT region, COUNT(*) FROM sales GROUP BY 1, 2;
error 42: SELECT region, COUNT(*) FROM sales GROUP BY region ORDER BY 3;
error 42803: SELECT 0 - amount, COUNT(*) FROM sales GROUP BY 0 - amount ORDER BY amount;
error 42601: SELECT COUNT(*), ALL region FROM sales GROUP BY region;
error 42601: SELECT region, COUNT(*) FROM sales GROUP BY region WHERE amount > 2;

-- A phrase means what today's definitions say, and what its user may see.
halite: CREATE OR REPLACE VIEW doubled AS SELECT region, amount * 3 AS twice FROM sales;
duckdb: CREATE OR REPLACE VIEW doubled AS SELECT region, amount * 3 AS twice FROM sales;
any: SELECT region, SUM(twice) FROM doubled WHERE twice < 9 GROUP BY region;
halite: CREATE USER ana;
halite: GRANT QUERY ON sales TO ana;
halite: CREATE ROW FILTER own ON sales TO ana USING (region = 'r1');
any: SELECT COUNT(*) FROM sales WHERE day > DATE '2020-01-01';
as: ana;
rows: SELECT COUNT(*) FROM sales WHERE day > DATE '2020-01-01' == 30;
rows: SELECT  COUNT(*) FROM sales WHERE day > DATE '2020-01-01' == 30;
rows: SELECT COUNT(*) FROM sales WHERE 6 // SUBSTR(region, 2)::INTEGER > 0 == 30;
rows: SELECT  COUNT(*) FROM sales WHERE 6 // SUBSTR(region, 2)::INTEGER > 0 == 30;
error 42: SELECT SUM(amount) FROM sales, shop WHERE shop_id = id AND city = 'nowhere';

-- And what the connection's schema and time zone say.
as;
both: CREATE SCHEMA other;
data: other.sales SELECT 5 AS amount, TIMESTAMPTZ '2025-01-01 20:00:00+00' AS sold_at;
any: SELECT SUM(amount) FROM sales;
halite: SET schema = other;
rows: SELECT SUM(amount) FROM sales == 5;
rows: SELECT  SUM(amount) FROM sales == 5;
rows: SELECT MAX(sold_at::DATE) FROM sales == 2025-01-01;
rows: SELECT  MAX(sold_at::DATE) FROM sales == 2025-01-01;
halite: SET TIME ZONE 'Asia/Tokyo';
rows: SELECT MAX(sold_at::DATE) FROM sales == 2025-01-02;
true: SELECT phrases_cached FROM sys.last_query;
