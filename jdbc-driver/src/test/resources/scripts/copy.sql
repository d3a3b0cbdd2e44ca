-- COPY's files read back equal, in Halite and in DuckDB.
data: t FROM (VALUES
  (1, 'plain', 1.5::DOUBLE, -1.25::DECIMAL(10,2), DATE '2024-01-31', TIMESTAMP '2024-01-31 10:00:00.25', true),
  (2, 'a,"b"' || chr(10) || 'c' || chr(13) || 'é😀', -1e300, 0, DATE '1999-12-31', TIMESTAMP '1999-12-31 23:59:59', false),
  (3, ' x;y', 'nan'::DOUBLE, 99.99, NULL, NULL, NULL),
  (NULL, NULL, NULL, NULL, NULL, NULL, NULL)) t(id, note, x, price, sold_on, sold_at, ok);
rows: COPY t TO '${dir}/out.parquet' (COMPRESSION zstd) == 4, ${dir}/out.parquet;
halite: COPY (SELECT * FROM t ORDER BY id) TO '${dir}/out.csv';
halite: COPY main.t TO '${dir}/out.jsonl.gz';
halite: COPY t TO '${dir}/array.txt' WITH (FORMAT json, ARRAY);
halite: COPY t TO '${dir}/out.tsv.zst' (FORCE_QUOTE *, BOM, NEW_LINE '\r\n');
table: p parquet ${dir}/out.parquet;
table: c csv ${dir}/out.csv;
table: j json ${dir}/out.jsonl.gz;
table: a json ${dir}/array.txt;
halite: CREATE EXTERNAL TABLE z STORED AS CSV LOCATION '${dir}/out.tsv.zst';
source: SELECT * FROM p == FROM t;
source: SELECT * FROM c == FROM t;
source: SELECT * FROM j == FROM t;
source: SELECT * FROM a == FROM t;
source: SELECT * FROM z == FROM t;
source: SELECT * FROM t == FROM p;
source: SELECT * FROM t == FROM c;
source: SELECT * FROM t == SELECT * REPLACE (sold_at::TIMESTAMP AS sold_at) FROM j;
source: SELECT * FROM t == SELECT * REPLACE (sold_at::TIMESTAMP AS sold_at) FROM a;

-- The same text again is a COPY again, and not a cached query.
rows: COPY (SELECT id FROM t WHERE id > 1) TO '${dir}/ids.csv' == 2, ${dir}/ids.csv;
rows: COPY (SELECT id FROM t WHERE id > 2) TO '${dir}/ids.csv' == 1, ${dir}/ids.csv;
error 58P02: COPY t TO '${dir}/ids.csv' (OVERWRITE false);

-- Nested values, and numbers that a DOUBLE would round.
data: n SELECT i AS id, {'tags': ['a', NULL], 'at': {'city': 'x' || i}} AS s, [[i], []] AS lists, MAP {'k': i} AS m,
  12345678901234567890.123456789::DECIMAL(38,9) AS big, 1::DECIMAL(38,2) AS small FROM range(3) r(i);
halite: COPY n TO '${dir}/nested.parquet';
halite: COPY n TO '${dir}/nested.json';
table: np parquet ${dir}/nested.parquet;
halite: CREATE EXTERNAL TABLE nj STORED AS JSON LOCATION '${dir}/nested.json';
duckdb: CREATE TABLE nd AS FROM n LIMIT 0;
duckdb: COPY nd FROM '${dir}/nested.json';
source: SELECT 0 FROM n LIMIT 1 == SELECT COUNT(*) FROM (FROM n EXCEPT FROM np);
-- DuckDB reads every JSON fraction as a DOUBLE first.
source: SELECT 0 FROM n LIMIT 1 == SELECT COUNT(*) FROM (SELECT * EXCLUDE (big) FROM n EXCEPT SELECT * EXCLUDE (big) FROM nd);
source: SELECT 'DECIMAL(38,2)' FROM n LIMIT 1 == SELECT typeof(small) FROM np LIMIT 1;
rows: SELECT COUNT(*) FROM (SELECT * FROM n INTERSECT SELECT * FROM np) == 3;
rows: SELECT COUNT(*) FROM (SELECT id, s, lists, big FROM n INTERSECT SELECT id, s, lists, big FROM nj) == 3;

halite: CREATE EXTERNAL TABLE nm (id BIGINT, m MAP<VARCHAR, BIGINT>) STORED AS JSON LOCATION '${dir}/nested.json';
source: SELECT id, m['k'] FROM nm == SELECT id, m['k'] FROM n;
source: SELECT s.at.city, s.tags[1] FROM nj WHERE id > 0 == SELECT s.at.city, s.tags[1] FROM n WHERE id > 0;

-- Folders by value.
halite: COPY (SELECT id, note, ok FROM t) TO '${dir}/parts' (FORMAT parquet, PARTITION_BY (ok, note));
halite: CREATE EXTERNAL TABLE parts STORED AS PARQUET LOCATION '${dir}/parts';
source: SELECT id, note, ok FROM parts == SELECT id, note, ok FROM t;
source: SELECT id, note FROM t == SELECT id, note FROM read_parquet('${dir}/parts/*/*/*.parquet');
error 58P02: COPY t TO '${dir}/parts' (FORMAT csv, PARTITION_BY id);
error 22P02: COPY (SELECT 1 AS a, '' AS b) TO '${dir}/blank' (FORMAT csv, PARTITION_BY b);
error 42703: COPY t TO '${dir}/other' (FORMAT csv, PARTITION_BY notes);

-- Text that a spreadsheet would run.
halite: CREATE VIEW risky AS SELECT * FROM (VALUES ('=1+1', -1), ('-5', -2), (' @x', -3), ('-', -4)) v(note, n);
error 22P02: COPY risky TO '${dir}/risky.csv';
message: FORMULAS 'escape';
halite: COPY risky TO '${dir}/risky.csv' (FORMULAS 'escape');
table: r csv ${dir}/risky.csv;
rows: SELECT * FROM r ORDER BY n DESC == '=1+1, -1 | -5, -2 | ' @x, -3 | -, -4;
halite: COPY risky TO '${dir}/risky.csv' (FORMULAS keep);
rows: SELECT COUNT(*) FROM (SELECT * FROM r INTERSECT SELECT * FROM risky) == 4;

-- Empty text, NULL and the text for NULL stay apart.
halite: COPY (SELECT * FROM (VALUES (1, ''), (2, NULL), (3, 'NA')) v(id, note)) TO '${dir}/nulls.csv' (NULL 'NA', HEADER false, DELIMITER '|');
halite: CREATE EXTERNAL TABLE nulls STORED AS CSV LOCATION '${dir}/nulls.csv' OPTIONS (header 'false', null 'NA', allow_quoted_nulls 'false');
rows: SELECT LENGTH(column1) FROM nulls ORDER BY column0 == 0 | null | 2;

error 22023: COPY (SELECT * FROM c) TO '${dir}/out.csv';
message: which the query reads;
error 22023: COPY t TO '${dir}/out.xlsx';
error 22023: COPY t TO '${dir}/other.csv' (HEADR);
message: did you mean "header";
error 58P01: COPY t TO '${dir}/missing/out.csv';
error 0A000: COPY t FROM '${dir}/out.csv';
