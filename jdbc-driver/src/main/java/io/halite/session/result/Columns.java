package io.halite.session.result;

import io.halite.type.Column;
import io.halite.type.DataType;

/** Shorthand for the columns of system tables and of commands' results. */
public final class Columns {
  private Columns() {}

  public static Column text(String name) {
    return new Column(name, DataType.VARCHAR);
  }

  public static Column count(String name) {
    return new Column(name, DataType.BIGINT);
  }

  public static Column elapsed() {
    return new Column("elapsed_ms", DataType.DOUBLE);
  }

  /** For {@link #elapsed}, to the microsecond. */
  public static double milliseconds(long nanos) {
    return Math.round(nanos / 1e3) / 1e3;
  }
}
