-- Statistics, sketches, sets and latest sums, across segments, parents and a late file.
duckdb: CREATE MACRO readings(first, last) AS TABLE SELECT
  CASE WHEN x % 17 > 0 THEN DATE '2025-01-20' + (x * 7 % 50)::INTEGER END AS day,
  ['web', 'shop', 'app', NULL][1 + x % 4] AS channel,
  (x % 3 - 1)::INTEGER AS region,
  CASE WHEN x % 11 > 0 THEN ((x * 37 % 101 - 50) / 4)::DECIMAL(9, 2) END AS amount,
  CASE WHEN x % 7 > 0 THEN x * x % 23 - 5 END AS units,
  CASE WHEN x % 13 > 0 THEN ['', 'é', 'u' || x % 9][1 + x % 3] END AS name,
  x AS serial
  FROM range(first, last) r(x);
duckdb: COPY (FROM readings(0, 120)) TO '${dir}/log' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'first');
table: log parquet ${dir}/log;
cube: PARTITION BY day EVERY MONTH AS
  SELECT STDDEV(amount), CORR(amount, units), COLLECT_SET(name), SUM_LC(amount, day), APPROX_COUNT_DISTINCT(name),
    PERCENTILE_APPROX(amount, 0.5), APPROX_TOP_K(name, 3), MEDIAN(units), ARG_MAX(name, serial), AVG(DISTINCT units),
    STRING_AGG(name, '' ORDER BY serial DESC)
  FROM log GROUP BY CUBE(channel, region);

-- One stored state serves every statistic of the same arguments, and every percentile.
both: CREATE VIEW statistics AS
  SELECT channel, VAR_POP(amount) a, VAR_SAMP(amount) b, STDDEV_POP(amount) c, STDDEV(amount) FILTER (WHERE region = 1) d,
    CORR(amount, units) e, COVAR_POP(amount, units) f, COVAR_SAMP(amount, units) g,
    VARIANCE(CASE WHEN region = 0 THEN amount END) h, QUANTILE_CONT(units, 0.3) i, ARG_MAX(name, serial) j,
    AVG(DISTINCT units) k, STRING_AGG(name, '/' ORDER BY serial DESC) l
  FROM log GROUP BY ROLLUP(channel);
index: SELECT * FROM statistics;

-- Sketches of this few rows are exact.
halite: CREATE VIEW sketches AS
  SELECT region, APPROX_COUNT_DISTINCT(name) a, PERCENTILE_APPROX(amount, 0.5) b, APPROX_QUANTILE(amount, ARRAY[0, 0.25, 1]) c,
    APPROX_TOP_K(name, 2) d, COLLECT_SET(name) e, SUM_LC(amount, day) f
  FROM log GROUP BY region;
duckdb: CREATE VIEW sketches AS
  SELECT region, COUNT(DISTINCT name) a, QUANTILE_DISC(amount, 0.5) b, QUANTILE_DISC(amount, [0, 0.25, 1]) c,
    (SELECT list(name ORDER BY n DESC, name)[:2] FROM (SELECT name, COUNT(*) n FROM log i WHERE i.region = o.region AND name IS NOT NULL GROUP BY name)) d,
    list_sort(list_distinct(list(name))) e, SUM(amount) FILTER (day = latest) f
  FROM (SELECT *, MAX(day) OVER (PARTITION BY region) latest FROM log) o GROUP BY region;
index: SELECT * FROM sketches;
index: SELECT APPROX_COUNT_DISTINCT(name), PERCENTILE_APPROX(amount, ARRAY[0.5]), APPROX_TOP_K(name), COLLECT_SET(name), SUM_LC(amount, day), STDDEV(amount)
  FROM log WHERE region = 9
  == SELECT 0::BIGINT, NULL, NULL, []::VARCHAR[], NULL, NULL;
index: SELECT PERCENTILE_APPROX(amount, ?) FROM log == SELECT QUANTILE_DISC(amount, ?) FROM log << [0.75];

duckdb: COPY (FROM readings(120, 180)) TO '${dir}/log/late.parquet';
index+source: SELECT * FROM statistics;
index+source: SELECT * FROM sketches;
halite: BUILD MODEL m;
reopen;
index: SELECT * FROM statistics;
index: SELECT * FROM sketches;

-- An approximation answers only a query that asks for one.
source: SELECT COUNT(DISTINCT name) FROM log;
source: SELECT MEDIAN(amount) FROM log;
explain: no measure gives MEDIAN(amount);

-- A dimension counts once for each fact row, and a stored sum by date gives the latest date's.
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(amount) FROM log GROUP BY day, channel, region, units;
index: SELECT channel, STDDEV(units), CORR(units, region), COVAR_POP(region, units) FILTER (WHERE units > 0), ARG_MIN(units, units) FROM log GROUP BY channel;
index: SELECT PERCENTILE_APPROX(units, 0.25), APPROX_TOP_K(units, 1), APPROX_COUNT_DISTINCT(units), COLLECT_SET(region) FROM log
  == SELECT QUANTILE_DISC(units, 0.25), [(SELECT units FROM log WHERE units IS NOT NULL GROUP BY units ORDER BY COUNT(*) DESC, units LIMIT 1)], COUNT(DISTINCT units), [-1, 0, 1] FROM log;
index: SELECT channel, SUM_LC(amount, day), SUM_LC(units, day) FROM log GROUP BY channel
  == SELECT channel, SUM(amount), SUM(units) FROM (FROM log QUALIFY day = MAX(day) OVER (PARTITION BY channel)) GROUP BY channel;
source: SELECT MEDIAN(units), ARRAY_AGG(region ORDER BY region) FROM log;

-- A row with no value still sets the latest date, and a row with no date does not count.
data: stock FROM (VALUES (1, 1, 5), (1, 2, NULL), (2, NULL, 7), (3, 1, 9223372036854775807), (3, 1, 9223372036854775807), (3, 0, 1)) t(item, day, level);
cube: AS SELECT SUM_LC(level, day) FROM stock GROUP BY item;
index: SELECT item, SUM_LC(level, day) FROM stock GROUP BY item == FROM (VALUES (1, NULL), (2, NULL), (3, 18446744073709551614::DECIMAL(38)));

-- A large mean costs no digits.
data: offsets SELECT x % 4 AS part, 1e15 + x % 10 AS level, x % 10 AS plain FROM range(1000) r(x);
cube: AS SELECT VAR_POP(level), CORR(level, plain) FROM offsets GROUP BY part;
index: SELECT VAR_POP(level), CORR(level, plain) FROM offsets == SELECT 8.25::DOUBLE, 1::DOUBLE;

-- Exact quantiles, ordered lists and windows.
source: SELECT region, MEDIAN(amount), MEDIAN(day), QUANTILE_CONT(amount, [0.1, 0.75]), QUANTILE_CONT(units / 3, 0.9), QUANTILE_DISC(day, 0.07), QUANTILE_DISC(units, 1), MEDIAN(DISTINCT units) FROM log GROUP BY region;
source: SELECT PERCENTILE_CONT(0.2) WITHIN GROUP (ORDER BY units), PERCENTILE_CONT(0.2) WITHIN GROUP (ORDER BY serial DESC), PERCENTILE_DISC(0.25) WITHIN GROUP (ORDER BY serial DESC) FROM log;
source: SELECT PERCENTILE_DISC(0) WITHIN GROUP (ORDER BY serial DESC) FROM log == SELECT MAX(serial) FROM log;
source: SELECT channel, ARRAY_AGG(name ORDER BY units DESC NULLS FIRST, serial), ARRAY_AGG(DISTINCT units ORDER BY units DESC), STRING_AGG(DISTINCT name ORDER BY name),
    STRING_AGG(units, '; ' ORDER BY day, serial) FILTER (WHERE region = 1), MIN_BY(amount, serial), ARRAY_AGG(name ORDER BY serial) FILTER (WHERE serial < 0)
  FROM log GROUP BY channel;
source: SELECT LISTAGG(name, '-') WITHIN GROUP (ORDER BY serial) FROM log == SELECT STRING_AGG(name, '-' ORDER BY serial) FROM log;
source: SELECT serial, MEDIAN(units) OVER recent, ARRAY_AGG(units ORDER BY serial) OVER recent, STDDEV(DISTINCT units) OVER recent, ARG_MAX(name, serial) OVER recent
  FROM log WINDOW recent AS (ORDER BY serial ROWS 20 PRECEDING);
source: SELECT serial, (SELECT APPROX_COUNT_DISTINCT(name) FROM log i WHERE i.serial > 10 * o.serial) FROM log o WHERE serial < 30
  == SELECT serial, (SELECT COUNT(DISTINCT name) FROM log i WHERE i.serial > 10 * o.serial) FROM log o WHERE serial < 30;

error 22023: SELECT PERCENTILE_APPROX(amount, 95) FROM log;
message: fraction from 0 to 1;
error 22023: SELECT PERCENTILE_APPROX(amount, units) FROM log;
message: constant;
error 22023: SELECT APPROX_TOP_K(name, 0) FROM log;
error 42804: SELECT QUANTILE_CONT(name, 0.5) FROM log;
error 42601: SELECT ARRAY_AGG(DISTINCT name ORDER BY serial) FROM log;
error 0A000: SELECT SUM_LC(amount, day) FILTER (WHERE region = 1) OVER () FROM log;

-- A wide decimal is interpolated as a narrow one is.
rows: SELECT QUANTILE_CONT(CAST(x AS DECIMAL(9,1)), 0.6), QUANTILE_CONT(CAST(x AS DECIMAL(38,1)), 0.6) FROM range(3) r(x) == 1.2, 1.2;

-- A sum that a file cannot hold is not stored with its top cut off.
data: vast FROM (SELECT i % 2 AS side, CAST(CASE WHEN i % 2 = 0 THEN '' ELSE '-' END || repeat('9', 38) AS DECIMAL(38,0)) AS x FROM range(6) r(i));
halite: CREATE MODEL sides AS SELECT SUM(x) FROM vast GROUP BY side;
error 22003: BUILD MODEL sides;
message: cannot be stored;
error 22003: SELECT SUM(x) FROM vast WHERE side = 0;
rows: SELECT SUM(x) FROM vast == 0;
