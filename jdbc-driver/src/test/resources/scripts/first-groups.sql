-- GROUP BY … ORDER BY its keys LIMIT keeps only the first groups, on the source, on a cube and on both.
duckdb: CREATE TABLE fixture AS SELECT x::INTEGER AS x, DATE '2025-01-01' + (x // 50)::INTEGER AS day,
  CASE WHEN x % 97 > 0 THEN ['a', 'é', 'ﬁ', '😀'][1 + x % 4] || x * 7 % 300 END AS name, (x % 11)::INTEGER AS size,
  [0.0, -0.0::DOUBLE, 'NaN'::DOUBLE, 1.5, -2.5][1 + x % 5] AS ratio FROM range(3000) r(x);
duckdb: COPY fixture TO '${dir}/sales' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'first');
table: sales parquet ${dir}/sales;
source: SELECT name, day, SUM(x), COUNT(*) FROM sales GROUP BY name, day ORDER BY name, day LIMIT 5;
source: SELECT name, MIN(day), COUNT(DISTINCT size) FROM sales GROUP BY name ORDER BY name DESC NULLS FIRST LIMIT 3 OFFSET 4;
source: SELECT DISTINCT x // 7 AS week, size FROM sales ORDER BY week DESC, size LIMIT 9;
cube: PARTITION BY day EVERY MONTH AS SELECT AVG(x), SUM(x), COUNT(DISTINCT x) FROM sales GROUP BY day, name, size;
index: SELECT name, day, SUM(x), COUNT(*) FROM sales GROUP BY name, day ORDER BY name NULLS FIRST, day DESC LIMIT 40;
index: SELECT day, name, AVG(x) FROM sales WHERE size <> 3 GROUP BY day, name ORDER BY day DESC, name DESC LIMIT 4 OFFSET 2;
index: SELECT name, COUNT(DISTINCT x) FROM sales GROUP BY name ORDER BY name DESC LIMIT 3;
-- Groups that tie on the leading keys all stay, for a measure to decide among them.
index: SELECT size, name, SUM(x) AS s FROM sales GROUP BY size, name ORDER BY size, s DESC, name LIMIT 3;

-- In a cached layout, the search narrows as the rows are read.
halite: SET batch_size = 16;
rows: SELECT day, COUNT(*) FROM sales GROUP BY day ORDER BY day LIMIT 2 == 2025-01-01, 50 | 2025-01-02, 50;
true: SELECT rows_scanned < 500 FROM sys.last_query;
halite: SET batch_size = DEFAULT;

duckdb: COPY (SELECT * REPLACE (x + 5000 AS x, IF(x % 2 = 0, name, upper(name)) AS name) FROM fixture WHERE x % 9 = 0) TO '${dir}/sales/late.parquet';
index+source: SELECT name, size, SUM(x), COUNT(DISTINCT x) FROM sales GROUP BY name, size ORDER BY name, size DESC LIMIT 4;
index+source: SELECT name, day, SUM(x) FROM sales GROUP BY name, day ORDER BY name DESC, day LIMIT 4 OFFSET 1;

-- These need the groups past the first.
any: SELECT name, COUNT(*) FROM sales GROUP BY name HAVING MAX(size) = 10 AND SUM(x) > 60000 ORDER BY name LIMIT 2;
any: SELECT name, SUM(COUNT(*)) OVER () FROM sales GROUP BY name ORDER BY name LIMIT 2;
any: SELECT size, day, COUNT(*) AS n FROM sales GROUP BY ROLLUP(size, day) ORDER BY size NULLS FIRST, day NULLS FIRST LIMIT 3;
any: SELECT ratio + 0, name, COUNT(*) FROM sales GROUP BY ratio, name ORDER BY ratio DESC, name LIMIT 2;

-- An error in a late row or group is still the answer.
error 22012: SELECT day, SUM(1 // (x - 2999)) FROM sales GROUP BY day ORDER BY day LIMIT 1;
error 22012: SELECT day, 1 // (x - 2999) AS k FROM sales GROUP BY day, k ORDER BY day LIMIT 1;
error 22012: SELECT day, COUNT(*) FROM sales WHERE 1 // (x - 2999) < 5 GROUP BY day ORDER BY day LIMIT 1;
error 22012: SELECT day FROM sales GROUP BY day ORDER BY day, 1 // (day - DATE '2025-03-01') LIMIT 1;
data: wide SELECT x // 2 AS k, IF(x < 198, 1, 9e37)::DECIMAL(38) AS amount FROM range(200) r(x);
error 22003: SELECT k, SUM(amount) FROM wide GROUP BY k ORDER BY k LIMIT 1;

-- Row groups past the last wanted group are skipped: in a source, and in a layout that is not cached.
duckdb: COPY (SELECT 'k' || (100000 + x // 2) AS k, x FROM range(8192) r(x)) TO '${dir}/events.parquet' (ROW_GROUP_SIZE 2048);
table: events parquet ${dir}/events.parquet;
halite: SET threads = 1;
rows: SELECT k, SUM(x) FROM events GROUP BY k ORDER BY k DESC LIMIT 1 == k104095, 16381;
true: SELECT row_groups_read = 1 AND row_groups_skipped = 3 FROM sys.last_query;
cube: PARTITION BY day EVERY MONTH AS SELECT SUM(x) FROM sales GROUP BY day, name;
halite: SET batch_size = 16;
rows: SELECT day, COUNT(*) FROM sales GROUP BY day ORDER BY day LIMIT 1 == 2025-01-01, 56;
true: SELECT row_groups_skipped = 2 AND rows_scanned < 2000 FROM sys.last_query;

-- The boundary and other ranges of text are tested on a file's bytes: in a large dictionary, and in plain pages.
duckdb: CREATE TABLE words AS SELECT CASE WHEN x % 499 > 0 THEN ['a', 'é', 'ﬁ', '😀'][1 + x % 4] || x * 7 % 1200 END AS word, x FROM range(4096) r(x);
duckdb: COPY words TO '${dir}/words-coded.parquet' (ROW_GROUP_SIZE 2048, DICTIONARY_SIZE_LIMIT 2048);
duckdb: COPY words TO '${dir}/words-plain.parquet' (DICTIONARY_SIZE_LIMIT 0);
duckdb: DROP TABLE words;
table: words parquet ${dir}/words-*.parquet;
source: SELECT word, SUM(x) FROM words GROUP BY word ORDER BY word DESC NULLS FIRST LIMIT 3;
source: SELECT word, SUM(x) FROM words WHERE word BETWEEN 'ﬁ990' AND '😀1007' OR word IS NULL GROUP BY word ORDER BY word LIMIT 9;
