-- A limit that keeps few of the groups picks them by the first key before it sorts.
data: visits SELECT DATE '2025-01-01' + (x // 20)::INTEGER AS day, 'c' || x % 6 AS country, 't' || (x % 600) * 7 % 600 AS town,
  (x % 4)::INTEGER AS hour, CASE WHEN x % 600 < 5 THEN NULL ELSE x % 600 % 50 - 25 END::BIGINT AS amount FROM range(2400) r(x);
cube: AS SELECT SUM(amount) FROM visits GROUP BY country, town, day, hour;
index: SELECT town, SUM(amount) AS s FROM visits GROUP BY town ORDER BY s DESC NULLS LAST, town LIMIT 20;
index: SELECT town, SUM(amount) AS s FROM visits GROUP BY town ORDER BY s NULLS FIRST, town DESC LIMIT 9 OFFSET 2;
index: SELECT town, SUM(amount) / 7 AS s FROM visits GROUP BY town ORDER BY s, town LIMIT 1;
index: SELECT town, COUNT(*) AS n FROM visits GROUP BY town ORDER BY n, town LIMIT 3;
index: SELECT town FROM visits GROUP BY town ORDER BY town DESC LIMIT 4;
index: SELECT town, SUM(amount) AS s FROM visits GROUP BY town ORDER BY s, town LIMIT 590;

-- Groups come in the order of their keys, so a sort by those is only a limit, also through projections.
index: SELECT country, hour, MIN(day), MAX(town) FROM visits GROUP BY country, hour ORDER BY hour, country LIMIT 5;
index: SELECT town AS a, town AS b, SUM(amount) / COUNT(*) FROM visits GROUP BY town ORDER BY a, b LIMIT 5 OFFSET 7;
index: SELECT hour + 1 AS next, country, SUM(amount) / COUNT(*) FROM visits GROUP BY country, hour ORDER BY next, country;
index: SELECT hour, COUNT(*) FROM visits WHERE day > DATE '2025-02-01' AND day <> DATE '2025-03-01' GROUP BY hour ORDER BY hour NULLS FIRST;
index: SELECT hour, COUNT(*) FROM visits GROUP BY hour ORDER BY hour LIMIT 2 OFFSET 4;

-- A town's rows lie side by side, so a few towns are found with no search of each country. Many are searched for.
index: SELECT day, SUM(amount) FROM visits WHERE town = 't77' GROUP BY day;
true: SELECT rows_scanned = 4 FROM sys.last_query;
index: SELECT town, COUNT(*) FROM visits WHERE town IN ('t0', 't99', 't100', 'nowhere') AND country <> 'c0' GROUP BY town;
index: SELECT COUNT(*) FROM visits WHERE town BETWEEN 't598' AND 't6' AND day > DATE '2025-02-01';
index: SELECT country, COUNT(*) FROM visits WHERE town > 't3' GROUP BY country;

-- A range's whole segments and its two ends are one scan if they read one layout.
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM visits GROUP BY day, country;
index: SELECT country, SUM(amount) FROM visits WHERE day BETWEEN DATE '2025-01-20' AND DATE '2025-03-10' GROUP BY country;
explain: in 3 segments;
index: SELECT country, SUM(amount) FROM visits WHERE day BETWEEN DATE '2025-01-02' AND DATE '2025-03-30' GROUP BY country;
true: SELECT route_cached FROM sys.last_query;
-- The same range comes back, after one that reads other segments.
index: SELECT country, SUM(amount) FROM visits WHERE day BETWEEN DATE '2025-02-02' AND DATE '2025-04-30' GROUP BY country;
index: SELECT country, SUM(amount) FROM visits WHERE day BETWEEN DATE '2025-01-02' AND DATE '2025-03-30' GROUP BY country;
index: SELECT country, SUM(amount) FROM visits WHERE day BETWEEN DATE '2025-02-02' AND DATE '2025-04-30' GROUP BY country;

-- They stay apart if the whole ones have a smaller layout.
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM visits GROUP BY country, CUBE(day);
index: SELECT country, SUM(amount) FROM visits WHERE day BETWEEN DATE '2025-01-20' AND DATE '2025-03-10' GROUP BY country;
explain: Partial aggregate;

-- Cached files are grouped by their codes, whichever values each has, and the groups come in the order of their keys.
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount), MAX(amount) FROM visits GROUP BY day, country, hour, amount;
index: SELECT COUNT(*) FROM visits;
index: SELECT amount, day, MAX(amount), MIN(hour) FROM visits WHERE country <> 'c1' GROUP BY day, amount ORDER BY amount, day LIMIT 40 OFFSET 3;
index: SELECT amount, day, AVG(amount) FROM visits WHERE hour = 1 GROUP BY day, amount ORDER BY amount NULLS FIRST, day;
index: SELECT hour + 1 AS h, country, COUNT(*) AS n FROM visits GROUP BY country, hour ORDER BY n DESC, h, country LIMIT 5;
index: SELECT SUM(amount), COUNT(*) FROM visits WHERE country = 'c0' AND hour = 1;
index: SELECT day, COUNT(*) FROM visits WHERE country = 'c0' AND hour = 1 GROUP BY day;
