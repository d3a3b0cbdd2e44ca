package io.halite.engine.expr;

import io.halite.type.DataType;

/** What a function takes in one position. */
public enum Argument {
  BOOLEAN(DataType.BOOLEAN),
  TEXT(DataType.VARCHAR),
  /** Any value, written as text. */
  PRINTED(DataType.VARCHAR),
  BINARY(DataType.VARBINARY),
  /** A whole number, as a BIGINT. */
  INTEGER(DataType.BIGINT),
  /** Any number, which keeps its type. */
  NUMBER(DataType.DOUBLE),
  /** Any number, as a DOUBLE. */
  DOUBLE(DataType.DOUBLE),
  DATE(DataType.DATE),
  TIME(DataType.TIME),
  /** A date or either kind of timestamp, as a local TIMESTAMP. */
  TIMESTAMP(DataType.TIMESTAMP),
  /** A date or either kind of timestamp, which keeps its type. */
  MOMENT(DataType.TIMESTAMP),

  INTERVAL(DataType.INTERVAL),
  ARRAY(DataType.array(DataType.INTEGER)),
  MAP(DataType.map(DataType.VARCHAR, DataType.INTEGER)),
  ANY(DataType.VARCHAR);

  @SuppressWarnings("ImmutableEnumChecker") // A DataType copies its list.
  private final DataType usualType;

  Argument(DataType usualType) {
    this.usualType = usualType;
  }

  /** The type given to a NULL, to text and to a parameter in this position. */
  public DataType usualType() {
    return usualType;
  }
}
