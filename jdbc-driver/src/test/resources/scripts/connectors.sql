-- The driver has no connector of its own, and says which one a statement needs.
error 0A000: CREATE EXTERNAL TABLE t STORED AS ORC LOCATION '${dir}';
message: add io.halite:halite-connector-orc to the class path;
error 0A000: CREATE EXTERNAL TABLE t STORED AS ICEBERG LOCATION '${dir}';
message: halite-connector-iceberg;
error 0A000: CREATE EXTERNAL TABLE t STORED AS CSV LOCATION 'hdfs://127.0.0.1:1/t';
message: halite-connector-hadoop;
error 0A000: CREATE EXTERNAL TABLE t STORED AS CSV LOCATION 's3a://bucket/t';
message: halite-connector-s3;
error 0A000: CREATE SCHEMA h FROM HIVE 'thrift://127.0.0.1:1';
message: halite-connector-hive;
error 22023: CREATE EXTERNAL TABLE t STORED AS CSV LOCATION 's3a://key:secret@bucket/t';
message: must not hold a password;
