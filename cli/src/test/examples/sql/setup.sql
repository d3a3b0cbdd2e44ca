CREATE EXTERNAL TABLE fact STORED AS CSV LOCATION 'fact.csv';
CREATE EXTERNAL TABLE shop STORED AS CSV LOCATION 'sample-models/shop/shops.csv';
CREATE VIEW sales AS SELECT 'north' AS region, 12 AS qty;
