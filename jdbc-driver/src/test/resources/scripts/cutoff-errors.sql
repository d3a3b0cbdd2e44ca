-- A value that cannot be decoded fails ORDER BY … LIMIT only if its row could be among the first, whichever file is read first.
duckdb: CREATE TABLE fixture AS SELECT x AS k, encode('v' || x) AS v FROM range(100) r(x);
duckdb: COPY fixture TO '${dir}/notes' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'good');
halite: CREATE EXTERNAL TABLE notes (k BIGINT, v VARCHAR) STORED AS PARQUET LOCATION '${dir}/notes';
cube: AS SELECT MAX(v) FROM notes GROUP BY k;
-- This file has the lowest and the highest key, so it is read before any cutoff is known.
duckdb: COPY (FROM (VALUES (50::BIGINT, '\xFF'::BLOB), (-1, 'low'), (200, 'high')) t(k, v)) TO '${dir}/notes/late.parquet' (DICTIONARY_SIZE_LIMIT 0);
source: SELECT k, v FROM notes ORDER BY k LIMIT 2 == VALUES (-1, 'low'), (0, 'v0');
source: SELECT k, v FROM notes ORDER BY k DESC, v LIMIT 1 OFFSET 1 == VALUES (99, 'v99');
index+source: SELECT k, MAX(v) FROM notes GROUP BY k ORDER BY k LIMIT 2 == VALUES (-1, 'low'), (0, 'v0');

-- The first rows reach it, or tie with it.
error 22021: SELECT k, v FROM notes ORDER BY k LIMIT 60;
message: late.parquet;
error 22021: SELECT k, MAX(v) FROM notes GROUP BY k ORDER BY k LIMIT 52;
error 22021: SELECT k, v FROM notes WHERE k >= 50 ORDER BY k, v LIMIT 1;
error 22021: SELECT k, v FROM notes ORDER BY k LIMIT 1000;
error 22021: SELECT MAX(v) FROM notes;

-- The rows that one pass gains let the next get past another bad value.
duckdb: COPY (FROM (VALUES (80::BIGINT, '\xFF'::BLOB), (-10, 'a'), (-9, 'b'), (-8, 'c')) t(k, v)) TO '${dir}/notes/second.parquet' (DICTIONARY_SIZE_LIMIT 0);
duckdb: COPY (FROM (VALUES (-5::BIGINT, '\xFF'::BLOB), (-20, 'first')) t(k, v)) TO '${dir}/notes/third.parquet' (DICTIONARY_SIZE_LIMIT 0);
source: SELECT k, v FROM notes ORDER BY k LIMIT 2 == VALUES (-20, 'first'), (-10, 'a');
index+source: SELECT k, MAX(v) FROM notes GROUP BY k ORDER BY k LIMIT 2 == VALUES (-20, 'first'), (-10, 'a');
error 22021: SELECT k, v FROM notes ORDER BY k LIMIT 5;

-- The same for an aggregate that only the last rows decide, and for a number that does not fit its column.
duckdb: COPY (SELECT x AS k, x AS amount FROM range(100) r(x)) TO '${dir}/stock-1.parquet';
duckdb: COPY (FROM (VALUES (50::BIGINT, 1::BIGINT << 40), (200, 7)) t(k, amount)) TO '${dir}/stock-2.parquet';
halite: CREATE EXTERNAL TABLE stock (k BIGINT, amount INTEGER) STORED AS PARQUET LOCATION '${dir}/stock-*.parquet';
source: SELECT SUM_LC(amount, k) FROM stock == VALUES (7);
error 22003: SELECT SUM_LC(amount, k) FROM stock WHERE k <= 50;
