-- Models over fields and over an UNNEST.
duckdb: CREATE MACRO made(first, last) AS TABLE SELECT i AS id, DATE '2025-01-01' + i::INT AS day, i % 4 AS shop,
  CASE WHEN i % 7 <> 3 THEN {'age': 20 + i % 9, 'home': {'city': 'c' || i % 3}, 'tags': ['t' || i % 2, 'u']} END AS buyer,
  CASE WHEN i % 9 <> 4 THEN [CASE WHEN (i + j) % 11 > 0 THEN {'sku': (i + j) % 6, 'price': (i * j / 4)::DECIMAL(8,2),
    'parts': ['p' || k FOR k IN range((i + j) % 3)]} END FOR j IN range(i % 5)] END AS items,
  MAP {'k' || i % 3: i, 'all': 1} AS attrs FROM range(first, last) t(i);
write: ${dir}/orders/notes.md
  Orders;
duckdb: COPY (FROM made(0, 70)) TO '${dir}/orders/a.parquet';
table: orders parquet ${dir}/orders;
data: skus SELECT i AS sku, {'brand': 'm' || i % 2, 'size': i} AS info FROM range(5) t(i);

cube: AS SELECT buyer.home.city AS city, SUM(buyer.age), SUM(ARRAY_SUM(items.price)), COUNT(DISTINCT items[1].sku) FROM orders GROUP BY city, CUBE(CARDINALITY(items), attrs['k1'] > 30);
index: SELECT o.buyer.home.city, SUM(o.buyer.age), COUNT(DISTINCT items[1].sku) FROM orders o GROUP BY 1;
index: SELECT CARDINALITY(items), SUM(ARRAY_SUM(items.price)) FROM orders WHERE buyer.home.city = 'c1' GROUP BY 1
  == SELECT len(items), SUM(list_sum([i.price FOR i IN items])) FROM orders WHERE buyer.home.city = 'c1' GROUP BY 1;
source: SELECT buyer.age, COUNT(*) FROM orders GROUP BY 1;
source: SELECT buyer.home.city, COUNT(*) FROM orders, UNNEST(items) t(i) GROUP BY 1;
explain: it does not UNNEST the same lists;
source: SELECT COUNT(*) FROM orders WHERE EXISTS (SELECT 1 FROM UNNEST(items) t(i) WHERE i.sku = 1);
index: SELECT x, COUNT(*) FROM orders, UNNEST([1, 2]) t(x) GROUP BY 1;

cube: PARTITION BY day EVERY MONTH AS SELECT SUM(i.price), COUNT(DISTINCT id), SUM(shop) FROM orders, UNNEST(items) AS i GROUP BY CUBE(i.sku, shop, buyer.home.city);
index: SELECT x.sku, SUM(x.price), COUNT(*), COUNT(DISTINCT id) FROM orders CROSS JOIN UNNEST(orders.items) t(x) GROUP BY 1;
index: SELECT SUM(2 * i.price), SUM(shop), MAX(i.sku) FROM orders, UNNEST(items) t(i) WHERE shop = 1 AND i.sku > 1;
index: SELECT s.info.brand, SUM(i.price) FROM orders, UNNEST(items) t(i) JOIN skus s ON s.sku = i.sku GROUP BY 1;
source: SELECT shop, COUNT(*), SUM(shop) FROM orders GROUP BY 1;
source: SELECT COUNT(DISTINCT id), MAX(shop) FROM orders;
source: SELECT shop, COUNT(*) FROM orders LEFT JOIN UNNEST(items) t(i) ON TRUE GROUP BY 1;
source: SELECT shop, COUNT(*) FROM orders, UNNEST(buyer.tags) t(tag) GROUP BY 1;
source: SELECT shop, COUNT(*) FROM orders, UNNEST(items) a(i), UNNEST(items) b(j) GROUP BY 1;
source: SELECT i.sku, COUNT(*) FROM orders, UNNEST(items) a(i), UNNEST(i.parts) b(p) GROUP BY 1;
source: SELECT n, COUNT(*) FROM orders, UNNEST(items) WITH ORDINALITY t(i, n) GROUP BY 1;
source: SELECT shop, COUNT(*) FROM orders WHERE EXISTS (SELECT 1 FROM UNNEST(items) t(i)) GROUP BY 1;
duckdb: COPY (FROM made(70, 100)) TO '${dir}/orders/b.parquet';
index+source: SELECT i.sku, SUM(i.price), COUNT(DISTINCT id) FROM orders, UNNEST(items) t(i) GROUP BY 1;
halite: BUILD MODEL m;
reopen;
index: SELECT i.sku, SUM(i.price), COUNT(DISTINCT id) FROM orders, UNNEST(items) t(i) GROUP BY 1;
halite: VERIFY MODEL m;

-- The same model over another list is another cube.
halite: CREATE OR REPLACE MODEL m PARTITION BY day EVERY MONTH AS SELECT SUM(i.price), COUNT(DISTINCT id), SUM(shop) FROM orders, UNNEST(items[2:]) AS i GROUP BY CUBE(i.sku, shop, buyer.home.city);
source: SELECT shop, COUNT(*) FROM orders, UNNEST(items[2:]) t(i) GROUP BY 1;

-- LEFT, chained, with positions, and with a lookup that is joined on an element.
cube: AS SELECT SUM(i.price) FROM orders LEFT JOIN UNNEST(items) WITH ORDINALITY a(i, n) ON TRUE LEFT JOIN skus s ON s.sku = i.sku LEFT JOIN UNNEST(i.parts) p
  GROUP BY CUBE(n, p, s.info.brand);
index: SELECT n, p, s.info.brand, COUNT(*), SUM(i.price) FROM orders LEFT JOIN UNNEST(items) WITH ORDINALITY a(i, n) ON TRUE LEFT JOIN UNNEST(i.parts) b(p) ON TRUE LEFT JOIN skus s ON s.sku = i.sku GROUP BY ALL;
index: SELECT COUNT(*) FROM orders LEFT JOIN UNNEST(items) WITH ORDINALITY a(i, n) ON TRUE LEFT JOIN UNNEST(i.parts) b(p) ON TRUE WHERE n = 2 AND p = 'p1';
source: SELECT p, COUNT(*) FROM orders, UNNEST(items) a(i), UNNEST(i.parts) b(p) GROUP BY 1;
duckdb: COPY (SELECT i AS sku, {'brand': 'n' || i % 3, 'size': i} AS info FROM range(5) t(i)) TO '${dir}/skus.parquet';
source: SELECT s.info.brand, COUNT(*) FROM orders LEFT JOIN UNNEST(items) a(i) ON TRUE LEFT JOIN UNNEST(i.parts) b(p) ON TRUE LEFT JOIN skus s ON s.sku = i.sku GROUP BY ALL;

-- The JSON form, a map, and a table index of elements.
write: ${dir}/m.json
  {"name": "m", "fact": "orders", "unnest": [{"list": "attrs", "as": "a", "columns": ["k", "v"]}], "measures": {"total": "SUM(v)"},
   "indexes": [{"dimensions": ["a.k"]}, {"columns": ["id", "k", "v", "buyer.age"], "sort_by": ["v"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
index: SELECT e.key, SUM(e.value) FROM orders, UNNEST(attrs) e GROUP BY 1 == SELECT e.key, SUM(e.value) FROM orders, UNNEST(map_entries(attrs)) t(e) GROUP BY 1;
index: SELECT id, k, buyer.age FROM orders, UNNEST(attrs) t(k, v) WHERE v = 40 == SELECT id, e.key, buyer.age FROM orders, UNNEST(map_entries(attrs)) t(e) WHERE e.value = 40;
source: SELECT id, buyer.age FROM orders;

-- A changed subquery in a view is another measure.
both: CREATE VIEW totals AS SELECT shop, (SELECT SUM(i.price) FROM UNNEST(items) t(i) WHERE i.sku > 1) AS total FROM orders;
cube: AS SELECT SUM(total) FROM totals GROUP BY shop;
index: SELECT shop, SUM(total) FROM totals GROUP BY shop;
both: CREATE OR REPLACE VIEW totals AS SELECT shop, (SELECT SUM(i.price) FROM UNNEST(items) t(i) WHERE i.sku > 2) AS total FROM orders;
source: SELECT shop, SUM(total) FROM totals GROUP BY shop;

-- A partition by a field, over JSON.
duckdb: COPY (SELECT id, {'day': day} AS head, items FROM orders) TO '${dir}/orders.json';
table: texts json ${dir}/orders.json;
cube: PARTITION BY head.day EVERY MONTH AS SELECT COUNT(*) FROM texts, UNNEST(items) i GROUP BY i.sku;
index: SELECT i.sku, COUNT(*) FROM texts, UNNEST(items) t(i) WHERE head.day >= DATE '2025-02-01' GROUP BY 1;

-- A view may hold the UNNEST.
both: CREATE VIEW lines AS SELECT shop, i.sku, i.price FROM orders, UNNEST(items) t(i);
cube: AS SELECT SUM(price) FROM lines GROUP BY sku;
index: SELECT sku, SUM(price) FROM lines GROUP BY sku;

-- Whole lists and structs.
cube: AS SELECT COUNT(DISTINCT items.sku), MAX(buyer.home) FROM orders GROUP BY CUBE(buyer.tags, buyer.home);
index: SELECT buyer.tags, buyer.home, COUNT(*), MAX(buyer.home) FROM orders GROUP BY ALL;

error 42P17: CREATE MODEL bad AS SELECT COUNT(*) FROM orders LEFT JOIN UNNEST(items) i ON i.sku > 1 GROUP BY shop;
error 42P17: CREATE MODEL bad AS SELECT COUNT(*) FROM orders, UNNEST([1 // shop]) i GROUP BY i;
error 42703: CREATE MODEL bad AS SELECT COUNT(*) FROM orders, UNNEST(items) i GROUP BY i.skuu;
message: did you mean "sku";
error 42P17: CREATE MODEL bad PARTITION BY day + i.sku::INT EVERY MONTH AS SELECT COUNT(*) FROM orders, UNNEST(items) i GROUP BY shop;

-- A filter must not fail on the rows that only the model's LEFT keeps.
cube: AS SELECT COUNT(*) FROM orders LEFT JOIN UNNEST(items) i GROUP BY id % 5, i.sku;
source: SELECT COUNT(*) FROM orders, UNNEST(items) t(i) WHERE 12 // (id % 5) >= i.sku;
index: SELECT COUNT(*) FROM orders, UNNEST(items) t(i) WHERE id % 5 >= i.sku + 1;
index: SELECT COUNT(*) FROM orders, UNNEST(items) t(i) WHERE i.sku > 6 // ? << [2];
any: SELECT COUNT(*) FROM orders, UNNEST(items) t(i) WHERE id % 5 = 0 AND i.sku > 6 // ? == SELECT 0 WHERE ? = 0 << [0];
cube: AS SELECT SUM(buyer.age) FROM orders LEFT JOIN skus s ON s.sku = shop + 2 GROUP BY shop, s.info.size;
any: SELECT COUNT(*) FROM orders JOIN skus s ON s.sku = shop + 2 WHERE 12 // (3 - shop) >= s.info.size
  == SELECT COUNT(*) FROM orders WHERE shop < 3;
any: SELECT COUNT(*) FROM orders LEFT JOIN skus s ON s.sku = shop + 2 WHERE 12 // (3 - shop) >= s.info.size
  == SELECT COUNT(*) FROM orders WHERE shop < 3;
halite: ALTER MODEL m ADD TABLE INDEX (id, shop, s.info.size);
halite: BUILD MODEL m;
any: SELECT id FROM orders LEFT JOIN skus s ON s.sku = shop + 2 WHERE 12 // (3 - shop) >= s.info.size AND id IN (1, 3)
  == SELECT 1;

-- A field that nothing reads fails whether or not a nested column is scanned.
error 22012: SELECT s.a FROM (SELECT {'a': SUM(buyer.age), 'b': 12 // shop} AS s FROM orders GROUP BY shop UNION ALL SELECT {'a': 1, 'b': 2});
error 22012: SELECT s.a FROM (SELECT {'a': t, 'b': q} AS s FROM (SELECT SUM(buyer.age) t, 12 // shop q FROM orders GROUP BY shop UNION ALL SELECT 1, 2)
  UNION ALL SELECT {'a': 1, 'b': 2});

-- A recursion fails whichever side of a join is read first.
error 22012: WITH RECURSIVE r(n) AS (SELECT 3 UNION ALL SELECT 6 // (n - 1) - 2 FROM r)
  FROM r JOIN (SELECT shop FROM orders GROUP BY shop HAVING SUM(buyer.age) < 0) ON shop = n;
index: WITH RECURSIVE r(n, total) AS (SELECT 0::BIGINT, 0::BIGINT UNION ALL SELECT n + 1, SUM(buyer.age) FROM r JOIN orders ON shop = n GROUP BY n) FROM r;
