-- Whether a query fails must not depend on which side of a join is read first.
data: sales FROM (VALUES (DATE '2025-01-05', 'N', 1, 2000000000), (DATE '2025-02-05', 'S', 2, 1), (DATE '2025-02-06', 'S', 3, 1)) t(day, region, code, qty);
data: notes FROM (VALUES ('N', '1'), ('S', '2'), ('E', 'none'), ('E', 'few'), ('W', 'many')) t(region, note);
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(qty) FROM sales GROUP BY region, code;

-- A side that can fail is read even if the other has no rows.
error 22003: SELECT * FROM (SELECT region FROM sales GROUP BY region HAVING COUNT(*) > 9) a
  JOIN (SELECT region, SUM(qty * 2) AS total FROM sales GROUP BY region) b ON a.region = b.region;
error 22P02: SELECT COUNT(*) FROM sales WHERE day > DATE '2030-01-01' AND code < (SELECT MAX(CAST(note AS INTEGER)) FROM notes);
error 21000: SELECT COUNT(*) FROM sales WHERE region = 'X' AND region < (SELECT note FROM notes);

-- A key's error counts only on a pair that the rest of the condition accepts.
any: SELECT code FROM sales s JOIN notes n ON s.region = n.region AND code = CAST(note AS INTEGER) == FROM (VALUES (1), (2));
any: SELECT code, note FROM notes n FULL JOIN sales s ON s.region = n.region AND code = CAST(note AS INTEGER)
  == SELECT code, note FROM notes n FULL JOIN sales s ON s.region = n.region AND code = TRY_CAST(note AS INTEGER);
any: SELECT code, note FROM sales s LEFT JOIN (SELECT * FROM notes LIMIT 2) n ON n.note <> '1' AND s.region = n.region AND qty * 2 = CAST(note AS INTEGER)
  == FROM (VALUES (1, NULL), (2, '2'), (3, '2'));
any: SELECT code FROM sales s WHERE code NOT IN (SELECT CAST(note AS INTEGER) FROM notes n WHERE n.region = s.region OR s.code = 7) == SELECT 3;
error 22P02: SELECT code FROM sales s JOIN notes n ON code = CAST(note AS INTEGER);

-- A correlated subquery may have many rows for an outer row that does not use it.
any: SELECT code, CASE WHEN region = 'N' THEN (SELECT code FROM sales t WHERE t.region = s.region) END FROM sales s
  == FROM (VALUES (1, 1), (2, NULL), (3, NULL));
error 21000: SELECT (SELECT code FROM sales t WHERE t.region = s.region) FROM sales s;

-- Each key of a CUBE doubles its sets.
data: single SELECT 1 AS a, 2 AS b;
error 54000: SELECT COUNT(*) FROM single GROUP BY CUBE(a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a);
message: more than 4096 grouping sets;
error 54000: SELECT COUNT(*) FROM single GROUP BY a + 0, a + 1, a + 2, a + 3, a + 4, a + 5, a + 6, a + 7, a + 8, a + 9, a + 10, a + 11, a + 12 WITH CUBE;
error 54000: SELECT COUNT(*) FROM single GROUP BY ROLLUP(a, b), GROUPING SETS (CUBE(a, a, a, a, a, a, a, a, a, a, a), b);
