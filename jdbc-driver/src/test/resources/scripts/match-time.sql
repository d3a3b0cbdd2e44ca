-- Time grains, time ranges and segments.
data: events SELECT TIMESTAMP '2024-12-25 00:00:00' + i * INTERVAL 307 MINUTE AS ts, CAST(ts AS DATE) AS day,
  CAST(ts AS TIMESTAMP) AT TIME ZONE 'UTC' AS instant, strftime(ts, '%Y%m%d')::INTEGER AS day_key, i % 3 AS kind, i AS n
  FROM range(600) t(i) UNION ALL SELECT NULL, NULL, NULL, 20251399, 0, 1000;

cube: PARTITION BY ts EVERY MONTH AS SELECT SUM(n) FROM events GROUP BY DATE_TRUNC('day', ts), kind;
index: SELECT DATE_TRUNC('week', ts), DATE_TRUNC('quarter', ts), SUM(n) FROM events GROUP BY 1, 2;
index: SELECT YEAR(ts), EXTRACT(DOW FROM ts), CAST(ts AS DATE), LAST_DAY(ts), SUM(n) FROM events GROUP BY 1, 2, 3, 4;
index: SELECT STRFTIME(ts, '%Y-%m'), SUM(n) FROM events GROUP BY 1;
index: SELECT SUM(n) FROM events WHERE ts IS NULL;
source: SELECT EXTRACT(HOUR FROM ts), SUM(n) FROM events GROUP BY 1;
source: SELECT STRFTIME(ts, '%Y-%m-%d %H'), SUM(n) FROM events GROUP BY 1;
index: SELECT SUM(n) FROM events WHERE ts >= '2025-01-10' AND ts < '2025-02-20';
explain: pruned from model m: 5 segments;
index: SELECT SUM(n) FROM events WHERE ts BETWEEN '2025-01-10' AND '2025-02-19 23:59:59.999999';
index: SELECT SUM(CASE WHEN ts >= DATE '2025-02-03' THEN n END) FROM events;
source: SELECT SUM(CASE WHEN ts > DATE '2025-02-03' THEN n END) FROM events;
index+source: SELECT kind, SUM(n), COUNT(*) FROM events WHERE ts >= '2025-01-10 08:00:00' AND ts <= '2025-02-20' GROUP BY kind;
explain: inside the dimension's grain;
index+source: SELECT SUM(n) FROM events WHERE ts < '2025-01-10 08:00:00' OR ts > '2025-03-01 12:00:00' OR ts IS NULL;
source: SELECT SUM(n) FROM events WHERE ts = TIMESTAMP '2024-12-25 05:07:00';
index: SELECT COUNT(*), SUM(n) FROM events WHERE ts > '2031-01-01 01:02:03';

-- Weeks straddle months.
cube: AS SELECT SUM(n) FROM events GROUP BY DATE_TRUNC('week', ts);
index: SELECT EXTRACT(WEEK FROM ts), SUM(n) FROM events GROUP BY 1;
source: SELECT DATE_TRUNC('month', ts), SUM(n) FROM events GROUP BY 1;
source: SELECT YEAR(ts), SUM(n) FROM events GROUP BY 1;
cube: AS SELECT SUM(n) FROM events GROUP BY DATE_TRUNC('month', day);
index: SELECT QUARTER(day), SUM(n) FROM events WHERE day BETWEEN '2025-01-01' AND '2025-02-28' GROUP BY 1;
index+source: SELECT SUM(n) FROM events WHERE day BETWEEN '2025-01-01' AND '2025-02-27';
source: SELECT DATE_TRUNC('week', day), SUM(n) FROM events GROUP BY 1;

-- Whole segments need no time dimension.
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(n) FROM events GROUP BY kind;
index: SELECT kind, SUM(n) FROM events WHERE day >= '2025-01-01' AND day < '2025-03-01' GROUP BY kind;
index: SELECT SUM(n) FROM events WHERE YEAR(day) = 2025;
index+source: SELECT kind, SUM(n) FROM events WHERE day >= '2025-01-15' GROUP BY kind;
source: SELECT SUM(n) FROM events WHERE MONTH(day) = 1 AND kind = 1;
write: ${dir}/keys.json
  {"name": "m", "fact": "events", "partition": {"column": "day_key", "format": "yyyyMMdd", "segment": "month"},
   "measures": {"total": "SUM(n)"}, "indexes": [{"dimensions": ["kind"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/keys.json';
halite: BUILD MODEL m FROM '2025-01-01' TO '2025-03-01';
index+source: SELECT kind, SUM(n) FROM events GROUP BY kind;
halite: BUILD MODEL m;
index: SELECT SUM(n) FROM events WHERE day_key >= 20250201;

-- Instants. A day in one zone is no day in another.
cube: PARTITION BY instant EVERY MONTH AS SELECT SUM(n) FROM events GROUP BY DATE_TRUNC('day', instant);
index: SELECT DATE_TRUNC('month', instant), SUM(n) FROM events GROUP BY 1;
index: SELECT SUM(n) FROM events WHERE instant >= '2025-01-10' AND instant < '2025-02-20';
both: SET TIME ZONE 'America/New_York';
source: SELECT CAST(instant AS DATE), SUM(n) FROM events GROUP BY 1;
index+source: SELECT SUM(n) FROM events WHERE instant >= '2025-01-10' AND instant < '2025-03-20';
-- Hours serve every zone whose offsets are whole hours, and quarters of an hour serve them all.
cube: AS SELECT SUM(n) FROM events GROUP BY DATE_TRUNC('hour', instant);
index: SELECT CAST(instant AS DATE), HOUR(instant), SUM(n) FROM events GROUP BY 1, 2;
index: SELECT DATE_TRUNC('month', instant), SUM(n) FROM events WHERE instant >= '2025-01-10' AND instant < '2025-03-20' GROUP BY 1;
both: SET TIME ZONE 'Asia/Kathmandu';
source: SELECT CAST(instant AS DATE), SUM(n) FROM events GROUP BY 1;
cube: AS SELECT SUM(n) FROM events GROUP BY TIME_BUCKET(INTERVAL 15 MINUTE, instant);
index: SELECT CAST(instant AS DATE), HOUR(instant), SUM(n) FROM events WHERE instant >= '2025-01-10' GROUP BY 1, 2;
source: SELECT MINUTE(instant), SUM(n) FROM events GROUP BY 1;
-- Before 1920 Kathmandu's offset was 5:41:16.
data: old SELECT TIMESTAMPTZ '1900-01-01 18:10:00+00' + i * INTERVAL 3 MINUTE AS instant FROM range(10) t(i);
cube: AS SELECT COUNT(*) FROM old GROUP BY TIME_BUCKET(INTERVAL 15 MINUTE, instant);
source: SELECT CAST(instant AS DATE), COUNT(*) FROM old GROUP BY 1;
