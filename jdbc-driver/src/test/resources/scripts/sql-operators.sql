-- Operators in the spellings of PostgreSQL, DuckDB and Spark.
data: t FROM (VALUES (1,'a',10.5,DATE '2025-01-01',TIMESTAMP '2025-01-01 10:00:00', true),(2,'b',20.25,DATE '2025-02-01',TIMESTAMP '2025-02-01 11:30:00', false),(2,NULL,NULL,NULL,NULL,NULL),(3,'Ünï',-1,DATE '2024-02-29',TIMESTAMP '2024-02-29 23:59:59.999999', true)) v(k,s,d,dt,ts,b);
data: u FROM (VALUES (1,5),(2,6),(2,7),(NULL,8)) v(k,y);

any: SELECT k // 2, -k // 2, d // 2, k ** 2, k ^ 3, 2 * k ** 2 // 3 FROM t;
any: SELECT k & 2, k | 4, k << 3, -k >> 1, k >> 70, ~k, ~k + 1, 1 + k & 2 | 1, k & 1 = 1 FROM t;
error 22003: SELECT k << 62 FROM t;
error 22012: SELECT k // 0 FROM t;
any: SELECT s ~ 'a', s ~ 'n', s !~ '^.$', s ISNULL, s NOTNULL FROM t;
any: SELECT s ~* 'A', s !~* 'B', s RLIKE 'n', s NOT REGEXP 'n', RLIKE(s, 'n') FROM t
  == SELECT s = 'a', s <> 'b', s LIKE '%n%', s NOT LIKE '%n%', s LIKE '%n%' FROM t;
any: SELECT k FROM t WHERE s <=> NULL OR s <=> 'a' == SELECT k FROM t WHERE s IS NULL OR s = 'a';
any: SELECT s FROM t WHERE s || '_' LIKE 'a!_' {escape '!'} {limit 5} == SELECT 'a';

any: SELECT k = ANY (ARRAY[1, 2]), k = ANY ([1, NULL]), k <> ALL ([1, 3]), k > ALL ([0, 1]), k < SOME ([2]) FROM u;
any: SELECT k = ANY (a), k <> ALL (a) FROM u, (VALUES ([1, 3]), ([2, NULL]), (ARRAY_SLICE([1], 2, 1)), (NULL)) v(a);
any: SELECT (k, y) < (2, 7), (k, y) <= (2, 7), (y, k) > (6, 1), (k, y, 1) >= (2, 6, 2) FROM u WHERE k IS NOT NULL;
true: SELECT (1, NULL) < (2, 1) AND ((1, NULL) < (1, 1)) IS NULL AND (1, NULL) IS NOT DISTINCT FROM (1, NULL) AND (1, NULL) IS DISTINCT FROM (1, 2);

any: SELECT ts + INTERVAL '1 month 2 days', dt - INTERVAL '1 year 1 day 3 hours', INTERVAL '1 month -1 day' + dt FROM t;
any: SELECT dt + INTERVAL (d) DAY, ts + INTERVAL (d) SECOND, ts - INTERVAL (k) MONTH FROM t;
error 0A000: SELECT s LIKE ANY (['a']) FROM t;
error 42: SELECT ABS(DISTINCT k) FROM u;
error 42: SELECT ABS(k) FILTER (WHERE y > 6) FROM u;
error 42: SELECT SUM(*) FROM u;

-- Clocks go forward in the night after the first instant: a day is then 23 hours.
data: z FROM (VALUES (TIMESTAMPTZ '2024-03-09 17:00:00+00', 24), (TIMESTAMPTZ '2024-03-10 16:30:00+00', 48)) v(tz, n);
halite: SET TIME ZONE 'America/New_York';
duckdb: SET TimeZone = 'America/New_York';
any: SELECT EPOCH(tz + INTERVAL 24 HOUR), EPOCH(tz - INTERVAL '1440 minutes'), EPOCH(tz + INTERVAL '1 day 2 hours') FROM z;
any: SELECT EPOCH(tz + INTERVAL 1 DAY) FROM z;
any: SELECT EPOCH(tz + INTERVAL (n) HOUR), EPOCH(tz + n * INTERVAL 1 HOUR), EPOCH(tz + TO_HOURS(n)), EPOCH(DATE_ADD(tz, INTERVAL 48 HOUR)) FROM z;
any: SELECT EPOCH(tz + 2 * INTERVAL '1 day 12 hours'), EPOCH(tz + CASE WHEN n = 24 THEN INTERVAL 24 HOUR ELSE INTERVAL '-1 day' END) FROM z;
rows: SELECT COUNT(*) OVER (ORDER BY tz RANGE INTERVAL 24 HOUR PRECEDING), COUNT(*) OVER (ORDER BY tz RANGE INTERVAL 1 DAY PRECEDING) FROM z ORDER BY tz == 1, 1 | 2, 1;

-- A comparison does not hide the overflow of a cast.
data: wide SELECT 99999999999999999999999999999999999999::DECIMAL(38, 0) AS n;
error 22003: SELECT CAST(n AS DECIMAL(38, 5)) > 1 FROM wide;

-- Instants are written as text, and their hours are counted, on the connection's clock.
any: SELECT STRING_AGG(tz, ',' ORDER BY n), ARRAY_TO_STRING(ARRAY_AGG(tz ORDER BY n), ',') FROM z;
any: SELECT STRING_AGG(tz, ',') OVER (ORDER BY n) FROM z;
halite: SET TIME ZONE 'Asia/Kolkata';
duckdb: SET TimeZone = 'Asia/Kolkata';
any: SELECT DATE_DIFF('hour', TIMESTAMPTZ '2024-03-09 20:40:00', tz), DATE_DIFF(?, tz, tz + INTERVAL 30 MINUTE) FROM z << ["hour"];

-- A parameter does what its value would, written out. Text is not rounded to fit its neighbour.
any: SELECT ROUND(9.99, ?) + k, GREATEST(k, ?) FROM u << [1, "2"];
any: SELECT TO_CHAR(ts, ?), UNIX_TIMESTAMP('1970-01-01 01:00 +01', ?) FROM t
  == SELECT STRFTIME(ts, '%H:%M'), 0::BIGINT FROM t WHERE ? <> ? << ["HH:mm", "yyyy-MM-dd HH:mm X"];
any: SELECT k * '2.0', k / '0.5', d + ? FROM t == SELECT k * 2, k / 0.5, d + CAST(? AS DECIMAL(2,1)) FROM t << ["0.5"];
error 22P02: SELECT k + '1.5' FROM t;
rows: SELECT COUNT(*) OVER (ORDER BY x RANGE 0.29e0 PRECEDING) FROM (VALUES (1.00), (1.29)) v(x) ORDER BY x == 1 | 2;

-- A long list that every row shares is not copied for each.
rows: SELECT COUNT(*) FROM range(5000) r(k) WHERE k::TEXT = ANY (STRING_SPLIT(REPEAT('7,', 200000), ',')) == 1;

-- The subject of a CASE is drawn once for each row.
rows: SELECT DISTINCT CASE FLOOR(RANDOM() * 2) WHEN 0 THEN (k - k)::INT WHEN 7 THEN 1 // 0 WHEN 1.0 THEN 0.5 END AS x FROM range(200) r(k) ORDER BY x == 0.0 | 0.5;
