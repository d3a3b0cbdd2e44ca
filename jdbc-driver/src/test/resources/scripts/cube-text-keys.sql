-- A cube's text is grouped and sorted by its codes. January and February have the same names, and March has others.
data: sales SELECT DATE '2025-01-01' + (x // 10)::INTEGER AS day, (x % 4)::INTEGER AS size, x::INTEGER AS amount,
  CASE WHEN x < 590 THEN ['b', NULL, '😀', 'ﬁ', 'A', ''][1 + x % 6] ELSE ['ﬁ', 'a', NULL, 'b', 'zz'][1 + x % 5] END AS name
  FROM range(900) r(x);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount), COUNT(DISTINCT amount) FROM sales GROUP BY size, name, day;
index: SELECT name, SUM(amount) FROM sales WHERE day < DATE '2025-03-01' GROUP BY name ORDER BY name;
index: SELECT name, SUM(amount) FROM sales WHERE day < DATE '2025-03-01' GROUP BY name ORDER BY name DESC NULLS FIRST;
index: SELECT size, name, COUNT(*) FROM sales WHERE day < DATE '2025-03-01' GROUP BY size, name ORDER BY name DESC, size LIMIT 9 OFFSET 2;
index: SELECT name, COUNT(DISTINCT amount) FROM sales WHERE size = 1 AND day < DATE '2025-02-01' GROUP BY name ORDER BY name;
index: SELECT name, SUM(amount) FROM sales GROUP BY name ORDER BY name NULLS FIRST;
index: SELECT name, size, SUM(amount), COUNT(*) FROM sales WHERE size <> 2 GROUP BY ROLLUP(name, size) ORDER BY 1, 2, 3;
index: SELECT name, SUM(amount) FROM sales WHERE size = 9 GROUP BY name ORDER BY name;
index: SELECT name, SUM(amount) FROM sales GROUP BY name ORDER BY name LIMIT 5 OFFSET 100;
