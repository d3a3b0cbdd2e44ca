-- A tour of Halite on a small chain of coffee shops. From the project's root:
--
--   ./halite sql warehouse -f sample-models/shop/tour.sql

-- Tables are files that stay where they are. Columns are inferred, unless they are declared.
CREATE OR REPLACE EXTERNAL TABLE shops STORED AS CSV LOCATION 'sample-models/shop/shops.csv';
CREATE OR REPLACE EXTERNAL TABLE products STORED AS CSV LOCATION 'sample-models/shop/products.csv';
CREATE OR REPLACE EXTERNAL TABLE sales (
  sold_on DATE, shop_id BIGINT, product_id BIGINT, quantity INTEGER, amount DECIMAL(9, 2)
) STORED AS CSV LOCATION 'sample-models/shop/sales';

-- In the short form, a model is the query that it precomputes. This one keeps each month's sales
-- in all, by country, and by country and city.
CREATE OR REPLACE MODEL by_place PARTITION BY sold_on EVERY MONTH AS
  SELECT SUM(amount), AVG(quantity)
  FROM sales JOIN shops ON sales.shop_id = shops.id
  GROUP BY DATE_TRUNC('month', sold_on), ROLLUP(country, city);

-- The JSON form says the same things and more.
CREATE OR REPLACE MODEL FROM 'sample-models/shop/products.json';

-- A build computes what is missing or stale, so a second one has nothing to do.
BUILD MODEL by_place;
BUILD MODEL by_product;
SELECT model, layout_id, dimensions, row_count FROM sys.layouts ORDER BY model, layout_id;

-- Queries name the tables, never the model. Halite finds the smallest layout that has the answer.
SELECT country, SUM(amount) AS revenue, AVG(quantity) AS basket
FROM sales JOIN shops ON sales.shop_id = shops.id
GROUP BY country ORDER BY revenue DESC;
SELECT answered_by, layouts, rows_scanned FROM sys.last_query;

-- EXPLAIN names the layout.
EXPLAIN
SELECT product, SUM(quantity)
FROM products, sales
WHERE products.id = sales.product_id AND category = 'Tea'
GROUP BY product;

-- No layout keeps single days, so this one reads the CSV files.
SELECT sold_on, SUM(amount) AS revenue FROM sales GROUP BY sold_on ORDER BY revenue DESC LIMIT 3;
SELECT answered_by, files_read, rows_scanned FROM sys.last_query;

-- An index changes how fast an answer comes, never what it is.
SET indexes = off;
SELECT country, SUM(amount) AS revenue, AVG(quantity) AS basket
FROM sales JOIN shops ON sales.shop_id = shops.id
GROUP BY country ORDER BY revenue DESC;
SET indexes = on;
