-- Aggregates that follow from stored ones, and those that do not.
data: sales FROM (VALUES
  ('N', 2, 1, 10.50, 0.5), ('N', 2, 3, 20.25, 1.5), ('N', 0, NULL, 7.00, NULL), ('S', 3, 4, NULL, 2.5), ('S', NULL, 1000, 1.10, 4.0),
  (NULL, 5, -7, 3.00, -1.0))
  t(region, size, units, price, weight);
cube: AS SELECT AVG(units), AVG(price), MIN(price), SUM(CAST(weight AS DOUBLE)) FROM sales GROUP BY CUBE(region, size);
index: SELECT COUNT(*), COUNT(1), COUNT(units), SUM(units), AVG(units), AVG(price), MIN(price) FROM sales;
index: SELECT COUNT(*), COUNT(units), SUM(units), AVG(price), MIN(price) FROM sales WHERE region = 'nowhere';
source: SELECT MAX(price) FROM sales;
explain: no measure gives MAX(price);
source: SELECT units, COUNT(*) FROM sales GROUP BY units;
explain: no dimension gives units;

-- Of a dimension, once for each fact row.
index: SELECT region, SUM(size), AVG(size), COUNT(size), MIN(size), MAX(size), SUM(size * size), SUM(1) FROM sales GROUP BY region;
index: SELECT COUNT(DISTINCT size), SUM(DISTINCT size), AVG(DISTINCT size), COUNT(DISTINCT region) FROM sales;
source: SELECT COUNT(DISTINCT units) FROM sales;
source: SELECT SUM(DISTINCT units) FROM sales;

-- Linear in a measure.
index: SELECT region, SUM(units * 3), SUM(2.5 * price), SUM(-units), SUM(units * size), AVG(units * size) FROM sales GROUP BY region;
index: SELECT SUM(units + 1), SUM(10 - price), SUM(units - size), SUM((units + 1) * 2), AVG(price + 0.125) FROM sales;
index: SELECT SUM(CAST(units AS BIGINT)), SUM(CAST(price AS DECIMAL(20,4))), SUM(CAST(units AS DOUBLE)), SUM(units / 4) FROM sales;
index: SELECT SUM(CAST(weight AS DOUBLE) * 2) FROM sales;
-- Each of these rounds or is NULL row by row.
source: SELECT SUM(CAST(price AS INTEGER)) FROM sales;
source: SELECT SUM(CAST(price AS DECIMAL(10,1))) FROM sales;
source: SELECT SUM(units + price) FROM sales;
source: SELECT SUM(units * units) FROM sales;
source: SELECT SUM(units % 2) FROM sales;
source: SELECT SUM(100 / units) FROM sales;
-- A row overflows although the sum would not.
error 22003: SELECT SUM(units * 3000000) FROM sales;
error 22003: SELECT SUM(units + 2147483000) FROM sales;
error 22003: SELECT SUM(CAST(units AS TINYINT)) FROM sales;
error 22003: SELECT COUNT(units * 3000000) FROM sales;
any: SELECT SUM(units * 3000000) FROM sales WHERE region = 'N';
explain: bounds do not prove;
index: SELECT SUM(units * ?) FROM sales << [7];

-- Conditions over dimensions.
index: SELECT SUM(CASE WHEN region = 'N' THEN units ELSE 0 END), SUM(CASE WHEN size > 2 THEN price WHEN size = 2 THEN -price END),
  COUNT(CASE WHEN region = 'S' THEN units END), MIN(CASE WHEN region = 'N' THEN price END), AVG(CASE WHEN size > 0 THEN units END) FROM sales;
index: SELECT SUM(units) FILTER (WHERE size > 2), COUNT(*) FILTER (WHERE region IS NULL), COUNT(DISTINCT size) FILTER (WHERE region = 'N') FROM sales;
source: SELECT SUM(CASE WHEN units > 2 THEN units END) FROM sales;
source: SELECT SUM(units) FILTER (WHERE price > 5) FROM sales;
source: SELECT COUNT(*) FROM sales WHERE RANDOM() < 2;

-- Shapes above the aggregate.
index: SELECT DISTINCT LOWER(region) FROM sales;
index: SELECT region, size, GROUPING(region, size), SUM(units), COUNT(DISTINCT size) FROM sales GROUP BY CUBE(region, size);
index: SELECT region, COUNT(*) FROM sales WHERE size > 99 GROUP BY ROLLUP(region);
index: SELECT * FROM (SELECT region, SUM(units) FROM sales GROUP BY ROLLUP(region)) WHERE region IS NULL;
index: SELECT size % 2 AS odd, SUM(units) AS total FROM sales GROUP BY odd HAVING COUNT(*) > 1 ORDER BY total DESC LIMIT 1;
index: SELECT region, SUM(units) FROM sales GROUP BY 1 UNION ALL SELECT 'all', SUM(units) FROM sales;
index: SELECT region, (SELECT SUM(units) FROM sales i WHERE i.region = o.region) FROM (SELECT DISTINCT region FROM sales) o;

-- A model's filter must follow from the query's, for each run's literals.
cube: AS SELECT SUM(units) FROM sales WHERE price > 5 AND region = 'N' GROUP BY size;
index: SELECT SUM(units) FROM sales WHERE region = 'N' AND price > 5;
source: SELECT SUM(units) FROM sales WHERE region = 'S' AND price > 5;
explain: it holds only rows where;
source: SELECT SUM(units) FROM sales WHERE region = 'N' AND price > 4;
source: SELECT SUM(units) FROM sales WHERE region = 'N' AND price > 8;
source: SELECT SUM(units) FROM sales WHERE region = 'N';
cube: AS SELECT SUM(units) FROM sales WHERE size > 1 GROUP BY size;
index: SELECT SUM(units) FROM sales WHERE size IN (2, 5);
source: SELECT SUM(units) FROM sales WHERE size IN (0, 5);
source: SELECT SUM(units) FROM sales WHERE size = 2 OR size IS NULL;

-- Computed columns are recognised when spelled out.
write: ${dir}/m.json
  {"name": "m", "fact": "sales", "computed_columns": {"cost": "units * price", "bulk": "units > 2"},
   "measures": {"spent": "SUM(cost)", "ratio": "SUM(price) / COUNT(units)"}, "indexes": [{"dimensions": ["bulk"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
index: SELECT units > 2, SUM(price * units), SUM(price), COUNT(units) FROM sales GROUP BY 1;
index: SELECT SUM(units * price) FROM sales WHERE units > 2;
source: SELECT SUM(units * price) FROM sales WHERE units > 3;

-- The cheapest layout of any model, unless a hint names one.
halite: DROP MODEL m;
halite: CREATE MODEL wide AS SELECT SUM(units) FROM sales GROUP BY region, size;
halite: CREATE MODEL narrow AS SELECT SUM(units) FROM sales GROUP BY region;
halite: BUILD MODEL wide;
index: SELECT region, SUM(units) FROM sales GROUP BY region;
explain: not model narrow: it is not built;
halite: BUILD MODEL narrow;
index: SELECT region, SUM(units) FROM sales GROUP BY region;
explain: from model narrow;
index: SELECT /*+ MODEL(wide) */ region, SUM(units) FROM sales GROUP BY region;
explain: from model wide;
error 42704: SELECT /*+ MODEL(wyde) */ region, SUM(units) FROM sales GROUP BY region;

-- A dimension's sum becomes infinite as the rows' does, where multiplying it by their count would fail.
data: huge SELECT i % 2 AS k, [1e308, -1e308, NULL][1 + i % 3]::DOUBLE AS d, (i % 2 / 2)::FLOAT AS f FROM range(12) r(i);
cube: AS SELECT COUNT(*) FROM huge GROUP BY k, d, f;
index: SELECT d, SUM(d), SUM(f), SUM(2e0), SUM(CASE WHEN k = 0 THEN 0.5e0 ELSE f END) FROM huge GROUP BY d;

-- One row of a cube may stand for more than 38 digits' worth, which the others cancel.
data: wide SELECT 1 AS k, ((i % 2 * 2 - 1) * 6e37::DECIMAL(38))::DECIMAL(38) AS d, 1 AS x, (i % 2 * 4 - 2)::INT AS sign,
  3e37::DECIMAL(38) AS y FROM range(4) r(i);
cube: AS SELECT SUM(x), COUNT(x), SUM(y) FROM wide GROUP BY k, d, sign;
index: SELECT k, SUM(d), AVG(d), SUM(x * d), SUM(x + d), SUM(d - x), SUM(y * sign), SUM(-(y * sign)) FROM wide GROUP BY k
  == SELECT 1, 0, 0e0, 0, 4, -4, 0, 0;
error 22003: SELECT sign, SUM(d) FROM wide GROUP BY sign;
data: scaled SELECT i % 2 AS k, ((i % 2 * 2 - 1) * 6e35::DECIMAL(36))::DECIMAL(36) AS x FROM range(4) r(i);
cube: AS SELECT SUM(x) FROM scaled GROUP BY k;
index: SELECT SUM(CAST(x AS DECIMAL(38,2))) FROM scaled == SELECT 0;
