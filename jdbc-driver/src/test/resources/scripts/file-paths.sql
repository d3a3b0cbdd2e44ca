-- The columns that rows get from their files' paths, and folders that are not plain files.
write: ${dir}/t/day=2024-01-01/city=a%2Fb/jan.csv
  id,n
  1,10
  2,20;
write: ${dir}/t/day=2024-02-01/city=__HIVE_DEFAULT_PARTITION__/feb.csv
  n,id,extra
  1.5,3,x;
halite: CREATE EXTERNAL TABLE t STORED AS CSV LOCATION '${dir}/t';
rows: SELECT * FROM t ORDER BY id == 1, 10.0, null, 2024-01-01, a/b | 2, 20.0, null, 2024-01-01, a/b | 3, 1.5, x, 2024-02-01, null;
true: SELECT filename = '${dir}/t/day=2024-01-01/city=a%2Fb/jan.csv' FROM t WHERE id = 1;

-- No star gives the hidden column, even where the query names it.
rows: SELECT * FROM t WHERE filename LIKE '%feb.csv' == 3, 1.5, x, 2024-02-01, null;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 1;
rows: SELECT x.*, RIGHT(x.FileName, 7) FROM t x WHERE id = 3 ORDER BY 6 == 3, 1.5, x, 2024-02-01, null, feb.csv;
rows: SELECT * EXCLUDE (day, city, extra) FROM t WHERE filename LIKE '%feb.csv' == 3, 1.5;
rows: SELECT * FROM (SELECT id, 'y' AS filename FROM t) WHERE id = 3 == 3, y;
rows: SELECT * FROM t a NATURAL JOIN (SELECT 3 AS id, 'y' AS filename) b == 3, 1.5, x, 2024-02-01, null, y;
error 42703: SELECT filename FROM (SELECT * FROM t);
rows: SELECT COUNT(*) FROM t WHERE filename = '${dir}/t/day=2024-01-01/city=a%2Fb/jan.csv' == 2;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 1;
rows: SELECT COUNT(*) FROM t WHERE MONTH(day) = 2 OR city = 'c' == 1;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 1;
rows: SELECT COUNT(*) FROM t WHERE id > 5 AND CAST(city AS INTEGER) = 1 == 0;

-- A table's own column of that name comes first.
data: uploads FROM (VALUES (1, 'cat.png')) t(id, filename);
rows: SELECT filename FROM uploads JOIN t USING (id) == cat.png;
rows: SELECT u.filename, RIGHT(t.filename, 7) FROM uploads u JOIN t USING (id) == cat.png, jan.csv;

-- A cube does not hold it, and a view may pass it on.
cube: AS SELECT SUM(id) FROM t GROUP BY CUBE(day);
rows: SELECT RIGHT(filename, 7), SUM(id) FROM t GROUP BY filename ORDER BY 1 == feb.csv, 3 | jan.csv, 3;
rows: SELECT SUM(id) FROM t WHERE filename LIKE '%jan.csv' == 3;
rows: SELECT day, SUM(id) AS filename FROM t GROUP BY day ORDER BY day == 2024-01-01, 3 | 2024-02-01, 3;
true: SELECT answered_by = 'index' FROM sys.last_query;
error 42703: CREATE MODEL by_file AS SELECT SUM(id) FROM t GROUP BY filename;
halite: CREATE VIEW traced AS SELECT *, filename FROM t;
rows: SELECT id FROM traced WHERE filename LIKE '%feb.csv' == 3;

-- A partition of a folder that becomes a Delta Lake table, and the data of an Iceberg one.
halite: CREATE EXTERNAL TABLE january STORED AS CSV LOCATION '${dir}/t/day=2024-01-01/*/*.csv';
rows: SELECT COUNT(*) FROM january == 2;
write: ${dir}/t/_delta_log/0.json
  {};
error 0A000: SELECT COUNT(*) FROM january;
message: is a Delta Lake table;
error 0A000: SELECT SUM(id) FROM t;
write: ${dir}/ice/data/a.csv
  id
  1;
write: ${dir}/ice/metadata/notes.txt
  x;
halite: CREATE EXTERNAL TABLE ice STORED AS CSV LOCATION '${dir}/ice/data';
write: ${dir}/ice/metadata/v1.metadata.json
  {};
error 0A000: SELECT * FROM ice;
message: is an Iceberg table;
write: ${dir}/hudi/2024/01/a.csv
  id
  1;
write: ${dir}/hudi/.hoodie/hoodie.properties
  x;
error 0A000: CREATE EXTERNAL TABLE hudi STORED AS CSV LOCATION '${dir}/hudi/2024/01/a.csv';
message: is a Hudi table;

-- A column that stayed text is not rounded by the integer beside it.
write: ${dir}/prices.json
  {"price": "1.5"};
halite: CREATE EXTERNAL TABLE prices STORED AS JSON LOCATION '${dir}/prices.json';
error 42804: SELECT price * 2 FROM prices;
error 42804: SELECT price FROM prices WHERE price > 1;
error 42804: SELECT price FROM prices WHERE price BETWEEN 1 AND 2;
error 42804: SELECT COALESCE(price, 0) FROM prices;
error 42804: SELECT CASE WHEN price = '' THEN 0 ELSE price END FROM prices;
rows: SELECT CAST(price AS DOUBLE) * 2, '3' + 1 FROM prices == 3.0, 4;

-- Keys that are SQL's words, or have points, are names like any other.
write: ${dir}/odd.json
  {"a.b": 1, "s": {"select": 2}};
halite: CREATE EXTERNAL TABLE odd ("a.b" BIGINT, s ROW(select BIGINT)) STORED AS JSON LOCATION '${dir}/odd.json';
reopen;
rows: SELECT "a.b", s."select" FROM odd == 1, 2;
