-- Of the layouts that cover a query, the one that leaves the fewest rows to read.
data: sales SELECT i % 500 AS buyer, 'brand ' || i // 500 AS brand, i % 2 AS channel, i AS amount FROM range(20000) t(i);

-- Two layouts of one index, each chosen for the filter on its leading column.
write: ${dir}/sorted.json
  {"name": "m", "fact": "sales", "measures": {"total": "SUM(amount)"},
   "indexes": [{"dimensions": ["buyer", "brand"]}, {"dimensions": ["brand", "buyer"]}, {"dimensions": ["channel"]}]};
halite: CREATE MODEL FROM '${dir}/sorted.json';
halite: BUILD MODEL m;
rows: SELECT COUNT(*), COUNT(DISTINCT index_id) FROM sys.layouts WHERE row_count = 20000 == 2, 1;
index: SELECT brand, SUM(amount) FROM sales WHERE buyer = 7 GROUP BY brand;
layout: buyer, brand;
true: SELECT rows_scanned = 40 FROM sys.last_query;
index: SELECT buyer, SUM(amount) FROM sales WHERE brand = 'brand 3' GROUP BY buyer;
layout: brand, buyer;
true: SELECT rows_scanned = 500 FROM sys.last_query;
index: SELECT SUM(amount) FROM sales;
layout: channel;

-- A filter on the shard column reads one shard of many. Other comparisons must read them all.
write: ${dir}/sharded.json
  {"name": "m", "fact": "sales", "measures": {"total": "SUM(amount)"},
   "indexes": [{"dimensions": ["brand", "buyer"], "shard_by": ["buyer"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/sharded.json';
halite: BUILD MODEL m;
index: SELECT brand, SUM(amount) FROM sales WHERE buyer = 250 GROUP BY brand;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 3;
index: SELECT brand, SUM(amount) FROM sales WHERE buyer = 250.0 GROUP BY brand;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 3;
index: SELECT brand, SUM(amount) FROM sales WHERE buyer <> 250 GROUP BY brand;
rows: SELECT files_read, files_skipped FROM sys.last_query == 4, 0;
index: SELECT brand, SUM(amount) FROM sales WHERE buyer + 1 = 250 GROUP BY brand;
