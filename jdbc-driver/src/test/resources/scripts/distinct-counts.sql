-- Exact distinct counts of every type, from bitmaps.
duckdb: CREATE MACRO visits(first, last) AS TABLE SELECT
  CASE WHEN x % 17 > 0 THEN DATE '2025-01-20' + (x % 50)::INTEGER END AS day,
  ['web', 'shop', 'app', NULL][1 + x % 4] AS channel,
  (x % 3)::INTEGER AS region,
  CASE WHEN x % 11 > 0 THEN [-2147483648, 2147483647, -1, 0, x // 3, -x // 5][1 + x % 6]::INTEGER END AS small,
  CASE WHEN x % 7 > 0 THEN [-9223372036854775808, 9223372036854775807, 4294967296, 0, x // 3 * 4294967296][1 + x % 5]::BIGINT END AS big,
  CASE WHEN x % 13 > 0 THEN ['', ' ', 'é', '𝄞', 'u' || x // 4][1 + x % 5] END AS name,
  [0.0::DOUBLE, -(0.0::DOUBLE), 'nan'::DOUBLE, '-inf'::DOUBLE, x // 6 / 7, NULL, 1e300][1 + x % 7] AS ratio,
  (CASE WHEN x % 2 = 0 THEN 10000000000000000000000000 ELSE 0 END + x // 9)::DECIMAL(38, 2) AS wide,
  x % 5 = 0 AS flag,
  TIMESTAMP '1969-12-31' + INTERVAL (x // 2) HOUR AS seen
  FROM range(first, last) r(x);
duckdb: COPY (FROM visits(0, 300)) TO '${dir}/visits' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'first');
table: log parquet ${dir}/visits;
cube: PARTITION BY day EVERY MONTH AS
  SELECT COUNT(DISTINCT small), COUNT(DISTINCT big), COUNT(DISTINCT name), COUNT(DISTINCT ratio), COUNT(DISTINCT wide),
    COUNT(DISTINCT flag), COUNT(DISTINCT seen), COUNT(DISTINCT name, ratio), COUNT(DISTINCT (big, name)), SUM(DISTINCT small)
  FROM log GROUP BY CUBE(channel, region);
both: CREATE VIEW every_type AS
  SELECT channel, COUNT(DISTINCT small) a, COUNT(DISTINCT big) b, COUNT(DISTINCT name) c, COUNT(DISTINCT ratio) d,
    COUNT(DISTINCT wide) e, COUNT(DISTINCT flag) f, COUNT(DISTINCT seen) g, COUNT(DISTINCT (big, name)) h,
    SUM(DISTINCT small) i
  FROM log GROUP BY ROLLUP(channel);
index: SELECT * FROM every_type;
index: SELECT COUNT(DISTINCT big), COUNT(DISTINCT name) FROM log WHERE channel = 'none';
index: SELECT region, COUNT(DISTINCT name, ratio) FROM log GROUP BY region
  == SELECT region, COUNT(DISTINCT (name, ratio)) FILTER (name IS NOT NULL AND ratio IS NOT NULL) FROM log GROUP BY region;

-- A condition on dimensions picks bitmaps.
both: CREATE VIEW conditional AS
  SELECT region, COUNT(DISTINCT CASE WHEN channel = 'web' THEN name END) a,
    COUNT(DISTINCT big) FILTER (WHERE channel <> 'web') b,
    COUNT(DISTINCT CASE WHEN channel = 'web' THEN NULL WHEN region = 1 THEN small END) c
  FROM log GROUP BY region;
index: SELECT * FROM conditional;
source: SELECT COUNT(DISTINCT name) FILTER (WHERE flag) FROM log;

-- Ids seen under every value.
halite: CREATE VIEW loyal AS
  SELECT region, INTERSECT_COUNT(name, channel, ARRAY['web', 'shop']) a, INTERSECT_COUNT(small, channel, ARRAY['app', 'web', 'app']) b,
    INTERSECT_COUNT(big, channel, ARRAY['web', NULL]) c, INTERSECT_COUNT(big, channel, ARRAY['shop']) d
  FROM log GROUP BY ROLLUP(region);
duckdb: CREATE MACRO under(id, channel, value) AS COALESCE(list(id) FILTER (channel = value AND id IS NOT NULL), []);
duckdb: CREATE VIEW loyal AS
  SELECT region, len(list_intersect(under(name, channel, 'web'), under(name, channel, 'shop'))) a,
    len(list_intersect(under(small, channel, 'web'), under(small, channel, 'app'))) b, 0::BIGINT c,
    COUNT(DISTINCT big) FILTER (channel = 'shop') d
  FROM log GROUP BY ROLLUP(region);
index: SELECT * FROM loyal;
index: SELECT INTERSECT_COUNT(name, region, ARRAY[0, 2]) FROM log
  == SELECT COUNT(*) FROM (SELECT name FROM log WHERE region = 0 AND name IS NOT NULL INTERSECT SELECT name FROM log WHERE region = 2);
error 22023: SELECT INTERSECT_COUNT(name, channel, string_split(name, ',')) FROM log;
error 42P17: CREATE MODEL other AS SELECT INTERSECT_COUNT(name, region, ARRAY[0, 2]) FROM log GROUP BY channel;
message: store COUNT(DISTINCT);

-- A late file has old values and new ones, which get ids of the query's own until it is built.
duckdb: COPY (FROM visits(200, 450)) TO '${dir}/visits/late.parquet';
index+source: SELECT * FROM every_type;
index+source: SELECT * FROM conditional;
index+source: SELECT * FROM loyal;
reopen;
halite: BUILD MODEL m FROM '2025-02-01' TO '2025-03-01';
index+source: SELECT * FROM every_type;
halite: BUILD MODEL m;
index: SELECT * FROM every_type;
index: SELECT * FROM loyal;

-- Forcing some segments keeps the ids that the others use.
halite: BUILD MODEL m FROM '2025-01-01' TO '2025-02-01' FORCE;
index: SELECT * FROM every_type;
remove: ${dir}/visits/late.parquet;
halite: BUILD MODEL m FORCE;
reopen;
index: SELECT * FROM every_type;

-- Two expressions have two dictionaries, so their ids must not meet in one set. Their own values may.
data: pairs SELECT x % 2 AS side, 'v' || x % 5 AS a, 'v' || (9 - x) % 7 AS b, (x % 5)::INTEGER AS c, (x % 7)::INTEGER AS d FROM range(10) r(x);
cube: AS SELECT COUNT(DISTINCT a), COUNT(DISTINCT b), COUNT(DISTINCT c), COUNT(DISTINCT d) FROM pairs GROUP BY side;
source: SELECT COUNT(DISTINCT CASE WHEN side = 0 THEN a ELSE b END) FROM pairs;
index: SELECT COUNT(DISTINCT CASE WHEN side = 0 THEN c ELSE d END) FROM pairs;

-- A built run with no value at all has no dictionary yet.
duckdb: COPY (SELECT 1 AS k, NULL::VARCHAR AS v) TO '${dir}/blank' (FORMAT parquet, PER_THREAD_OUTPUT);
table: blank parquet ${dir}/blank;
cube: AS SELECT COUNT(DISTINCT v) FROM blank GROUP BY k;
index: SELECT k, COUNT(DISTINCT v) FROM blank GROUP BY k;
duckdb: COPY (SELECT 1 AS k, 'first' AS v) TO '${dir}/blank/late.parquet';
index+source: SELECT k, COUNT(DISTINCT v) FROM blank GROUP BY k;

-- A lookup's column is counted, and a time range's edges come from the source.
data: people SELECT x AS id, 'city' || x % 7 AS city, x % 2 AS tier FROM range(20) r(x);
data: calls SELECT TIMESTAMP '2025-01-30' + INTERVAL (x) HOUR AS made, x * 7 % 23 AS caller, 'n' || x // 3 AS number FROM range(120) r(x);
cube: PARTITION BY made EVERY MONTH AS SELECT COUNT(DISTINCT city), COUNT(DISTINCT number), COUNT(DISTINCT ARRAY[caller % 5, NULL])
  FROM calls LEFT JOIN people ON caller = id GROUP BY DATE_TRUNC('day', made), caller;
index+source: SELECT COUNT(DISTINCT city), COUNT(DISTINCT number), COUNT(DISTINCT ARRAY[caller % 5, NULL]) FROM calls LEFT JOIN people ON caller = id
  WHERE made >= TIMESTAMP '2025-01-30 20:00:00' AND made < TIMESTAMP '2025-02-03 05:00:00';
index: SELECT tier, COUNT(DISTINCT number) FROM calls LEFT JOIN people ON caller = id GROUP BY tier;

-- One segment has the values as a dimension, and the other as a bitmap.
write: ${dir}/both.json
  {"name": "m", "fact": "calls", "partition": {"column": "made", "segment": "month"},
   "indexes": [{"dimensions": ["number"], "measures": []}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/both.json';
halite: BUILD MODEL m;
write: ${dir}/both.json
  {"name": "m", "fact": "calls", "partition": {"column": "made", "segment": "month"}, "measures": {"numbers": "COUNT(DISTINCT number)"},
   "indexes": [{"dimensions": ["number"], "measures": []}, {"dimensions": ["caller % 2"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/both.json';
halite: BUILD MODEL m FROM '2025-02-01' TO '2025-03-01';
index: SELECT COUNT(DISTINCT number) FROM calls;
layout: number | caller % 2;
