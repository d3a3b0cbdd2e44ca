-- Nested columns of Parquet files: paths, UNNEST, and the leaves that each query reads.
data: orders SELECT i AS id, i % 4 AS shop,
  CASE WHEN i % 7 <> 3 THEN {'name': 'b' || i % 5, 'age': CASE WHEN i % 6 > 0 THEN 20 + i % 9 END,
    'home': CASE WHEN i % 5 > 0 THEN {'city': 'c' || i % 3, 'zip': i} END, 'tags': ['t' || i % 2, 'u']} END AS buyer,
  CASE WHEN i % 9 <> 4 THEN [CASE WHEN (i + j) % 11 > 0 THEN {'sku': (i + j) % 6, 'price': (i * j / 4)::DECIMAL(8,2),
    'parts': [{'code': 'p' || k, 'weight': k * 1.5e0} FOR k IN range((i + j) % 3)]} END FOR j IN range(i % 5)] END AS items,
  CASE WHEN i % 8 > 0 THEN MAP {'k' || i % 3: {'n': i, 's': 'x'}, 'all': {'n': 1, 's': NULL}} END AS attrs
  FROM range(60) t(i);
data: skus SELECT i AS sku, {'brand': 'm' || i % 2, 'size': i} AS info FROM range(5) t(i);

source: SELECT * FROM orders;
source: SELECT SUM(buyer.age) FROM orders;
explain: (1 file): buyer.age;
source: SELECT o.buyer.home.city, COUNT(*) FROM orders o WHERE buyer.home.zip BETWEEN 5 AND 40 GROUP BY 1;
explain: (1 file): buyer.home.city where;
source: SELECT id FROM orders WHERE buyer.home.zip = 1000;
true: SELECT row_groups_read = 0 FROM sys.last_query;
source: SELECT buyer.home, buyer.home.zip, buyer IS NULL, COUNT(buyer.home) OVER () FROM orders;
source: SELECT COUNT(buyer), COUNT(buyer.home), COUNT(items), SUM(CARDINALITY(items)) FROM orders == SELECT COUNT(buyer), COUNT(buyer.home), COUNT(items), SUM(len(items)) FROM orders;
explain: items[] (no field);
source: SELECT id, items[1].price, items[-1].parts[1].code, items[2:3], attrs['k1'].n FROM orders;
source: SELECT items[2].parts, items[2].sku, attrs['k1'].n, CARDINALITY(attrs), map_keys(attrs) FROM orders;
explain: items[].sku, items[].parts[].code, items[].parts[].weight, attrs[].key, attrs[].value.n;
source: SELECT id, ARRAY_SUM(items.price), ARRAY_MAX(FLATTEN(items.parts.weight)), ARRAY_CONTAINS(items.sku, 2) FROM orders
  == SELECT id, list_sum([i.price FOR i IN items]), list_max(flatten([[p.weight FOR p IN i.parts] FOR i IN items])), list_contains([i.sku FOR i IN items], 2) FROM orders;
explain: id, items[].sku, items[].price, items[].parts[].weight;
source: SELECT filename LIKE '%orders.parquet', buyer.name FROM orders == SELECT TRUE, buyer.name FROM orders;

source: SELECT list_contains(buyer.tags, 't' || shop), list_contains(buyer.tags, NULL), attrs[buyer.name], attrs['k' || shop].n, list_contains(items, items[2]) FROM orders;
halite: CREATE INDEX by_zip ON orders USING BLOOM (buyer.home.zip);
source: SELECT id, items[1].sku FROM orders WHERE buyer.home.zip = 12;
explain: using by_zip;

source: SELECT id FROM orders WHERE buyer IS NULL OR items IS NULL;
source: SELECT id FROM orders WHERE buyer.home IS NULL AND buyer IS NOT NULL AND attrs IS NOT NULL;
source: SELECT id FROM orders WHERE items = [] AND buyer.tags IN (['t0', 'u'], ['x']);
source: SELECT id FROM orders WHERE buyer.home > {'city': 'c1', 'zip': 30};
source: SELECT a.id, b.id FROM orders a JOIN orders b ON a.buyer.tags = b.buyer.tags AND a.items = b.items WHERE b.id < 12;
source: SELECT id, i.sku FROM orders, UNNEST(items) t(i) ORDER BY 2 DESC NULLS LAST, 1 LIMIT 3;
source: SELECT id, CARDINALITY(l), l[x] FROM (SELECT id, string_split(repeat('a,', 40 * id), ',') AS l FROM orders WHERE id < 4), UNNEST(l) WITH ORDINALITY t(e, x)
  == SELECT id, len(l), l[x] FROM (SELECT id, string_split(repeat('a,', 40 * id), ',') AS l FROM orders WHERE id < 4), UNNEST(l) WITH ORDINALITY t(e, x);

-- UNNEST.
source: SELECT SUM(i.price) FROM orders, UNNEST(items) AS i == SELECT SUM(i.price) FROM orders, UNNEST(items) t(i);
explain: (1 file): items[].price;
source: SELECT COUNT(*) FROM orders CROSS JOIN UNNEST(items) t(i);
source: SELECT * FROM orders, UNNEST(items) WITH ORDINALITY t(i, n);
source: SELECT id, i.sku, n FROM orders LEFT JOIN UNNEST(items) WITH ORDINALITY t(i, n) ON TRUE;
source: SELECT id, i.sku FROM orders LEFT JOIN UNNEST(items) i == SELECT id, i.sku FROM orders LEFT JOIN UNNEST(items) t(i) ON TRUE;
source: SELECT id, i.sku FROM orders LEFT JOIN UNNEST(items) i ON i.sku > shop
  == SELECT o.id, m.sku FROM orders o LEFT JOIN (SELECT id, i.sku FROM orders, UNNEST(items) t(i) WHERE i.sku > shop) m USING (id);
source: SELECT id, p.code, tag FROM orders, UNNEST(items) a(i), UNNEST(i.parts) b(p), UNNEST(buyer.tags) c(tag) WHERE p.weight < id AND shop > 0;
source: SELECT id, i.sku, p.code FROM orders LEFT JOIN UNNEST(items) a(i) ON TRUE LEFT JOIN UNNEST(i.parts) b(p) ON TRUE;
source: SELECT id, x FROM orders o, UNNEST(items) a(i), UNNEST([o.id, i.sku]) b(x);
source: SELECT sku, price FROM orders, UNNEST(items) t(sku, price, parts) == SELECT i.sku, i.price FROM orders, UNNEST(items) t(i);
source: SELECT k, SUM(v.n) FROM orders, UNNEST(attrs) t(k, v) GROUP BY k == SELECT e.key, SUM(e.value.n) FROM orders, UNNEST(map_entries(attrs)) t(e) GROUP BY 1;
explain: (1 file): attrs[].key, attrs[].value.n;
source: SELECT s.info.brand, SUM(i.price) FROM orders, UNNEST(items) t(i) JOIN skus s ON s.sku = i.sku GROUP BY 1;
explain: info.brand;
source: SELECT s.sku, i.price FROM skus s LEFT JOIN orders o ON o.buyer.age = s.info.size + 26 LEFT JOIN UNNEST(o.items) t(i) ON TRUE;
source: SELECT s.sku, x.price FROM skus s LEFT JOIN (SELECT i.sku + 2 AS sku, i.price FROM orders, UNNEST(items) t(i)) x USING (sku);
source: SELECT id FROM orders WHERE EXISTS (SELECT 1 FROM UNNEST(items) t(i) WHERE i.sku = shop);
explain: Unnest SEMI items;
source: SELECT id FROM orders WHERE NOT EXISTS (SELECT 1 FROM UNNEST(items) t(i) WHERE i.price > 10) AND 'u' IN (SELECT x FROM UNNEST(buyer.tags) t(x));
source: SELECT id, (SELECT SUM(i.price) FROM UNNEST(items) t(i) WHERE i.sku > 1), (SELECT COUNT(*) FROM UNNEST(items) a(i), UNNEST(i.parts) b(p)) FROM orders;
source: SELECT id, (SELECT AVG(i.price * n) FILTER (WHERE n > 1) + COUNT(*) FROM UNNEST(items) WITH ORDINALITY t(i, n) WHERE i.sku < buyer.age - 22), EXISTS (SELECT 1 FROM UNNEST(items) t(i)) FROM orders;
explain: (1 file): id, items[].sku, items[].price, buyer.age;
source: SELECT id FROM orders WHERE (SELECT MAX(12 // i.sku) FROM UNNEST(items) t(i) WHERE i.sku > 0) > 3;
source: SELECT id FROM orders WHERE (SELECT COUNT(*) FROM UNNEST(items) t(i) WHERE i.sku > ?) > 1 << [2];
source: SELECT id, (SELECT COUNT(DISTINCT i.sku) FROM UNNEST(items) t(i)), (SELECT COUNT(*) FROM skus WHERE sku + 20 < buyer.age) FROM orders;
explain: (1 file): id, buyer.age, items[].sku;
source: SELECT id, UNNEST(items).sku, UNNEST(buyer.tags) AS tag FROM orders;
source: SELECT * EXCLUDE (items), UNNEST(buyer.tags) FROM orders WHERE id < 9;
source: SELECT DISTINCT UNNEST(buyer.tags) AS tag FROM orders ORDER BY tag;
error 0A000: SELECT UNNEST(buyer.tags), COUNT(*) FROM orders GROUP BY 1;
source: SELECT id, best.price FROM orders, LATERAL (SELECT i.price FROM UNNEST(items) t(i) ORDER BY 1 DESC NULLS LAST LIMIT 1) best;
source: SELECT id, i.sku, (SELECT COUNT(*) FROM skus WHERE sku < i.sku) FROM orders LEFT JOIN UNNEST(items) t(i) ON TRUE;
source: SELECT id, x FROM (SELECT * FROM orders WHERE shop > 0), UNNEST([12 // shop]) t(x);
error 22012: SELECT id, x FROM orders, UNNEST([12 // shop]) t(x);

-- Through views, unions, sorts, joins and windows.
both: CREATE VIEW lines AS SELECT id, buyer, i AS item FROM orders, UNNEST(items) t(i);
source: SELECT buyer.name, MAX(item.sku) FROM lines GROUP BY 1;
explain: (1 file): buyer.name, items[].sku;
source: SELECT b.age, l[1].sku FROM (SELECT buyer b, items l FROM orders WHERE items[1].price > 0 UNION ALL SELECT buyer, items FROM orders);
explain: (1 file): buyer.age, items[].sku;
source: SELECT buyer.name, items[1].sku FROM (SELECT * FROM orders ORDER BY buyer.home.zip DESC NULLS LAST, id LIMIT 7);
source: SELECT a.buyer.name, b.items[1].sku FROM orders a FULL JOIN orders b ON a.buyer.home.zip = b.id + 30;
source: SELECT item.sku, RANK() OVER (PARTITION BY buyer.name ORDER BY item.price) FROM lines;
source: WITH g AS (SELECT buyer.home AS h, COUNT(*) n FROM orders GROUP BY 1) SELECT a.h.city, b.n FROM g a JOIN g b ON a.h = b.h;
source: SELECT DISTINCT buyer.tags, items[1].parts FROM orders;

-- A declared type survives SHOW CREATE, and reads the fields that it names.
halite: CREATE EXTERNAL TABLE few (buyer STRUCT<age: BIGINT, "no such": INT>, items STRUCT(sku VARCHAR)[]) STORED AS PARQUET LOCATION '${dir}/orders.parquet';
source: SELECT buyer, items[1].sku FROM few == SELECT buyer::STRUCT(age BIGINT, "no such" INT), items[1].sku::VARCHAR FROM orders;
source: SELECT COUNT(buyer."no such"), COUNT(buyer) FROM few == SELECT 0, COUNT(buyer) FROM orders;

-- Text is no struct, however much of it is read.
data: words SELECT '{a: 7, b: z}' AS s, ['{a: 7, b: z}'] AS l, NULL::VARCHAR AS absent;
halite: CREATE EXTERNAL TABLE declared (s STRUCT(a INT, b TEXT), l STRUCT(a INT, b TEXT)[], absent STRUCT(a INT)) STORED AS PARQUET LOCATION '${dir}/words.parquet';
error 42804: SELECT s FROM declared;
error 42804: SELECT s.a FROM declared;
error 42804: SELECT l[1].a FROM declared;
rows: SELECT absent, absent.a FROM declared == null, null;

-- A subquery sees the sign of each zero in its row's list.
data: zeros FROM (VALUES (1, [0e0]), (2, ['-0.0'::DOUBLE]), (3, [0e0]), (4, NULL)) t(id, z);
source: SELECT id, (SELECT MAX(z::VARCHAR || sku) FROM skus), (SELECT list(e::VARCHAR) FROM UNNEST(z) t(e)) FROM zeros;
source: SELECT id, x FROM zeros, LATERAL (SELECT atan2(z[1], -1) AS x FROM skus ORDER BY sku LIMIT 1);
data: bare SELECT id, z[1] AS x, z[1]::FLOAT AS f FROM zeros;
source: SELECT id, (SELECT MAX(x::VARCHAR || f || sku) FROM skus) FROM bare == SELECT id, x::VARCHAR || f || 4 FROM bare;
data: mixed SELECT ['-0.0'::DOUBLE, 1e-320, 'nan'::DOUBLE, NULL] AS z, i AS id, {'x': z[i], 'f': 0.1::FLOAT, 't': ['NULL', '', ' a''"\,}', NULL], 'b': '\x00''a'::BLOB,
  'at': TIMESTAMPTZ '2025-01-01 10:00:00.123456+00', 'm': MAP {'k=': DATE '0001-01-01' - 400}, 'none': NULL::INT[]} AS s FROM range(1, 5) t(i);
true: SELECT bool_and((SELECT MAX(s::VARCHAR || sku) FROM skus) = s::VARCHAR || '4') FROM mixed;
