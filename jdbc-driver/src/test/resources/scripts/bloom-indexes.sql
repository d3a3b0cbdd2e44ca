-- Twenty files of two row groups. Values are scattered, so that bounds rule nothing out.
duckdb: CREATE TABLE all_rows AS SELECT i % 20 AS part, (i * 7919 % 81929)::BIGINT AS id, md5(i::VARCHAR) AS token,
  (i * 7919 % 81929 * 0.25)::DECIMAL(12,2) AS small, (i * 7919 % 81929 * 0.25 + 1e20::DECIMAL(38,2) * (i % 2))::DECIMAL(38,2) AS wide,
  CASE i WHEN 5 THEN '-0.0'::DOUBLE WHEN 6 THEN 'NaN'::DOUBLE WHEN 7 THEN NULL ELSE i * 7919 % 81929 END AS x FROM range(81920) t(i);
duckdb: COPY all_rows TO '${dir}/events' (FORMAT parquet, PARTITION_BY part, ROW_GROUP_SIZE 2048);
table: events parquet ${dir}/events;
halite: CREATE INDEX by_id ON events USING BLOOM (id) WITH (fpp = 0.00001);
halite: CREATE INDEX by_token ON main.Events USING BLOOM (TOKEN) WITH (fpp = 1e-5);
halite: CREATE INDEX by_small ON events (small);
halite: CREATE INDEX by_wide ON events USING BLOOM (wide);
halite: CREATE INDEX by_x ON events USING BLOOM (x);
rows: SELECT index_name, table_name, column_name, files_indexed, files_pending, filters FROM sys.bloom_indexes WHERE fpp < 0.001 ORDER BY 1
  == by_id, events, id, 20, 0, 40 | by_token, events, token, 20, 0, 40;
true: SELECT COUNT(*) = 5 AND MIN(bytes) > 0 FROM sys.indexes WHERE kind = 'bloom' AND owner = 'events';

source: SELECT * FROM events WHERE id = 40000 == SELECT id, token, small, wide, x, part FROM events WHERE id = 40000;
rows: SELECT files_read, files_skipped, row_groups_read, row_groups_skipped, rows_scanned FROM sys.last_query == 1, 19, 1, 39, 2048;
explain: using by_id;
source: SELECT id FROM events WHERE id = ? << [50000];
true: SELECT row_groups_read = 1 FROM sys.last_query;
source: SELECT id FROM events WHERE id IN (40000, 50000, -1) OR id BETWEEN 60000 AND 60001;
true: SELECT row_groups_read <= 4 FROM sys.last_query;
source: SELECT id FROM events WHERE id = 40000 OR (token = '827ccb0eea8a706c4c34a16891f84e7b' AND part < 99);
true: SELECT row_groups_read <= 2 FROM sys.last_query;
explain: using by_id, by_token;
source: SELECT COUNT(*) FROM events WHERE token = '5absent';
rows: SELECT files_read, files_skipped, rows_scanned FROM sys.last_query == 0, 20, 0;

-- One alternative that no index can judge needs every row group.
source: SELECT id FROM events WHERE id = 40000 OR small > 20480;
source: SELECT id FROM events WHERE id = 40000 OR part = 3 AND x < 100;
source: SELECT COUNT(*) FROM events WHERE UPPER(token) = '827CCB0EEA8A706C4C34A16891F84E7B';
source: SELECT COUNT(*) FROM events WHERE token <> 'absent';
source: SELECT COUNT(*) FROM events WHERE id NOT IN (1, 2);
source: SELECT token FROM events WHERE id + 1 = 40000;
source: SELECT token FROM events WHERE id // 2 = 20000;
source: SELECT token FROM events WHERE CAST(small AS INTEGER) = 4000;
error 22012: SELECT token FROM events WHERE id = 40000 OR (x = -5 AND id = -5) OR 1 / (id - 7) = 9;

-- Equal values hash alike, whatever their width, scale or sign of zero.
source: SELECT token FROM events WHERE small = 4000;
true: SELECT row_groups_read <= 2 FROM sys.last_query;
source: SELECT token FROM events WHERE small = 4000.250;
source: SELECT token FROM events WHERE small = 4000.251;
source: SELECT token FROM events WHERE wide IN (3959.5, 100000000000000001979.75);
true: SELECT row_groups_read <= 3 AND row_count = 2 FROM sys.last_query;
source: SELECT token FROM events WHERE id = 40000.0;
source: SELECT token FROM events WHERE x = 0;
true: SELECT row_count = 2 AND row_groups_read <= 3 FROM sys.last_query;
source: SELECT token FROM events WHERE x = 'NaN'::DOUBLE;
source: SELECT token FROM events WHERE x = 40000 OR x IS NULL;
true: SELECT row_count = 2 AND row_groups_read <= 3 FROM sys.last_query;
source: SELECT token FROM events WHERE x IS NOT DISTINCT FROM NULL;

-- The keys of a join's small side, even when they are more than a handful.
data: wanted SELECT id::INTEGER AS id, token FROM all_rows WHERE part = 4 ORDER BY token LIMIT 300;
source: SELECT SUM(e.small) FROM events e JOIN wanted w ON e.id = w.id;
true: SELECT files_skipped >= 17 FROM sys.last_query;
source: SELECT SUM(small) FROM events WHERE token IN (SELECT token FROM wanted);
true: SELECT files_skipped >= 17 FROM sys.last_query;
source: SELECT COUNT(*), COUNT(w.id) FROM events e LEFT JOIN wanted w ON e.id = w.id;
source: SELECT COUNT(*) FROM events WHERE id NOT IN (SELECT id FROM wanted);

halite: SET indexes = off;
halite: SELECT * FROM events WHERE id = 40000;
rows: SELECT files_read FROM sys.last_query == 20;
halite: SET indexes = on;

-- New and changed files are read until BUILD INDEX. These lack columns, and hold id in fewer bits.
duckdb: COPY (FROM (VALUES (-7::SMALLINT, 'fresh'), (32000, '0')) t(id, token)) TO '${dir}/events/part=3/added.parquet';
duckdb: COPY (FROM (VALUES (-8::SMALLINT, 'changed'), (32000, '0')) t(id, token)) TO '${dir}/events/part=4/data_0.parquet';
remove: ${dir}/events/part=5/data_0.parquet;
duckdb: CREATE OR REPLACE VIEW events AS FROM read_parquet('${dir}/events/*/*.parquet', union_by_name = true);
source: SELECT token FROM events WHERE id IN (-7, -8);
source: SELECT COUNT(*) FROM events WHERE token = '5absent';
rows: SELECT files_read FROM sys.last_query == 2;
rows: SELECT files_indexed, files_pending FROM sys.bloom_indexes WHERE index_name = 'by_token' == 18, 2;
halite: BUILD INDEX by_token;
halite: BUILD INDEX by_id;
halite: BUILD INDEX by_x;
reopen;
source: SELECT COUNT(*) FROM events WHERE token = '5absent';
rows: SELECT files_read FROM sys.last_query == 0;
source: SELECT token FROM events WHERE id IN (-7, -8);
source: SELECT token FROM events WHERE x IS NULL;

-- A row group with too many values to hold is read twice.
duckdb: COPY (SELECT i * 2 AS id FROM range(300000) t(i)) TO '${dir}/large.parquet' (ROW_GROUP_SIZE 1000000);
halite: CREATE EXTERNAL TABLE large STORED AS PARQUET LOCATION '${dir}/large.parquet';
halite: CREATE INDEX large_id ON large USING BLOOM (id);
rows: SELECT id FROM large WHERE id = 599998 == 599998;
rows: SELECT id FROM large WHERE id = 2 == 2;
rows: SELECT COUNT(*) FROM large WHERE id = 3 == 0;
rows: SELECT files_read, row_groups_skipped FROM sys.last_query == 0, 1;
halite: DROP TABLE large;

-- A file of text has one filter.
write: ${dir}/notes/a.csv
  code,amount
  007,1
  x,2;
write: ${dir}/notes/b.csv
  code,amount
  7,3
  y,4;
halite: CREATE EXTERNAL TABLE notes (code VARCHAR, amount INTEGER) STORED AS CSV LOCATION '${dir}/notes';
halite: CREATE INDEX by_code ON notes USING BLOOM (code);
rows: SELECT amount FROM notes WHERE code = '007' == 1;
rows: SELECT files_read, files_skipped, row_groups_skipped FROM sys.last_query == 1, 1, 0;

duckdb: COPY (SELECT i * 2 AS id, {'a': [i]} AS more FROM range(100000) t(i)) TO '${dir}/lines-even.json';
duckdb: COPY (SELECT i * 2 + 1 AS id, {'a': [i]} AS more FROM range(100) t(i)) TO '${dir}/lines-odd.json.gz';
halite: CREATE EXTERNAL TABLE lines STORED AS JSON LOCATION '${dir}/lines-*';
halite: CREATE INDEX line_id ON lines USING BLOOM (id);
rows: SELECT id FROM lines WHERE id = 199998 == 199998;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 1;
rows: SELECT id FROM lines WHERE id = 7 == 7;
rows: SELECT files_skipped, rows_scanned FROM sys.last_query == 1, 100;
error 0A000: CREATE INDEX i ON lines USING BLOOM (more);
error 0A000: CREATE INDEX i ON lines USING BLOOM (more.a);
halite: DROP TABLE lines;

write: ${dir}/notes/c.csv
  code,amount
  z,many;
halite: BUILD INDEX by_code;
rows: SELECT files_indexed, filters FROM sys.bloom_indexes WHERE table_name = 'notes' == 3, 2;
error 22: SELECT amount FROM notes WHERE code = 'z';

-- A file with a value that a query can fail on is never skipped.
duckdb: COPY (SELECT 'a' AS code, '1' AS amount) TO '${dir}/cast-1.parquet';
duckdb: COPY (FROM (VALUES ('a', 'many'), ('z', '2')) t(code, amount)) TO '${dir}/cast-2.parquet';
halite: CREATE EXTERNAL TABLE casts (code VARCHAR, amount INTEGER) STORED AS PARQUET LOCATION '${dir}/cast-*.parquet';
halite: CREATE INDEX cast_code ON casts USING BLOOM (code);
rows: SELECT files_indexed, filters FROM sys.bloom_indexes WHERE table_name = 'casts' == 2, 1;
error 22: CREATE INDEX cast_amount ON casts USING BLOOM (amount);
message: cast-2.parquet;

-- An index goes with its table, and stays only if a replacement reads the same files in the same way.
halite: CREATE OR REPLACE EXTERNAL TABLE notes (code VARCHAR, amount INTEGER) STORED AS CSV LOCATION '${dir}/notes';
rows: SELECT index_name FROM sys.indexes WHERE owner = 'notes' == by_code;
halite: CREATE OR REPLACE EXTERNAL TABLE notes (code VARCHAR, amount DOUBLE) STORED AS CSV LOCATION '${dir}/notes';
halite: DROP TABLE casts;
true: SELECT COUNT(*) = 0 FROM sys.indexes WHERE owner <> 'events';

error 42710: CREATE INDEX by_id ON events USING BLOOM (part);
halite: CREATE INDEX IF NOT EXISTS by_id ON events USING BLOOM (part);
error 42710: CREATE INDEX again ON events USING BLOOM (id);
message: "by_id";
error 42703: CREATE INDEX i ON events USING BLOOM (tokn);
message: did you mean "token";
error 42P01: CREATE INDEX i ON evnts USING BLOOM (id);
error 42601: CREATE INDEX i ON events USING BTREE (id);
error 0A000: CREATE INDEX i ON events USING BLOOM (id, token);
error 0A000: CREATE INDEX i ON events USING BLOOM (UPPER(token));
error 22023: CREATE INDEX i ON events USING BLOOM (part) WITH (fpp = 0);
error 22023: CREATE INDEX i ON events USING BLOOM (part) WITH (fpp = 1);
error 42809: CREATE INDEX i ON sys.tables USING BLOOM (table_name);
halite: CREATE VIEW v AS SELECT id FROM events;
error 42809: CREATE INDEX i ON v USING BLOOM (id);
halite: SELECT * FROM v WHERE id = 40001;
true: SELECT row_groups_read <= 1 FROM sys.last_query;
error 42704: BUILD INDEX by_di;
error 42704: DROP INDEX by_tokn;
message: did you mean "by_token";
halite: DROP INDEX BY_ID;
halite: DROP INDEX IF EXISTS by_id;
source: SELECT token FROM events WHERE id = 40001;
true: SELECT files_read >= 18 FROM sys.last_query;
