-- What a table index answers, and what it must leave to the source.
duckdb: CREATE MACRO sales(first, last) AS TABLE SELECT
  x AS id, 'b' || x % 23 AS buyer, (x % 5)::INTEGER AS shop_id, (x % 4)::INTEGER AS item_id,
  CASE WHEN x % 31 > 0 THEN DATE '2025-01-01' + (x % 80)::INTEGER END AS sold_on,
  (x * 7 % 100)::INTEGER AS amount, (x % 3)::INTEGER AS tax, 'n' || x AS note, x % 10 = 0 AS void
  FROM range(first, last) r(x);
duckdb: COPY (FROM sales(0, 200)) TO '${dir}/fact' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'first');
table: fact parquet ${dir}/fact;
data: shop FROM (VALUES (0, 'Oslo', 10), (1, 'Rome', 20), (2, 'Oslo', 30), (3, 'Lima', 40), (4, NULL, 50)) t(id, city, area);
data: item FROM (VALUES (0, 'pen'), (1, 'ink'), (2, 'pad')) t(id, name);
data: vip FROM (VALUES ('b1', 1), ('b2', 2), ('b2', 3), ('nobody', 4)) t(buyer, level);
write: ${dir}/m.json
  {"name": "m", "fact": "fact",
   "joins": [{"table": "shop", "on": "shop_id = shop.id"}, {"table": "item", "type": "left", "on": "item_id = item.id"}],
   "partition": {"column": "sold_on"}, "computed_columns": {"net": "amount - tax"},
   "measures": {"total": "SUM(amount)"},
   "indexes": [
     {"dimensions": ["city"]},
     {"columns": ["fact.id", "buyer", "sold_on", "net", "city", "name", "shop_id"], "sort_by": ["sold_on"], "bloom": ["buyer"]}]};
halite: CREATE MODEL FROM '${dir}/m.json';
source: SELECT id FROM fact WHERE buyer = 'b1';
explain: not model m: it is not built;
halite: BUILD MODEL m;
rows: SELECT kind, dimensions, measures, sort_by, bloom, row_count FROM sys.layouts WHERE layout_id = 10001
  == table, fact.id, buyer, sold_on, net, city, name, shop_id, , sold_on, buyer, 200;

-- The readers of one LIMIT see the same ties, though the index stores an expression of one of them.
any: WITH w AS (SELECT id, amount - tax AS net FROM fact ORDER BY shop_id LIMIT 7)
  SELECT COUNT(*) FROM (SELECT id, net FROM w EXCEPT SELECT id, net FROM w) == SELECT 0;
explain: Shared, as above;

-- Detail queries, wherever they stand.
index: SELECT id, sold_on FROM fact WHERE buyer = 'b1';
explain: Rows with id, sold_on:;
explain: from model m, table index layout 10001;
index: SELECT id FROM fact WHERE buyer = ? << ["b2"];
index: SELECT buyer FROM fact;
index: SELECT 1 FROM fact;
index: SELECT id FROM fact WHERE sold_on IS NULL;
index: SELECT id FROM fact WHERE sold_on > DATE '2030-01-01';
index: SELECT f.id, city, name, s.id FROM shop s JOIN fact f ON s.id = shop_id LEFT JOIN item i ON i.id = item_id WHERE city = 'Oslo';
index: SELECT DISTINCT buyer FROM fact WHERE id < 50;
index: SELECT id, ROW_NUMBER() OVER (PARTITION BY buyer ORDER BY id) FROM fact;
index: SELECT id FROM fact WHERE buyer = 'b1' UNION ALL SELECT id FROM fact WHERE buyer = 'b2';
index: SELECT buyer FROM fact WHERE id < 9 EXCEPT SELECT buyer FROM fact WHERE id > 190;
index: SELECT id FROM (SELECT * FROM fact UNION ALL SELECT * FROM fact) WHERE buyer = 'b3';
index: SELECT id, level FROM fact JOIN vip USING (buyer);
index: SELECT id FROM fact WHERE buyer IN (SELECT buyer FROM vip WHERE level = 1) == SELECT id FROM fact WHERE buyer = 'b1';
index: SELECT a.id, b.id FROM fact a JOIN fact b ON a.buyer = b.buyer WHERE a.id = 5;
index+source: SELECT level, id FROM vip LEFT JOIN fact USING (buyer);
index+source: SELECT level, id FROM vip FULL JOIN fact USING (buyer);
index+source: SELECT level FROM vip WHERE EXISTS (SELECT 1 FROM fact WHERE fact.buyer = vip.buyer);
index: SELECT id, sold_on FROM fact ORDER BY sold_on DESC NULLS FIRST, id LIMIT 9 OFFSET 2;
-- The lookup is joined again for a column that the index lacks.
index: SELECT f.id, area FROM fact f JOIN shop ON shop_id = shop.id WHERE buyer = 'b4';
explain: joined to shop;

-- A stored expression, whose columns the index lacks.
index: SELECT id, amount - tax FROM fact WHERE amount - tax > 90;
index: SELECT id, (amount - tax) * 2 FROM fact ORDER BY id LIMIT 3;
index: SELECT id FROM fact ORDER BY amount - tax DESC, id LIMIT 3;
index: SELECT id, SUM(amount - tax) OVER (PARTITION BY buyer) FROM fact ORDER BY id LIMIT 30;
source: SELECT id, amount FROM fact WHERE buyer = 'b1';
explain: not model m: no table index gives amount;
source: SELECT id, tax - amount FROM fact;
source: SELECT id, amount - tax, tax FROM fact;
source: SELECT id FROM fact WHERE note = 'n1';
source: SELECT id FROM fact ORDER BY note LIMIT 2;
source: SELECT id, RANK() OVER (ORDER BY note) FROM fact;
source: SELECT * FROM fact WHERE id = 3;
source: SELECT id FROM fact WHERE RANDOM() < 2;
source: SELECT f.id, name FROM fact f JOIN item ON tax = item.id;
source: SELECT f.id FROM fact f JOIN item ON item_id = item.id;
explain: some rows match nothing in item;
index: SELECT f.id FROM fact f JOIN item ON item_id = item.id WHERE name <> 'pen';
source: SELECT city FROM shop;

-- Aggregates that no cube covers. One that a cube covers stays with the cube.
index: SELECT buyer, MAX(amount - tax), COUNT(DISTINCT id), MEDIAN(id) FROM fact GROUP BY ROLLUP(buyer);
layout: fact.id, buyer, sold_on, net, city, name, shop_id;
index: SELECT city, COUNT(*) FROM fact JOIN shop ON shop_id = shop.id GROUP BY city;
layout: city;
source: SELECT buyer, MAX(amount) FROM fact GROUP BY buyer;
explain: no measure gives MAX(amount);
explain: no table index gives MAX(amount);

-- Errors are the source's.
error 22012: SELECT 1 / (id - 150) FROM fact;
error 22012: SELECT id FROM fact WHERE 1 / (id - 79) <> 0 ORDER BY sold_on LIMIT 1;
index: SELECT 10 / (id - 150) FROM fact ORDER BY id LIMIT 1;

-- New rows come from the source. On one of them the stored expression overflows.
duckdb: COPY (SELECT * REPLACE (CASE WHEN id = 205 THEN -2147483648 ELSE amount END::INTEGER AS amount) FROM sales(200, 210))
  TO '${dir}/fact/second.parquet';
index+source: SELECT id, sold_on FROM fact WHERE buyer = 'b21';
index+source: SELECT id, amount - tax FROM fact WHERE id <> 205;
index+source: SELECT id FROM fact ORDER BY id DESC LIMIT 12;
index+source: SELECT buyer, COUNT(DISTINCT id) FROM fact GROUP BY buyer;
error 22003: SELECT amount - tax FROM fact;
source: SELECT amount - tax FROM fact ORDER BY id LIMIT 1 == SELECT 0;
source: SELECT CASE WHEN id <> 205 THEN amount - tax END FROM fact;
duckdb: COPY (FROM sales(200, 260)) TO '${dir}/fact/second.parquet';
halite: BUILD MODEL m;
index: SELECT id, sold_on FROM fact ORDER BY sold_on, id LIMIT 7;
halite: MERGE SEGMENTS OF m;
index: SELECT id, buyer, sold_on, amount - tax FROM fact;
rows: VERIFY MODEL m
  == layout 1 (city), same, index, both give 4 rows | layout 10001 (fact.id, buyer, sold_on, net, city, name, shop_id), same, index, both give 260 rows;

-- A changed lookup makes the runs stale.
data: shop FROM (VALUES (0, 'Bern', 10), (1, 'Rome', 20), (1, 'Riga', 30), (3, 'Lima', 40)) t(id, city, area);
source: SELECT f.id, city FROM fact f JOIN shop ON shop_id = shop.id;
halite: BUILD MODEL m;
index: SELECT f.id, city FROM fact f JOIN shop ON shop_id = shop.id;
source: SELECT id FROM fact;
explain: its join to shop repeats some rows;
source: SELECT f.id, city FROM fact f LEFT JOIN shop ON shop_id = shop.id;

-- A model's filter, and a model of nothing but a table index.
write: ${dir}/m.json
  {"name": "m", "fact": "fact", "filter": "NOT void", "partition": {"column": "sold_on"},
   "indexes": [{"columns": ["id", "buyer", "amount"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
rows: SELECT kind, sort_by FROM sys.layouts == table, id;
index: SELECT id FROM fact WHERE NOT void AND buyer = 'b1';
index: SELECT id FROM fact WHERE NOT void AND sold_on >= DATE '2025-02-01' AND sold_on < DATE '2025-04-01';
index+source: SELECT id FROM fact WHERE NOT void AND sold_on >= DATE '2025-02-11';
source: SELECT id FROM fact WHERE buyer = 'b1';
explain: it holds only rows where;

-- Frozen rows outlive their files, and a new layout is made from them.
halite: FREEZE SEGMENTS OF m UNDATED;
halite: FREEZE SEGMENTS OF m TO '2026-01-01';
remove: ${dir}/fact/second.parquet;
write: ${dir}/m.json
  {"name": "m", "fact": "fact", "filter": "NOT void", "partition": {"column": "sold_on"},
   "indexes": [{"columns": ["id", "buyer", "amount"]}, {"columns": ["amount", "buyer"], "shard_by": ["buyer"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
rows: SELECT COUNT(DISTINCT row_count), COUNT(*) FROM sys.layouts == 1, 2;
rows: SELECT id, amount FROM fact WHERE NOT void AND id = 251 == 251, 57;
error 58P01: SELECT note FROM fact WHERE NOT void AND id = 251;
message: no table index gives note;

-- Definitions that are refused.
write: ${dir}/bad.json
  {"name": "bad", "fact": "fact", "indexes": [{"columns": ["id", "buyer"], "bloom": ["note"]}]};
error 42P17: CREATE MODEL FROM '${dir}/bad.json';
message: indexes[0].bloom[0]: "note" is not in the index's columns;
write: ${dir}/bad.json
  {"name": "bad", "fact": "fact", "indexes": [{"dimensions": ["id"], "bloom": ["id"]}]};
error 42P17: CREATE MODEL FROM '${dir}/bad.json';
write: ${dir}/bad.json
  {"name": "bad", "fact": "fact", "indexes": [{"columns": []}]};
error 42P17: CREATE MODEL FROM '${dir}/bad.json';
write: ${dir}/bad.json
  {"name": "bad", "fact": "fact", "indexes": [{"columns": ["id", "ARRAY[id, id]"]}]};
error 42P17: CREATE MODEL FROM '${dir}/bad.json';
message: a table index holds plain values;

-- Fields of a struct, and values of other types, come back as they were.
data: odd SELECT x AS id, {'name': 'u' || x % 3, 'age': x % 50} AS who, [0.0::DOUBLE, -(0.0::DOUBLE), 'nan'::DOUBLE, NULL][1 + x % 4] AS ratio,
  (x * 10000000000000000000000)::DECIMAL(38, 2) AS wide, ('b' || x)::BLOB AS raw, x % 2 = 0 AS flag,
  TIMESTAMPTZ '2025-01-01 00:00:00+00' + INTERVAL (x) HOUR AS seen FROM range(40) r(x);
write: ${dir}/odd.json
  {"name": "o", "fact": "odd", "indexes": [{
    "columns": ["ratio", "id", "who.name", "wide", "raw", "flag", "seen", "id * INTERVAL 1 DAY"],
    "bloom": ["ratio", "who.name", "wide", "raw", "flag", "seen", "id * INTERVAL 1 DAY"]}]};
halite: CREATE MODEL FROM '${dir}/odd.json';
halite: BUILD MODEL o;
index: SELECT id, who.name, ratio::VARCHAR, wide, raw, flag, seen FROM odd;
index: SELECT id, (id * INTERVAL 1 DAY)::VARCHAR FROM odd WHERE who.name = 'u1' ORDER BY id LIMIT 4;
index: SELECT id FROM odd WHERE ratio = 0;
index: SELECT id FROM odd WHERE id * INTERVAL 1 DAY = INTERVAL 48 HOUR;
index: SELECT id FROM odd WHERE wide = 30000000000000000000000;
index: SELECT id FROM odd ORDER BY ratio DESC, id LIMIT 12;
source: SELECT id, who.age FROM odd;
source: SELECT id, who FROM odd;

-- A model's UNNEST is part of its rows.
data: carts SELECT x AS id, range(x % 4) AS items FROM range(12) r(x);
write: ${dir}/carts.json
  {"name": "c", "fact": "carts", "unnest": [{"list": "items", "as": "u", "columns": ["item"]}], "indexes": [{"columns": ["id", "item"]}]};
halite: CREATE MODEL FROM '${dir}/carts.json';
halite: BUILD MODEL c;
index: SELECT id, item FROM carts, UNNEST(items) u(item) WHERE id > 5;
source: SELECT id FROM carts WHERE id > 5;
source: SELECT id, a.item, b.item FROM carts, UNNEST(items) a(item), UNNEST(items) b(item);
