-- Schemas, tables, views and models: what is refused, and that a refusal changes nothing.
write: ${dir}/shops.csv
  id,city
  1,Oslo
  2,Lima;
table: shops csv ${dir}/shops.csv;
data: sales FROM (VALUES (1, 10), (1, 20), (2, 40)) t(shop, amount);
rows: DESCRIBE sales == shop, INTEGER | amount, INTEGER;

error 58P01: CREATE EXTERNAL TABLE t STORED AS PARQUET LOCATION '${dir}/absent.parquet';
error 58P01: CREATE EXTERNAL TABLE t (x INTEGER) STORED AS CSV LOCATION '${dir}/absent.csv';
error 42701: CREATE EXTERNAL TABLE t (x INTEGER, X INTEGER) STORED AS CSV LOCATION '${dir}/shops.csv';
error 42P07: CREATE EXTERNAL TABLE SALES STORED AS CSV LOCATION '${dir}/shops.csv';
error 3F000: CREATE EXTERNAL TABLE mian.t STORED AS CSV LOCATION '${dir}/shops.csv';
message: did you mean "main";
error 42809: CREATE VIEW sys.mine AS SELECT 1;
error 42809: CREATE OR REPLACE VIEW sales AS SELECT 1;
error 42809: DROP VIEW sales;
error 42P01: DROP TABLE sale;
message: did you mean "sales";
error 42P01: DESCRIBE sale;
error 42703: CREATE VIEW v AS SELECT amuont FROM sales;
halite: DROP TABLE IF EXISTS absent;
halite: CREATE EXTERNAL TABLE IF NOT EXISTS sales STORED AS CSV LOCATION '${dir}/absent.csv';
rows: SELECT table_name, table_type, format FROM sys.tables ORDER BY 1 == sales, TABLE, PARQUET | shops, TABLE, CSV;

-- Declared columns decide the types.
halite: CREATE EXTERNAL TABLE typed (id DECIMAL(3,1), city VARCHAR) STORED AS CSV LOCATION '${dir}/shops.csv';
rows: SELECT id FROM typed ORDER BY id == 1.0 | 2.0;
halite: DROP TABLE typed;

-- A model that is refused leaves the one before it in place.
cube: AS SELECT SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
error 42: CREATE OR REPLACE MODEL m AS SELECT SUM(amount) FROM sales GROUP BY nowhere;
error 42710: CREATE MODEL M AS SELECT SUM(amount) FROM sales GROUP BY shop;
error 58P01: CREATE MODEL FROM '${dir}/absent.json';
error 42704: BUILD MODEL n;
error 22007: BUILD MODEL m FROM 'spring' TO 'autumn';
index: SELECT city, SUM(amount) FROM sales JOIN shops ON shop = id GROUP BY city;
write: ${dir}/model.json
  {"name": "by_shop", "fact": "sales", "measures": {"total": "SUM(amount)"}, "indexes": [{"dimensions": ["shop"]}]};
halite: CREATE MODEL FROM '${dir}/model.json';
rows: SELECT model, fact, layouts FROM sys.models == by_shop, sales, 1 | m, sales, 1;
halite: DROP MODEL by_shop;
error 42704: DROP MODEL by_shop;

-- Nothing is dropped from under a view or a model.
halite: CREATE SCHEMA mart;
error 42P06: CREATE SCHEMA Mart;
halite: CREATE VIEW big AS SELECT * FROM sales WHERE amount > 15;
halite: CREATE VIEW mart.bigger AS SELECT * FROM main.big WHERE amount > 25;
error 42: CREATE OR REPLACE VIEW big AS SELECT * FROM mart.bigger;
error 2BP01: DROP TABLE shops;
message: model "m";
error 2BP01: DROP TABLE sales;
message: view "big", view "mart.bigger", model "m";
error 2BP01: DROP SCHEMA mart;
reopen;
rows: SELECT amount FROM mart.bigger == 40;
halite: DROP TABLE sales CASCADE;
rows: SELECT table_name FROM sys.tables == shops;
true: SELECT COUNT(*) = 0 FROM sys.models;
halite: CREATE VIEW mart.cities AS SELECT city FROM main.shops;
halite: DROP SCHEMA mart CASCADE;
rows: SHOW SCHEMAS == main | sys;
