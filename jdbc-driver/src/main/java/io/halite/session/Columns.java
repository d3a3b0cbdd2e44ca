package io.halite.session;

import io.halite.type.Column;
import io.halite.type.DataType;

/** Shorthand for the columns of system tables and of commands' results. */
final class Columns {
  private Columns() {}

  static Column text(String name) {
    return new Column(name, DataType.VARCHAR);
  }

  static Column count(String name) {
    return new Column(name, DataType.BIGINT);
  }

  static Column elapsed() {
    return new Column("elapsed_ms", DataType.DOUBLE);
  }

  /** For {@link #elapsed}, to the microsecond. */
  static double milliseconds(long nanos) {
    return Math.round(nanos / 1e3) / 1e3;
  }
}
