-- The system tables, EXPLAIN and VERIFY.
true: SELECT COUNT(*) = 0 FROM sys.last_query;
data: sales SELECT 'r' || x % 3 AS region, x % 10 AS size, x / 7 AS amount FROM range(300) r(x);
halite: CREATE MODEL m AS SELECT SUM(amount) FROM sales GROUP BY ROLLUP(region, size);
rows: SELECT dimensions, row_count, hits FROM sys.layouts ORDER BY 1 == region, 0, 0 | region, size, 0, 0;
halite: BUILD MODEL m;
halite: SELECT region, SUM(amount) FROM sales GROUP BY region;
rows: SELECT dimensions, row_count, hits FROM sys.layouts ORDER BY 1 == region, 3, 1 | region, size, 30, 0;
rows: SELECT answered_by, row_count, rows_scanned, sql_state FROM sys.last_query == index, 3, 3, null;
true: SELECT COUNT(*) = 1 FROM sys.query_history;
rows: SELECT segment, state, row_count FROM sys.segments == all, fresh, 33;
true: SELECT s.bytes = SUM(l.bytes) FROM sys.segments s JOIN sys.layouts l ON s.model = l.model GROUP BY s.bytes;
none: SELECT 1 + 1;

index: SELECT size, SUM(amount) FROM sales GROUP BY size;
layout: region, size;
explain: layout;
halite: EXPLAIN ANALYZE SELECT size, SUM(amount) FROM sales GROUP BY size;

rows: VERIFY SELECT size, SUM(amount) FROM sales GROUP BY size == query, same, index, both give 10 rows;
rows: VERIFY SELECT size, COUNT(*) FROM sales GROUP BY size ORDER BY 2 LIMIT 1 == query, same, index, both give 1 row;
rows: VERIFY SELECT MAX(amount) FROM sales == query, same, source, both give 1 row;
error 42703: VERIFY SELECT nothing FROM sales;
