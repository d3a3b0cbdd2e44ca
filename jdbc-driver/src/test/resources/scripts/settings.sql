error 42704: SET indexs = off;
message: did you mean "indexes";
error 22023: SET indexes = maybe;
error 22023: SET threads = 0;
error 22023: SET memory_limit = 'plenty';
error 22023: SET time_zone = 'Mars/Olympus';
error 3F000: SET schema = nowhere;
halite: SET memory_limit = '1.5 GiB';
halite: SET threads = 1;

-- A cached plan belongs to the zone and the schema that it was made in.
data: events SELECT TIMESTAMPTZ '2025-01-01 23:00:00+00' AS moment;
source: SELECT CAST(moment AS DATE) FROM events;
halite: SET time_zone = 'Asia/Tokyo';
duckdb: SET TimeZone = 'Asia/Tokyo';
source: SELECT CAST(moment AS DATE) FROM events;

halite: CREATE VIEW v AS SELECT 'in main' AS place;
halite: CREATE VIEW w AS SELECT place FROM v;
rows: SELECT place FROM v == in main;
halite: CREATE SCHEMA other;
halite: SET schema = other;
halite: CREATE VIEW v AS SELECT 'in other' AS place;
rows: SELECT place FROM v == in other;
rows: SELECT place FROM main.w == in main;
halite: SET schema = DEFAULT;
rows: SELECT place FROM other.v == in other;
halite: CREATE SCHEMA "default";
halite: CREATE VIEW "default".v AS SELECT 'in default' AS place;
halite: SET schema = 'default';
rows: SELECT place FROM v == in default;
halite: SET schema = DEFAULT;
rows: SELECT place FROM v == in main;

-- Spark's properties may have any word in their names, and the engine needs its module.
error 22023: SET engine = 'flink';
error 22023: SET spark.halite.task_rows = 0;
error 42704: SET spark.halite.stagin = 'x';
halite: SET spark.default.parallelism = 4;
halite: CREATE MODEL counted AS SELECT COUNT(*) FROM main.events GROUP BY moment;
halite: SET engine = 'spark';
error 0A000: BUILD MODEL counted;
