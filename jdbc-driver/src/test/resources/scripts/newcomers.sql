-- A first mistake is answered with what to write instead.
data: sales FROM (VALUES (1, 1, 5), (2, 1, 7)) t(shop_id, product_id, amount);
data: shops FROM (VALUES (1, 'Oslo'), (2, 'Lyon')) t(id, city);
data: products FROM (VALUES (1, 'Tea')) t(id, name);
cube: AS SELECT SUM(amount) FROM sales JOIN shops ON shop_id = id GROUP BY city;

error 42601: SELECT * FROM 'sales.csv';
message: first CREATE EXTERNAL TABLE;
error 42601: SELECT * FROM sales JOIN 'shops.csv' ON shop_id = id;
message: first CREATE EXTERNAL TABLE;
error 0A000: SELECT * FROM read_parquet('sales.parquet');
message: first CREATE EXTERNAL TABLE;
write: ${dir}/text/a.csv
  a,b
  1,2;
error 58P01: CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION '${dir}/text';
message: check STORED AS;
error 22P04: CREATE EXTERNAL TABLE t STORED AS CSV LOCATION '${dir}/sales.parquet';
message: a Parquet file, not text; check STORED AS;
error 22P04: CREATE EXTERNAL TABLE t STORED AS JSON LOCATION '${dir}/sales.parquet';
message: check STORED AS;
write: ${dir}/par.csv
  PAR1,PAR2
  3,4;
table: par csv ${dir}/par.csv;
source: SELECT par1 FROM par;

error 42703: SELECT id FROM shops WHERE city = "Paris";
message: single quotes, as in 'Paris';
error 42703: SELECT id FROM shops WHERE city IN ('Oslo', "L'Aquila");
message: 'L''Aquila';
error 42703: SELECT id FROM shops WHERE city = Paris;
secret: quotes;
error 42703: SELECT "citty" FROM shops;
message: did you mean "city";

error 42P01: SELECT * FROM m;
message: that is a model;
error 42P01: DESCRIBE m;
message: that is a model;
error 42P01: DESCRIBE last_query;
message: did you mean "sys.last_query";

error 42601: CREATE MATERIALIZED VIEW v AS SELECT SUM(amount) FROM sales;
message: write CREATE MODEL;
error 42601: CREATE MODEL n FROM 'n.json';
message: write FROM straight after MODEL;
error 42601: REFRESH MODEL m;
message: BUILD MODEL;
error 42601: ALTER TABLE shops ADD COLUMN size INTEGER;
message: CREATE OR REPLACE EXTERNAL TABLE;
error 42601: ALTER MODLE m DROP LAYOUT 1;
message: did you mean "MODEL";
error 42601: SHOW SEGMENTS;
message: sys.segments;
error 42601: ADVISE SELECT SUM(amount) FROM sales;
message: ADVISE FOR;
error 42601: ADVISE FOR SELECT SUM(amount) FROM sales APPLY;
message: go before FOR;
error 42601: ADVISE FOR SELECT SUM(amount) FROM (SELECT * FROM sales) apply;
message: go before FOR;
error 42601: ADVISE FOR SELECT SUM(amount) FROM sales GROUP BY shop_id APPLY;
message: go before FOR;
error 42601: ADVISE FOR SELECT SUM(amount) FROM sales BUDGET '1GB' APPLY;
message: go before FOR;
error 42601: ADVISE FOR SELECT SUM(amount) FROM sales APPLY BUDGET '1GB';
message: go before FOR;
halite: ADVISE FOR SELECT SUM(amount) FROM sales AS apply;
halite: ADVISE FOR SELECT SUM(amount) AS apply FROM sales ORDER BY 2 * apply;
halite: ADVISE FOR SELECT SUM(amount) FROM sales budget;
error 42601: VERIFY m;
message: expected MODEL or a query;

source: SELECT SUM(amount) FROM sales JOIN products ON product_id = id;
explain: no dimension gives the key of the join on;
source: SELECT SUM(amount) FROM sales LEFT JOIN products ON product_id = id;
explain: no dimension gives the key of the join on;

-- Only those who may see every model learn that a name is one.
halite: CREATE USER ann;
as: ann;
error 42P01: SELECT * FROM m;
secret: model;
as;

-- A model that its tables no longer fit is named, and not a place in SQL that nobody wrote.
halite: CREATE OR REPLACE EXTERNAL TABLE shops STORED AS PARQUET LOCATION '${dir}/products.parquet';
error 42703: VERIFY MODEL m;
message: model "m": city;

-- The fact table is the first, which may not be the one that was meant.
error 42P17: CREATE MODEL n PARTITION BY shop_id FORMAT 'yyyyMMdd' EVERY DAY AS SELECT SUM(amount) FROM products JOIN sales ON product_id = id;
message: a column of the fact table, products,;
