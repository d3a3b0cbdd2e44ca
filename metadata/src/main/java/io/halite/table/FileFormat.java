package io.halite.table;

/** The formats that STORED AS can name. */
public enum FileFormat {
  PARQUET,
  CSV,
  JSON,
  ORC,
  ICEBERG,
  HIVE;

  /** Whether another system says which columns and files such a table has. */
  public boolean isManaged() {
    return this == ICEBERG || this == HIVE;
  }
}
