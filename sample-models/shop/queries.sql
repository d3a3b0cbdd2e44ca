-- What a dashboard of the shop asks. ADVISE FROM this file finds the indexes for it.
SELECT country, SUM(quantity) FROM sales JOIN shops ON shop_id = id GROUP BY country;

SELECT city, SUM(amount) FROM sales JOIN shops ON shop_id = id WHERE country = 'France' GROUP BY city;

SELECT DATE_TRUNC('month', sold_on) AS month, SUM(amount), AVG(quantity) FROM sales GROUP BY month;
