-- A lookup loses all its files and gets them back, as it does while a job overwrites its folder.
data: visits FROM (VALUES (DATE '2025-01-05', 1), (DATE '2025-02-05', 2), (DATE '2025-03-05', 3)) t(seen, place_id);
duckdb: CREATE TABLE p AS FROM (VALUES (1, 'a', 'x'), (2, 'a', 'y'), (3, 'a', 'z')) t(id, kind, note);
duckdb: COPY p TO '${dir}/places' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'part');
table: places parquet ${dir}/places;
cube: PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM visits JOIN places ON place_id = id GROUP BY kind, place_id;
remove: ${dir}/places/part0.parquet;

-- Each month is frozen as it was built, although the first statement has recorded the lookup as empty.
halite: FREEZE SEGMENTS OF m TO '2025-02-01';
halite: FREEZE SEGMENTS OF m TO '2025-03-01';
reopen;
halite: FREEZE SEGMENTS OF m TO '2025-04-01';
rows: SELECT kind, COUNT(*) FROM visits JOIN places ON place_id = id GROUP BY kind == a, 3;

-- The lookup is joined again to the months whose keys have their rows back.
remove: ${dir}/visits.parquet;
duckdb: COPY (SELECT * REPLACE (IF(id = 3, 'b', kind) AS kind) FROM p) TO '${dir}/places/part1.parquet';
halite: BUILD MODEL m;
rows: SELECT note, COUNT(*) FROM visits JOIN places ON place_id = id WHERE seen < DATE '2025-03-01' GROUP BY note ORDER BY note == x, 1 | y, 1;
error 58P01: SELECT note, COUNT(*) FROM visits JOIN places ON place_id = id GROUP BY note;
duckdb: COPY p TO '${dir}/places/part1.parquet';
halite: BUILD MODEL m;
rows: SELECT note, COUNT(*) FROM visits JOIN places ON place_id = id GROUP BY note ORDER BY note == x, 1 | y, 1 | z, 1;

-- A segment that never had a row of an empty lookup has lost none, and is brought up to date.
data: stays SELECT DATE '2025-01-05' AS seen, 1 AS place_id;
data: rates SELECT 1 AS id, 'low' AS band;
remove: ${dir}/places/part1.parquet;
halite: CREATE MODEL s PARTITION BY seen EVERY MONTH AS
  SELECT COUNT(*) FROM stays LEFT JOIN places p ON place_id = p.id JOIN rates r ON place_id = r.id GROUP BY kind, band;
halite: BUILD MODEL s;
duckdb: COPY (SELECT 1 AS id, 'high' AS band) TO '${dir}/rates.parquet';
halite: BUILD MODEL s FROM '2025-06-01';
halite: FREEZE SEGMENTS OF s TO '2025-02-01';
rows: SELECT band, COUNT(*) FROM stays JOIN rates ON place_id = id GROUP BY band == high, 1;
