data: plan FROM (VALUES (1, '1 day', 'a'), (2, '24 hours', 'a'), (3, '1 month', 'b'), (4, '30 days', 'b'),
  (5, '1 year -2 months 3 days 04:05:06.5', 'c'), (6, '-1 day -1 hour', 'c'), (7, NULL, 'c'), (8, '0 days', 'a')) t(id, text, kind);
data: event SELECT *, at_utc::TIMESTAMP AS started, at_utc::DATE AS day, at_utc::TIMESTAMP + to_hours(id * 17) AS ended
  FROM (VALUES (1, TIMESTAMPTZ '2025-03-29 11:00+00'), (2, '2025-03-31 01:30+00'), (3, '2025-10-25 00:30+00'),
  (4, '2025-10-27 01:30+00'), (5, '2025-01-31 01:30+00'), (6, '2025-09-26 00:30+00'), (7, NULL)) t(id, at_utc);
both: CREATE VIEW span AS SELECT id, kind, CAST(text AS INTERVAL) AS length FROM plan;
both: SET TIME ZONE 'Europe/Paris';

source: SELECT e.id, s.id, at_utc + length, at_utc - length, started + length, day - length, started::TIME + length
  FROM event e, span s;
source: SELECT at_utc + CASE WHEN id % 2 = 1 THEN INTERVAL 24 HOUR ELSE INTERVAL 1 DAY END FROM event;
source: SELECT at_utc + (SELECT MAX(length) FROM span WHERE id = 2), at_utc + x FROM event, (SELECT INTERVAL 24 HOUR AS x);
source: SELECT at_utc + ? FROM event == SELECT at_utc + ?::INTERVAL FROM event << ["24 hours"];
source: SELECT at_utc + INTERVAL 1 DAY, at_utc - INTERVAL '1 month 1 day 1 hour', at_utc + INTERVAL (id) WEEK,
  started + INTERVAL '1 month 1 day', started + id * INTERVAL 1 MONTH, at_utc + '90 minutes' FROM event;
source: SELECT (a.at_utc - b.at_utc)::VARCHAR, (a.started - b.started)::VARCHAR, AGE(a.started, b.ended)::VARCHAR,
  AGE(a.at_utc, b.at_utc)::VARCHAR, EPOCH(a.started - b.ended), EXTRACT(DAY FROM a.started - b.ended) FROM event a, event b;

source: SELECT length::VARCHAR, (-length)::VARCHAR, (length * 3)::VARCHAR, (0.33 * length)::VARCHAR, (length / 7)::VARCHAR,
  (length + INTERVAL '1 month 1 hour')::VARCHAR, DATE_TRUNC('hour', length)::VARCHAR, DATE_TRUNC('quarter', length)::VARCHAR FROM span;
source: SELECT YEAR(length), QUARTER(length), MONTH(length), DAY(length), HOUR(length), MINUTE(length), MILLISECOND(length),
  EPOCH(length), EPOCH_MS(length) FROM span;
none: SELECT (INTERVAL '1-6' YEAR TO MONTH)::VARCHAR, (INTERVAL '-1 2' DAY TO HOUR)::VARCHAR == SELECT '1 year 6 months', '-1 day -02:00:00';
none: SELECT (INTERVAL '1.55 month')::VARCHAR, (INTERVAL '1.3 year')::VARCHAR, (INTERVAL '1.55 quarter')::VARCHAR,
  (INTERVAL '1.5 week')::VARCHAR, (INTERVAL 1.5 DAY)::VARCHAR, (INTERVAL 1.5 SECOND)::VARCHAR, (INTERVAL '2 days ago')::VARCHAR,
  '90'::INTERVAL::VARCHAR, TO_SECONDS(1.5)::VARCHAR, TO_CENTURIES(1)::VARCHAR, DATE '2025-01-01' + TIME '10:00:00';
rows: SELECT MAKE_INTERVAL(1, 2, 1, 3, 4, 5, 6.5)::VARCHAR, (TIME '10:00:00' - TIME '08:30:00')::VARCHAR
  == 1 year 2 months 10 days 04:05:06.5, 01:30:00;
error 22012: SELECT length / 0 FROM span;
error 22008: SELECT length * 3000000000 FROM span;
error 22007: SELECT INTERVAL '1 fortnight';

source: SELECT a.id, b.id, a.length < b.length, a.length IS DISTINCT FROM b.length FROM span a, span b;
source: SELECT a.id, b.id FROM span a JOIN span b ON a.length = b.length;
source: SELECT id FROM span WHERE length IN (INTERVAL 720 HOUR, '1 day');
source: SELECT id FROM span WHERE length IN (SELECT length FROM span WHERE id IN (2, 3));
source: SELECT id FROM span ORDER BY length, id;
source: SELECT EPOCH(length), COUNT(*), GROUPING(length) FROM span GROUP BY ROLLUP(length);
source: SELECT DISTINCT id, length::VARCHAR FROM (SELECT DISTINCT id, length FROM span);
source: SELECT COUNT(*) FROM (SELECT length FROM span WHERE id < 4 UNION SELECT length FROM span WHERE id > 1);
source: SELECT COUNT(*) FROM (SELECT length FROM span WHERE id IN (1, 3) INTERSECT SELECT length FROM span WHERE id IN (2, 4));
source: SELECT id, RANK() OVER (ORDER BY length), COUNT(*) OVER (PARTITION BY length) FROM span;
source: SELECT id, COUNT(*) OVER (ORDER BY day RANGE BETWEEN INTERVAL '1 month 36 hours' PRECEDING AND INTERVAL 47 HOUR FOLLOWING) FROM event;
rows: SELECT (SELECT MAX(e.started + s.length) FROM event e WHERE e.id = 5)::VARCHAR FROM span s WHERE id IN (3, 4) ORDER BY id
  == 2025-02-28 01:30:00 | 2025-03-02 01:30:00;

source: SELECT COUNT(DISTINCT length), AVG(length)::VARCHAR, MAX(length)::VARCHAR FROM span;
source: SELECT AVG(ended - started)::VARCHAR, MEDIAN(ended - started)::VARCHAR FROM event;
rows: SELECT SUM(length)::VARCHAR FROM span == 11 months 33 days 27:05:06.5;
error 0A000: SELECT SUM(DISTINCT length) FROM span;
error 0A000: SELECT ARRAY_AGG(DISTINCT length) FROM span;
rows: SELECT CARDINALITY(COLLECT_SET(length)), CARDINALITY(COLLECT_SET([length])) FROM span WHERE id <= 4 == 2, 2;
true: SELECT MODE(length) = INTERVAL 1 MONTH FROM span WHERE id IN (1, 3, 4);

none: SELECT * FROM generate_series(TIMESTAMPTZ '2025-03-29 00:00', TIMESTAMPTZ '2025-04-01 00:00', INTERVAL 1 DAY);
none: SELECT * FROM generate_series(TIMESTAMP '2025-01-31', TIMESTAMP '2025-05-01', INTERVAL '1 month 1 day');
error 22023: SELECT * FROM generate_series(TIMESTAMP '2025-01-31', TIMESTAMP '2025-05-01', INTERVAL '1 month -1 day');

cube: AS SELECT COUNT(*), MAX(CAST(text AS INTERVAL)) FROM plan GROUP BY CUBE(kind, CAST(text AS INTERVAL));
index: SELECT DATE '2025-01-31' + length, COUNT(*) FROM span GROUP BY 1;
index: SELECT COUNT(*) FROM span WHERE length = INTERVAL 1 DAY GROUP BY length;
index: SELECT kind, EPOCH(MAX(length)) FROM span GROUP BY kind;
true: SELECT COUNT(*) = 6 FROM (SELECT length FROM span GROUP BY length);
cube: AS SELECT AVG(ended - started) FROM event GROUP BY CUBE(day, ended - started);
index: SELECT day + INTERVAL '1 month 2 days', AVG(ended - started)::VARCHAR FROM event WHERE day > DATE '2025-06-01' - INTERVAL 90 DAY GROUP BY 1;
index: SELECT (ended - started)::VARCHAR, COUNT(*) FROM event WHERE ended - started > INTERVAL 1 DAY GROUP BY ended - started;

-- Inside a list, a struct or a map they go by length too.
source: SELECT a.id, b.id, [a.length] = [b.length], [a.length, b.length] < [b.length, INTERVAL 2 DAY], {n: [a.length]} <> {n: [b.length]}
  FROM span a, span b WHERE a.id <> 7 AND b.id <> 7;
source: SELECT a.id, b.id FROM span a JOIN span b ON [a.length] = [b.length] WHERE a.id <> 7;
source: SELECT COUNT(*), MIN(id) FROM span GROUP BY [length];
source: SELECT COUNT(DISTINCT [length]), COUNT(DISTINCT {n: length, k: kind}) FROM span;
source: SELECT id FROM span WHERE id <> 7 ORDER BY {n: length, id: -id} DESC LIMIT 20;
source: SELECT id FROM span WHERE id <> 7 AND ([length] IN ([INTERVAL 24 HOUR], [INTERVAL 5 DAY]) OR [length] IN (SELECT [length] FROM span WHERE id = 3));
source: SELECT COUNT(*) FROM (SELECT [length] FROM span INTERSECT SELECT [INTERVAL 720 HOUR]);
rows: SELECT MIN({n: length, id: id}).id, MAX({n: length, id: id}).id FROM span WHERE id <= 2 == 1, 2;
rows: SELECT list_contains([length], INTERVAL 1 DAY), list_position([NULL, length], INTERVAL 1 DAY), len(list_distinct([length, INTERVAL 1 DAY])),
  list_has_any([length], [INTERVAL 1 DAY]), MAP([length], [length])[INTERVAL 1 DAY]::TEXT FROM span WHERE id = 2 == true, 2, 1, true, 24:00:00;
error 22023: SELECT MAP([length, INTERVAL 1 DAY], [1, 2]) FROM span;

-- Equal lengths tie in a list's order, and leave it to the next key.
rows: SELECT STRING_AGG(s, '' ORDER BY span, s), MAX(running) FROM (SELECT *, STRING_AGG(s, '') OVER (ORDER BY span, s) AS running
  FROM (VALUES ('a', INTERVAL '1' DAY), ('b', INTERVAL '24' HOUR), ('c', INTERVAL '1' DAY)) v(s, span)) == abc, abc;
