-- A change to a lookup makes stale only the runs that looked up a changed key.
data: sales FROM (VALUES
  (DATE '2025-01-05', 1, 'N', 5), (DATE '2025-01-06', 2, 'N', 15),
  (DATE '2025-02-05', 3, 'S', 5), (DATE '2025-02-06', 9, 'S', 50), (DATE '2025-02-07', NULL, NULL, 1)) t(sold, cust, region, qty);
duckdb: CREATE TABLE c AS FROM (VALUES (1, 'gold', 'fr', 'a'), (2, 'std', 'fr', 'b'), (3, 'std', 'de', 'c')) t(id, tier, nation, note);
duckdb: CREATE TABLE n AS FROM (VALUES ('fr', 'west'), ('de', 'east')) t(code, area);
duckdb: CREATE TABLE r AS FROM (VALUES ('N', 1, 0, 9, 'few'), ('S', 3, 0, 9, 'few'), ('S', 9, 0, 9, 'few')) t(place, who, low, high, band);
data: customer FROM c;
data: nation FROM n;
data: rate FROM r;
both: CREATE VIEW flat AS SELECT qty, tier, area, band FROM sales s LEFT JOIN customer c ON s.cust = c.id
  LEFT JOIN nation n ON c.nation = n.code
  LEFT JOIN rate r ON s.region = r.place AND s.cust = r.who AND s.qty BETWEEN r.low AND r.high;
cube: PARTITION BY sold EVERY MONTH AS SELECT SUM(qty) FROM sales s LEFT JOIN customer c ON s.cust = c.id
  LEFT JOIN nation n ON c.nation = n.code
  LEFT JOIN rate r ON s.region = r.place AND s.cust = r.who AND s.qty BETWEEN r.low AND r.high
  GROUP BY tier, area, band, cust;

-- New keys, a NULL key, another order of rows and an unused column cost nothing.
duckdb: INSERT INTO c VALUES (4, 'new', 'it', 'd'), (NULL, 'none', 'it', 'e');
duckdb: UPDATE c SET note = upper(note);
duckdb: COPY (FROM c ORDER BY id DESC) TO '${dir}/customer.parquet';
duckdb: INSERT INTO n VALUES ('it', 'south');
duckdb: COPY n TO '${dir}/nation.parquet';
duckdb: INSERT INTO r VALUES ('N', 3, 0, 99, 'other');
duckdb: COPY r TO '${dir}/rate.parquet';
index: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
index: SELECT note, SUM(qty) FROM sales s LEFT JOIN customer c ON s.cust = c.id GROUP BY note;
halite: BUILD MODEL m;
rows: SELECT state, runs FROM sys.segments ORDER BY segment == fresh, 1 | fresh, 1;

-- A key that matched nothing gains a row.
duckdb: INSERT INTO c VALUES (9, 'new', 'de', 'f');
duckdb: COPY c TO '${dir}/customer.parquet';
rows: SELECT state FROM sys.segments ORDER BY segment == fresh | stale;
index+source: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;

-- A build of the other month records the new files, and this one stays stale.
halite: BUILD MODEL m TO '2025-02-01';
reopen;
rows: SELECT state FROM sys.segments ORDER BY segment == fresh | stale;
index+source: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
halite: BUILD MODEL m;

-- The far end of a snowflake.
duckdb: COPY (SELECT code, replace(area, 'west', 'coast') AS area FROM n) TO '${dir}/nation.parquet';
rows: SELECT state FROM sys.segments ORDER BY segment == stale | fresh;
index+source: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
halite: BUILD MODEL m;

-- A range widens to take in a row that had its key and missed it.
duckdb: UPDATE r SET high = 99 WHERE who = 9;
duckdb: COPY r TO '${dir}/rate.parquet';
rows: SELECT state FROM sys.segments ORDER BY segment == fresh | stale;
index+source: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
halite: BUILD MODEL m;

-- A row appears twice.
duckdb: COPY (FROM c UNION ALL FROM c WHERE id = 1) TO '${dir}/customer.parquet';
rows: SELECT state FROM sys.segments ORDER BY segment == stale | fresh;
index+source: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
any: SELECT note, SUM(qty) FROM sales s LEFT JOIN customer c ON s.cust = c.id GROUP BY note;

-- A merged run has the keys of all its parts.
halite: MERGE SEGMENTS OF m;
index: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
duckdb: COPY (FROM c WHERE id <> 4 UNION ALL FROM c WHERE id = 1) TO '${dir}/customer.parquet';
index: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;
duckdb: COPY (FROM c WHERE id <> 3 UNION ALL FROM c WHERE id = 1) TO '${dir}/customer.parquet';
source: SELECT tier, area, band, SUM(qty) FROM flat GROUP BY ALL;

-- NULL differs from every number, the one that stands for it in a key's code included.
data: facts SELECT 1 AS k;
data: labels SELECT 1 AS id, NULL::BIGINT AS label;
cube: AS SELECT COUNT(*) FROM facts JOIN labels ON k = id GROUP BY label;
duckdb: COPY (SELECT 1 AS id, -3335678366873096957 AS label) TO '${dir}/labels.parquet';
source: SELECT label, COUNT(*) FROM facts JOIN labels ON k = id GROUP BY label;

-- A merge needs no lookup, though the merged run then has no digest of it.
data: visits FROM (VALUES (DATE '2025-01-05', 1), (DATE '2025-02-05', 2)) t(seen, place_id);
duckdb: COPY (SELECT 1 AS id, 'a' AS kind) TO '${dir}/places' (FORMAT parquet, PER_THREAD_OUTPUT, FILENAME_PATTERN 'part');
halite: CREATE EXTERNAL TABLE places STORED AS PARQUET LOCATION '${dir}/places' OPTIONS (pinned 'true');
cube: PARTITION BY seen EVERY MONTH AS SELECT COUNT(*) FROM visits JOIN places ON place_id = id GROUP BY kind;
remove: ${dir}/places/part0.parquet;
halite: MERGE SEGMENTS OF m;
rows: SELECT state, runs FROM sys.segments == fresh, 1;
duckdb: COPY (SELECT 1 AS id, 'b' AS kind) TO '${dir}/places/part0.parquet';
halite: REFRESH TABLE places;
rows: SELECT kind, COUNT(*) FROM visits JOIN places ON place_id = id GROUP BY kind == b, 1;
