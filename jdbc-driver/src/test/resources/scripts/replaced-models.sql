-- What a model built under an earlier definition is not opened by the grants on its new one.
data: sales FROM (VALUES (DATE '2025-01-05', 1, 'north', 'private')) t(day, shop, region, note);
halite: CREATE USER u;
halite: GRANT QUERY (day, region) ON sales TO u;
halite: CREATE MODEL FROM JSON '{"name": "m", "fact": "sales", "partition": {"column": "day", "then_by": ["note"]}}';
halite: BUILD MODEL m;
halite: CREATE OR REPLACE MODEL FROM JSON '{"name": "m", "fact": "sales", "partition": {"column": "day", "then_by": ["region"]}}';
rows: SELECT then_by FROM sys.segments == private;
as: u;
rows: SELECT COUNT(*) FROM sys.segments == 0;
rows: SELECT model, segments, bytes FROM sys.models == m, null, null;
halite: BUILD MODEL m;
rows: SELECT then_by FROM sys.segments == north;
