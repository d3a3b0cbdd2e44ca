-- A job overwrites a table, which has no rows meanwhile. Nothing is frozen from that moment.
duckdb: CREATE TABLE v AS FROM (VALUES (DATE '2025-01-05', 1), (DATE '2025-02-05', 2), (DATE '2025-03-05', 3)) t(seen, place_id);
duckdb: CREATE TABLE p AS FROM (VALUES (1, 'a'), (2, 'a'), (3, 'a')) t(id, kind);
duckdb: COPY p TO '${dir}/places' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'part');
table: places parquet ${dir}/places;

-- A second FREEZE takes in months that were never built.
data: unbuilt FROM v;
halite: CREATE MODEL u PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM unbuilt LEFT JOIN places ON place_id = id GROUP BY kind;
halite: BUILD MODEL u TO '2025-02-01';
remove: ${dir}/places/part0.parquet;
halite: FREEZE SEGMENTS OF u TO '2025-02-01';
halite: FREEZE SEGMENTS OF u TO '2025-04-01';
duckdb: COPY p TO '${dir}/places/part0.parquet';
any: SELECT kind, COUNT(*) FROM unbuilt LEFT JOIN places ON place_id = id GROUP BY kind;

-- A build comes between two freezes.
data: between_freezes FROM v;
halite: CREATE MODEL b PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM between_freezes LEFT JOIN places ON place_id = id GROUP BY kind;
halite: BUILD MODEL b;
halite: FREEZE SEGMENTS OF b TO '2025-02-01';
remove: ${dir}/places/part0.parquet;
error 2BP01: BUILD MODEL b;
message: has no rows;
message: FORCE;
halite: FREEZE SEGMENTS OF b TO '2025-03-01';
duckdb: COPY p TO '${dir}/places/part0.parquet';
any: SELECT kind, COUNT(*) FROM between_freezes LEFT JOIN places ON place_id = id GROUP BY kind;

-- FORCE says that the lookup of a left join is meant to be empty, and later builds go ahead.
remove: ${dir}/places/part0.parquet;
halite: BUILD MODEL b FROM '2025-03-01' FORCE;
halite: BUILD MODEL b;
rows: SELECT kind, COUNT(*) FROM between_freezes LEFT JOIN places ON place_id = id GROUP BY kind ORDER BY kind NULLS LAST == a, 2 | null, 1;
duckdb: COPY p TO '${dir}/places/part0.parquet';

-- A model with nothing frozen follows its source, but an inner join to nothing is never frozen.
data: first_freeze FROM v;
halite: CREATE MODEL f PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM first_freeze JOIN places ON place_id = id GROUP BY kind;
halite: BUILD MODEL f;
remove: ${dir}/places/part0.parquet;
halite: BUILD MODEL f;
error 2BP01: FREEZE SEGMENTS OF f TO '2025-04-01';
duckdb: COPY p TO '${dir}/places/part0.parquet';
any: SELECT kind, COUNT(*) FROM first_freeze JOIN places ON place_id = id GROUP BY kind;

-- A policy freezes what a build has just made.
data: aged FROM v;
write: ${dir}/a.json
  {"name": "a", "fact": "aged", "joins": [{"table": "places", "on": "place_id = id"}],
   "partition": {"column": "seen", "segment": "month"}, "indexes": [{"dimensions": ["kind"]}],
   "policies": {"freeze_after": "1 day"}};
halite: CREATE MODEL FROM '${dir}/a.json';
remove: ${dir}/places/part0.parquet;
error 2BP01: BUILD MODEL a;
error 2BP01: BUILD MODEL a FORCE;
duckdb: COPY p TO '${dir}/places/part0.parquet';
halite: BUILD MODEL a;
index: SELECT kind, COUNT(*) FROM aged JOIN places ON place_id = id GROUP BY kind;

-- The lookup's file is there, with only its header.
data: headed FROM v;
duckdb: COPY p TO '${dir}/kinds.csv';
table: kinds csv ${dir}/kinds.csv;
halite: CREATE MODEL h PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM headed LEFT JOIN kinds ON place_id = id GROUP BY kind;
halite: BUILD MODEL h;
duckdb: COPY (FROM p LIMIT 0) TO '${dir}/kinds.csv';
halite: FREEZE SEGMENTS OF h TO '2025-04-01';
duckdb: COPY p TO '${dir}/kinds.csv';
index: SELECT kind, COUNT(*) FROM headed LEFT JOIN kinds ON place_id = id GROUP BY kind;

-- Declaring it again from other columns, even one more, would lose the frozen rows.
duckdb: COPY (SELECT *, 1 AS unused FROM p) TO '${dir}/kinds.csv';
error 2BP01: CREATE OR REPLACE EXTERNAL TABLE kinds STORED AS CSV LOCATION '${dir}/kinds.csv';

-- A fact file has been opened for writing, and has no byte yet.
duckdb: COPY v TO '${dir}/cut.csv';
table: cut csv ${dir}/cut.csv;
halite: CREATE MODEL c PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM cut;
halite: BUILD MODEL c;
duckdb: COPY (FROM v LIMIT 0) TO '${dir}/cut.csv' (HEADER false);
halite: FREEZE SEGMENTS OF c TO '2025-03-01';
error 2BP01: BUILD MODEL c;
duckdb: COPY v TO '${dir}/cut.csv';
halite: BUILD MODEL c;
rows: SELECT COUNT(*) FROM cut == 3;

-- An empty fact folder does not show that any period has no rows.
duckdb: COPY v TO '${dir}/emptied' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'part');
table: emptied parquet ${dir}/emptied;
halite: CREATE MODEL e PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM emptied;
remove: ${dir}/emptied/part0.parquet;
halite: FREEZE SEGMENTS OF e TO '2025-03-01';
duckdb: COPY v TO '${dir}/emptied/part0.parquet';
halite: BUILD MODEL e;
index: SELECT COUNT(*) FROM emptied;

-- Nor does a half-written one, for a period that a vanished file is known to have had rows in.
duckdb: COPY (FROM v WHERE place_id = 1) TO '${dir}/half' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'part');
duckdb: COPY (FROM v WHERE place_id > 1) TO '${dir}/half/rest.parquet';
table: half parquet ${dir}/half;
halite: CREATE MODEL w PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM half;
halite: BUILD MODEL w TO '2025-02-01';
remove: ${dir}/half/rest.parquet;
halite: FREEZE SEGMENTS OF w TO '2025-04-01';
duckdb: COPY (FROM v WHERE place_id > 1) TO '${dir}/half/again.parquet';
any: SELECT COUNT(*) FROM half;
