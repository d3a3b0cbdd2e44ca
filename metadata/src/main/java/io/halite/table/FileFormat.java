package io.halite.table;

/** The formats that STORED AS can name. */
public enum FileFormat {
  PARQUET,
  CSV,
  JSON,
  ORC,
  ICEBERG,
  HIVE,
  JDBC,
  KAFKA;

  /** Whether another system says which columns and files such a table has. */
  public boolean isManaged() {
    return this == ICEBERG || this == HIVE;
  }

  /** Whether the database itself keeps such a table's rows, as {@code KeptRows}. */
  public boolean isKept() {
    return this == JDBC || this == KAFKA;
  }

  /** Whether the source forgets its rows, so that the kept ones may be the only copy. */
  public boolean isStream() {
    return this == KAFKA;
  }

  /** Whether a table's files have no statistics. */
  public boolean isText() {
    return this == CSV || this == JSON;
  }

  /** Whether a table's files are Parquet. */
  public boolean hasParquetFiles() {
    return this == PARQUET || isKept();
  }
}
