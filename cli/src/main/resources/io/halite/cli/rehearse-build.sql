CREATE VIEW digits AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS t(n);
COPY (SELECT a.n AS shop_id, CAST(b.n AS BIGINT) AS product_id, DATE '2025-01-01' + c.n * 9 AS sold_on,
  CAST(a.n + b.n AS DECIMAL(9, 2)) AS amount, c.n / 3 AS weight, 'buyer ' || (a.n + c.n) AS buyer
  FROM digits a, digits b, digits c) TO '$folder/sales.parquet';
COPY (SELECT n AS id, 'country ' || n % 3 AS country, 'city ' || n AS city FROM digits) TO '$folder/shops.csv';
COPY (SELECT n AS code, 'brand ' || n % 4 AS brand, n % 5 AS size FROM digits) TO '$folder/products.json';
CREATE EXTERNAL TABLE sales STORED AS PARQUET LOCATION '$folder/sales.parquet';
CREATE EXTERNAL TABLE shops STORED AS CSV LOCATION '$folder/shops.csv';
CREATE EXTERNAL TABLE products STORED AS JSON LOCATION '$folder/products.json';
CREATE MODEL m PARTITION BY sold_on EVERY MONTH AS
  SELECT SUM(amount), SUM(amount * product_id), AVG(weight), MAX(amount), COUNT(DISTINCT buyer)
  FROM sales JOIN shops ON shop_id = id JOIN products ON product_id = code
  GROUP BY DATE_TRUNC('month', sold_on), ROLLUP(country, city), CUBE((brand, size));
BUILD MODEL m;
SHOW MODELS;
