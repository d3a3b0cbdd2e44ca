CREATE EXTERNAL TABLE sales STORED AS CSV LOCATION 'sales.csv';
CREATE EXTERNAL TABLE territories STORED AS CSV LOCATION 'territories.csv';
CREATE MODEL revenue AS SELECT SUM(amount) FROM sales GROUP BY tenant, region;
BUILD MODEL revenue;
