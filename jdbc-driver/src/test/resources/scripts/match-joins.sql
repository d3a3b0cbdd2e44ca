-- Which join graphs a model answers, and which it must leave to the source.
data: orders FROM (VALUES
  (1, 1, 10, 20, 'a', 5), (2, 1, 20, 10, 'a', 7), (3, 2, 10, 10, 'b', 11), (4, 3, 30, 20, 'b', 13), (5, 2, 20, 30, 'a', NULL))
  t(id, buyer, origin, target, kind, amount);
data: buyers FROM (VALUES (1, 'gold', 100), (2, 'plain', 100), (3, 'plain', 200), (4, 'idle', 0)) t(id, tier, country);
data: countries FROM (VALUES (100, 'Peru'), (200, 'Chad'), (0, 'Nowhere')) t(id, name);
data: ports FROM (VALUES (10, 'north'), (20, 'south'), (30, 'south')) t(id, coast);
data: rates FROM (VALUES (1, 'a', 2), (1, 'b', 3), (2, 'a', 4), (2, 'b', 5), (3, 'b', 6)) t(buyer, kind, rate);
data: labels FROM (VALUES ('a', 'first'), ('a', 'alpha'), ('c', 'third')) t(kind, label);

-- A snowflake, one table under two aliases, and a composite key.
cube: AS SELECT SUM(amount), SUM(amount * rate) FROM orders o
  JOIN buyers b ON o.buyer = b.id JOIN countries c ON b.country = c.id
  JOIN ports s ON origin = s.id JOIN ports t ON target = t.id
  JOIN rates r ON r.buyer = o.buyer AND r.kind = o.kind
  GROUP BY CUBE(tier, c.name, s.coast, t.coast, o.kind);
index: SELECT SUM(amount), COUNT(*) FROM orders;
index: SELECT name, SUM(amount) FROM countries x, orders y, buyers z WHERE z.id = y.buyer AND x.id = z.country GROUP BY name;
layout: c.name;
index: SELECT coast, SUM(amount) FROM ports JOIN orders ON target = ports.id GROUP BY coast;
layout: t.coast;
index: SELECT a.coast, b.coast, SUM(amount) FROM ports a, ports b, orders WHERE b.id = origin AND a.id = target GROUP BY 1, 2;
index: SELECT SUM(rate * amount) FROM rates JOIN orders USING (kind, buyer);
index: SELECT tier, COUNT(*) FROM orders LEFT JOIN buyers ON buyer = buyers.id GROUP BY tier;
index: SELECT tier, COUNT(*) FROM buyers RIGHT JOIN orders ON buyer = buyers.id GROUP BY tier;
-- An inner join's key is the same on both sides.
index: SELECT r.kind, SUM(amount) FROM orders o JOIN rates r ON r.buyer = o.buyer AND r.kind = o.kind GROUP BY 1;
-- Half of a composite key, another column, and the lookup as the kept side.
source: SELECT SUM(amount * rate) FROM orders o JOIN rates r ON r.buyer = o.buyer;
source: SELECT tier, SUM(amount) FROM orders o JOIN buyers b ON o.id = b.id GROUP BY tier;
source: SELECT tier, SUM(amount) FROM buyers b LEFT JOIN orders o ON o.buyer = b.id GROUP BY tier;
explain: not directly over its fact table;
source: SELECT tier, COUNT(*) FROM orders o LEFT JOIN buyers b ON o.buyer = b.id AND tier = 'gold' GROUP BY tier;
source: SELECT tier, COUNT(*) FROM orders o FULL JOIN buyers b ON o.buyer = b.id GROUP BY tier;

-- Tables outside the model are joined to the layout's rows.
index: SELECT label, SUM(amount), COUNT(*) FROM orders JOIN labels USING (kind) GROUP BY label;
layout: o.kind;
index: SELECT label, SUM(amount), COUNT(label) FROM orders LEFT JOIN labels USING (kind) GROUP BY label;
index: SELECT SUM(amount) FROM orders WHERE kind IN (SELECT kind FROM labels);
index: SELECT SUM(amount) FROM orders o WHERE NOT EXISTS (SELECT 1 FROM labels l WHERE l.kind = o.kind);

-- Views and derived tables hide nothing.
both: CREATE VIEW gold AS SELECT kind AS k, amount AS a FROM orders JOIN buyers b ON buyer = b.id WHERE tier = 'gold';
index: SELECT k, SUM(a) FROM gold GROUP BY k;
index: SELECT * FROM (SELECT kind, SUM(amount) AS total FROM orders GROUP BY kind) WHERE kind = 'a' AND total > 1;

-- A filter that fails only on a buyer with no order fails nowhere, and one that fails on an order fails everywhere.
cube: AS SELECT SUM(amount) FROM orders JOIN buyers b ON buyer = b.id GROUP BY country;
index: SELECT SUM(amount) FROM orders JOIN buyers b ON buyer = b.id WHERE 400 / country > 3;
error 22012: SELECT SUM(amount) FROM orders JOIN buyers b ON buyer = b.id WHERE 400 / (country - 200) > 3;
index: SELECT SUM(amount) FROM orders JOIN buyers b ON buyer = b.id WHERE 400 / (country - 200) < 3 AND country <> 200;

-- Derived dimensions: the layout has the key, and the lookup is joined to it.
cube: AS SELECT SUM(amount) FROM orders JOIN buyers b ON buyer = b.id JOIN countries c ON country = c.id GROUP BY buyer;
index: SELECT tier, SUM(amount) FROM orders JOIN buyers b ON buyer = b.id GROUP BY tier;
explain: joined to b;
index: SELECT name, SUM(amount) FROM orders JOIN buyers b ON buyer = b.id JOIN countries c ON country = c.id WHERE tier <> 'gold' GROUP BY name;
explain: joined to b, c;

-- Joins that lose or repeat rows cannot be left out or changed in kind.
cube: AS SELECT SUM(amount) FROM orders o JOIN labels l ON o.kind = l.kind GROUP BY CUBE(label, o.kind);
index: SELECT label, SUM(amount) FROM orders JOIN labels USING (kind) GROUP BY label;
source: SELECT SUM(amount) FROM orders;
explain: its join to l repeats some rows;
source: SELECT label, SUM(amount) FROM orders LEFT JOIN labels USING (kind) GROUP BY label;
explain: some rows match nothing in l;
data: few FROM (VALUES (1, 'gold'), (2, NULL)) t(id, tier);
cube: AS SELECT SUM(amount) FROM orders LEFT JOIN few ON buyer = few.id GROUP BY tier;
index: SELECT SUM(amount) FROM orders;
index: SELECT SUM(amount) FROM orders JOIN few ON buyer = few.id WHERE tier > 'a';
source: SELECT SUM(amount) FROM orders JOIN few ON buyer = few.id WHERE tier IS NULL;
source: SELECT tier, SUM(amount) FROM orders JOIN few ON buyer = few.id GROUP BY tier;
-- The key of an unmatched row is not its foreign key.
cube: AS SELECT SUM(amount) FROM orders LEFT JOIN few ON buyer = few.id GROUP BY buyer;
index: SELECT SUM(amount) FROM orders JOIN few ON buyer = few.id WHERE few.id = 3;
index: SELECT few.id, SUM(amount) FROM orders LEFT JOIN few ON buyer = few.id GROUP BY 1;

-- A range join to a slowly changing lookup.
data: visits FROM (VALUES (1, DATE '2025-01-05', 1), (1, DATE '2025-03-05', 2), (2, DATE '2025-02-01', 4)) t(person, day, pages);
data: homes FROM (VALUES (1, DATE '2020-01-01', DATE '2025-02-01', 'Lima'), (1, DATE '2025-02-01', DATE '9999-01-01', 'Oslo'),
  (2, DATE '2020-01-01', DATE '9999-01-01', 'Lima')) t(person, since, till, city);
cube: AS SELECT SUM(pages) FROM visits v JOIN homes h ON v.person = h.person AND day >= since AND day < till GROUP BY city;
index: SELECT city, SUM(pages) FROM homes h, visits v WHERE till > day AND h.person = v.person AND since <= day GROUP BY city;
index: SELECT SUM(pages) FROM visits;
source: SELECT city, SUM(pages) FROM visits v JOIN homes h ON v.person = h.person AND day >= since AND day <= till GROUP BY city;
source: SELECT city, SUM(pages) FROM visits v JOIN homes h ON v.person = h.person GROUP BY city;

-- A table outside the model is a lookup only if it is smaller than the fact table.
data: stores SELECT i AS id, 'zone ' || i % 3 AS zone FROM range(20) r(i);
data: zones FROM (VALUES ('zone 0', 'cold'), ('zone 1', 'warm')) t(zone, climate);
data: receipts SELECT i % 20 AS store, i AS total FROM range(2000) r(i);
cube: AS SELECT COUNT(*) FROM stores GROUP BY id, zone;
index: SELECT climate, COUNT(*) FROM stores JOIN zones USING (zone) GROUP BY climate;
index+source: SELECT zone, COUNT(*) FROM receipts JOIN stores ON store = id GROUP BY zone;
index+source: SELECT COUNT(*) FROM stores WHERE id IN (SELECT store FROM receipts WHERE total < 5);
index+source: SELECT COUNT(*) FROM stores a JOIN stores b USING (zone);

-- Equal keys of different types each keep their own.
data: narrow FROM (VALUES (100::TINYINT, 1.5::DECIMAL(2, 1), DATE '2025-01-01', 1)) t(k, d, day, x);
data: wide FROM (VALUES (100::BIGINT, 1.5::DECIMAL(9, 3), TIMESTAMP '2025-01-01 00:00:00')) t(id, e, moment);
cube: AS SELECT SUM(x) FROM narrow JOIN wide ON k = id AND d = e AND day = moment GROUP BY k, d, day;
any: SELECT id + id, CAST(e AS VARCHAR), CAST(moment AS VARCHAR), SUM(x), SUM(id * id)
  FROM narrow JOIN wide ON k = id AND d = e AND day = moment GROUP BY 1, 2, 3;

-- A key stands for its foreign key only on matched rows, so it rules out no segment of a left join.
data: visits FROM (VALUES (DATE '2025-01-05', DATE '2025-01-05', 1), (DATE '2025-02-05', DATE '2025-01-05', 2),
  (DATE '2025-03-05', DATE '2025-03-05', 4), (NULL, NULL, 8)) t(day, booked, x);
data: days FROM (VALUES (DATE '2025-01-05', 'a'), (DATE '2025-03-05', 'b')) t(d, name);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(x) FROM visits JOIN days ON day = d GROUP BY day, name;
index+source: SELECT SUM(x) FROM visits LEFT JOIN days ON day = d WHERE d IS NULL OR d < DATE '2025-02-01';
index+source: SELECT SUM(x) FROM visits LEFT JOIN days ON day = d WHERE d IS DISTINCT FROM DATE '2025-02-05';
index+source: SELECT d, SUM(x) FROM visits LEFT JOIN days ON day = d GROUP BY d;
index: SELECT SUM(x) FROM visits LEFT JOIN days ON day = d WHERE d >= DATE '2025-03-01';
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(x) FROM visits JOIN days ON day = d GROUP BY DATE_TRUNC('month', day);
any: SELECT SUM(x) FROM visits LEFT JOIN days ON day = d WHERE d IS NULL OR (d >= DATE '2025-01-03' AND d < DATE '2025-02-01');
-- Nor does it imply the model's filter.
cube: AS SELECT SUM(x) FROM visits JOIN days ON day = d WHERE day IS DISTINCT FROM DATE '2025-02-05' AND day IS NOT NULL GROUP BY day;
any: SELECT SUM(x) FROM visits LEFT JOIN days ON day = d WHERE d IS DISTINCT FROM DATE '2025-02-05' AND day IS NOT NULL;
-- Two columns that are joined to one key are equal only in a query that makes the join.
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(x) FROM visits JOIN days ON booked = d AND day = d GROUP BY day, booked;
any: SELECT SUM(x) FROM visits WHERE booked < DATE '2025-02-01';
any: SELECT SUM(x) FROM visits WHERE day < DATE '2025-02-01';
cube: PARTITION BY booked EVERY MONTH AS SELECT SUM(x) FROM visits JOIN days ON booked = d AND day = d GROUP BY day, booked;
any: SELECT SUM(x) FROM visits WHERE day >= DATE '2025-02-01';
index: SELECT d, SUM(x) FROM visits JOIN days ON booked = d AND day = d GROUP BY d;
