SELECT country, brand, SUM(amount) AS revenue, AVG(weight), COUNT(*)
FROM sales, shops, products
WHERE shop_id = id AND product_id = code AND (city = 'city 1' OR city = 'city 2') AND size BETWEEN 1 AND 3
GROUP BY country, brand HAVING COUNT(*) > 1 ORDER BY revenue DESC, brand LIMIT 10;
SELECT DATE_TRUNC('month', sold_on), COUNT(DISTINCT buyer), ROUND(MAX(amount) / 2, 1)
FROM sales JOIN shops ON shop_id = id WHERE sold_on >= DATE '2025-02-01' AND country IN ('country 0', 'country 1')
GROUP BY 1 ORDER BY 1;
SELECT SUM(amount * product_id) FROM sales JOIN products ON product_id = code WHERE size < 2 AND brand <> 'brand 1';
SELECT answered_by, rows_scanned FROM sys.last_query;
EXPLAIN SELECT city, SUM(amount) FROM sales JOIN shops ON shop_id = id GROUP BY city;
WITH totals AS (
  SELECT buyer, city, SUM(CASE WHEN weight > 1 THEN amount ELSE 0 END) AS spent
  FROM sales LEFT JOIN shops ON shop_id = id WHERE buyer LIKE 'buyer 1%' GROUP BY buyer, city)
SELECT UPPER(buyer), RANK() OVER (PARTITION BY city ORDER BY spent) FROM totals;
SELECT * FROM sales WHERE product_id IN (SELECT code FROM products WHERE size = 1) LIMIT 3;
SHOW TABLES;
DESCRIBE sales;
