-- Which layout of a table index a query takes, and how little of it is read.
duckdb: CREATE MACRO events(first, last) AS TABLE SELECT
  x AS seq, x * 7919 % 120011 AS id, 't' || x * 104729 % 120011 AS token, (x * 31 % 120011) / 8 AS score,
  DATE '2025-01-01' + (x % 59)::INTEGER AS day, ['N', 'S', 'W'][1 + x % 3] AS region
  FROM range(first, last) r(x);
duckdb: COPY (FROM events(0, 110000)) TO '${dir}/log' (FORMAT parquet, PER_THREAD_OUTPUT, ROW_GROUP_SIZE 4096);
table: log parquet ${dir}/log;
write: ${dir}/m.json
  {"name": "m", "fact": "log", "partition": {"column": "day"}, "indexes": [
    {"columns": ["score", "id", "token", "region", "seq"], "bloom": ["token"]},
    {"columns": ["id", "score", "token", "region", "seq"], "shard_by": ["id"]}]};
halite: CREATE MODEL FROM '${dir}/m.json';
halite: SET memory_limit = '16MB';
halite: BUILD MODEL m;
rows: SELECT COUNT(DISTINCT index_id), COUNT(*) FROM sys.layouts == 1, 2;

index: SELECT token FROM log WHERE id = 7919;
layout: id, score, token, region, seq;
true: SELECT files_read = 2 AND rows_scanned <= 8192 FROM sys.last_query;
index: SELECT id FROM log WHERE token = 't104729';
layout: score, id, token, region, seq;
true: SELECT row_groups_read = 1 AND row_groups_skipped = 1 FROM sys.last_query;
index: SELECT id FROM log WHERE score BETWEEN 100 AND 101;
layout: score, id, token, region, seq;
true: SELECT rows_scanned <= 8192 FROM sys.last_query;

-- The source is in the order of seq, and no layout is.
source: SELECT id FROM log WHERE seq = 500;
explain: its table indexes would take longer to read than the source;
index: SELECT /*+ MODEL(m) */ id FROM log WHERE seq = 500;

-- Either end of an order, over two segments and then over a second run in each.
index: SELECT id, score FROM log ORDER BY score LIMIT 5;
layout: score, id, token, region, seq;
true: SELECT rows_scanned <= 8192 FROM sys.last_query;
duckdb: COPY (FROM events(110000, 120000)) TO '${dir}/log/late.parquet';
index+source: SELECT id, score FROM log ORDER BY score DESC LIMIT 5;
halite: BUILD MODEL m;
index: SELECT id, score FROM log ORDER BY score DESC LIMIT 5 OFFSET 3;
true: SELECT rows_scanned <= 4 * 4096 FROM sys.last_query;
index: SELECT id, token FROM log ORDER BY id DESC LIMIT 5;
layout: id, score, token, region, seq;
index: SELECT id FROM log WHERE region = 'N' AND score > 9000 ORDER BY score LIMIT 5;
true: SELECT rows_scanned <= 70000 FROM sys.last_query;
index: SELECT region, id FROM log ORDER BY region DESC, id LIMIT 5;

-- A layout that is added later is made from the others, with no source file read.
write: ${dir}/m.json
  {"name": "m", "fact": "log", "partition": {"column": "day"}, "indexes": [
    {"columns": ["score", "id", "token", "region", "seq"], "bloom": ["token"]},
    {"columns": ["region", "score"], "partition_by": ["region"]}]};
halite: CREATE OR REPLACE MODEL FROM '${dir}/m.json';
halite: BUILD MODEL m;
rows: SELECT MAX(row_count) FROM sys.job_steps WHERE job_id = (SELECT MAX(job_id) FROM sys.jobs) AND step LIKE 'read%' == null;
index: SELECT score FROM log WHERE region = 'S' ORDER BY score LIMIT 2;
layout: region, score;
true: SELECT files_read <= 4 FROM sys.last_query;
reopen;
index: SELECT id FROM log WHERE token = 't104729';

-- A long scan that the index would not shorten goes to the source, yet VERIFY reads the index.
data: many SELECT (x % 1000)::INTEGER AS n FROM range(1100000) r(x);
write: ${dir}/many.json
  {"name": "many \"rows\"", "fact": "many", "indexes": [{"columns": ["n"]}]};
halite: CREATE MODEL FROM '${dir}/many.json';
halite: BUILD MODEL "many ""rows""";
rows: SELECT SUM(n) FROM many == 549450000;
rows: SELECT answered_by FROM sys.last_query == source;
rows: SELECT SUM(n) FROM many WHERE n < 100 == 5445000;
rows: SELECT answered_by FROM sys.last_query == index;
rows: VERIFY MODEL "many ""rows""" == layout 1 (n), same, index, both give 1100000 rows;
