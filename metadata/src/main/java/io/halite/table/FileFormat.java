package io.halite.table;

/** The formats that STORED AS can name. */
public enum FileFormat {
  PARQUET,
  CSV,
  JSON,
  ORC
}
