-- A join's condition fails only on rows that the other joins keep, whichever the estimates put first.
data: codes FROM (VALUES (1, '10'), (2, 'x')) t(id, code);
data: items FROM (VALUES (10, 'ten'), (20, 'twenty')) t(code, name);
data: many SELECT 1 AS id, x AS amount FROM range(500) r(x);
data: one FROM (VALUES (1, 7)) t(id, amount);
data: both_ids FROM (VALUES (1, 7), (2, 8)) t(id, amount);

source: SELECT name, SUM(amount) FROM many JOIN codes USING (id) JOIN items ON CAST(codes.code AS INT) = items.code
  GROUP BY name == SELECT 'ten', 124750;
explain: Hash join;
source: SELECT name, SUM(amount) FROM one JOIN codes USING (id) JOIN items ON CAST(codes.code AS INT) = items.code
  GROUP BY name == SELECT 'ten', 7;
source: SELECT name, SUM(amount) FROM many JOIN codes USING (id) LEFT JOIN items ON CAST(codes.code AS INT) = items.code
  GROUP BY name == SELECT 'ten', 124750;
source: SELECT SUM(amount) FROM many JOIN codes USING (id)
  WHERE EXISTS (SELECT 1 FROM items WHERE CAST(codes.code AS INT) = items.code) == SELECT 124750;
source: SELECT COUNT(*) FROM many JOIN codes USING (id)
  WHERE NOT EXISTS (SELECT 1 FROM items WHERE CAST(codes.code AS INT) = items.code) == SELECT 0;

-- The aggregate's estimate changes with the index.
cube: AS SELECT SUM(amount) FROM many GROUP BY id, amount;
index+source: SELECT name, SUM(total) FROM (SELECT id, amount, SUM(amount) AS total FROM many GROUP BY id, amount) m
  JOIN codes USING (id) JOIN items ON CAST(codes.code AS INT) = items.code GROUP BY name == SELECT 'ten', 124750;

error 22: SELECT name FROM both_ids JOIN codes USING (id) JOIN items ON CAST(codes.code AS INT) = items.code;
error 22: SELECT name FROM both_ids JOIN codes USING (id) LEFT JOIN items ON CAST(codes.code AS INT) = items.code;

-- A match does not spare a semi join the later pairs, whichever side is hashed.
data: texts FROM (SELECT 1 AS id, CASE WHEN x = 299 THEN 'x' ELSE '1000' END AS code FROM range(300) r(x));
error 22: SELECT 1 FROM many WHERE EXISTS (SELECT 1 FROM texts WHERE texts.id = many.id AND CAST(code AS INT) > amount);
error 22: SELECT 1 FROM one WHERE EXISTS (SELECT 1 FROM texts WHERE texts.id = one.id AND CAST(code AS INT) > amount);

-- An empty side spares the other neither a sum's overflow nor a window's error.
data: large SELECT 1 AS id, 6e37::DECIMAL(38) AS amount, -1 AS steps FROM range(500);
error 22003: SELECT total FROM (SELECT id, steps, SUM(amount) AS total FROM large GROUP BY 1, 2) l
  JOIN (SELECT id FROM one WHERE amount < 0) o USING (id);
error 22003: SELECT total FROM (SELECT id, SUM(amount) OVER () AS total FROM large) l JOIN (SELECT id FROM one WHERE amount < 0) o USING (id);
error 22023: SELECT tile FROM (SELECT id, NTILE(0) OVER () AS tile FROM large) l JOIN (SELECT id FROM one WHERE amount < 0) o USING (id);
error 22023: SELECT n FROM (SELECT id, COUNT(*) OVER (ORDER BY id ROWS steps PRECEDING) AS n FROM large) l
  JOIN (SELECT id FROM one WHERE amount < 0) o USING (id);
