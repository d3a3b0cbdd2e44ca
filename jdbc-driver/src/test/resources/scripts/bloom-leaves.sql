-- A field of a struct. One file holds it in fewer bits, one lacks it, and some structs are NULL.
duckdb: COPY (SELECT i AS n, CASE WHEN i <> 3 THEN {'Address': {'zip': i * 4, 'city': 'c' || i}, 'tags': [{'k': i}]} END AS buyer FROM range(50) t(i)) TO '${dir}/d0.parquet';
duckdb: COPY (SELECT i AS n, {'Address': {'city': 'd' || i, 'zip': (i * 4 + 1)::SMALLINT}, 'tags': [{'k': i}]} AS buyer FROM range(50) t(i)) TO '${dir}/d1.parquet';
duckdb: COPY (SELECT i AS n, {'Address': {'zip': i * 4 + 2, 'city': 'e' || i}, 'tags': [{'k': i}]} AS buyer FROM range(50) t(i)) TO '${dir}/d2.parquet';
duckdb: COPY (SELECT 99::BIGINT AS n, {'Address': {'city': 'none'}, 'tags': [{'k': 1::BIGINT}]} AS buyer) TO '${dir}/d3.parquet';
table: docs parquet ${dir}/d*.parquet;
halite: CREATE INDEX by_zip ON docs USING BLOOM (buyer.address.ZIP);
rows: SELECT column_name, filters FROM sys.bloom_indexes == buyer.Address.zip, 4;

source: SELECT n, buyer.address.city FROM docs WHERE buyer.address.zip = 41;
rows: SELECT files_read, files_skipped FROM sys.last_query == 1, 3;
explain: using by_zip;
source: SELECT n, buyer.tags FROM docs WHERE buyer.address.zip IN (40, 43);
rows: SELECT files_read FROM sys.last_query == 1;
halite: SELECT * FROM docs WHERE buyer.address.zip = 42;
rows: SELECT files_read, row_count FROM sys.last_query == 1, 1;
source: SELECT n FROM docs WHERE buyer.address.zip IS NULL OR buyer.address.zip = 42;
rows: SELECT files_read, row_count FROM sys.last_query == 3, 3;
data: zips SELECT 45::BIGINT AS zip;
source: SELECT n FROM docs d JOIN zips z ON d.buyer.address.zip = z.zip;
rows: SELECT files_skipped FROM sys.last_query == 3;
source: SELECT n, t.k FROM docs, UNNEST(buyer.tags) u(t) WHERE buyer.address.zip = 41;
rows: SELECT files_read FROM sys.last_query == 1;

error 0A000: CREATE INDEX i ON docs USING BLOOM (buyer.address);
error 0A000: CREATE INDEX i ON docs USING BLOOM (buyer.tags.k);
error 42703: CREATE INDEX i ON docs USING BLOOM (buyer.address.cty);
message: did you mean "city";
