package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;

/** Sizes past which a statement is refused, before it can exhaust the stack or the heap. */
public final class Limits {
  public static final int CHARACTERS = 16_000_000;

  /** Parentheses, calls and subqueries inside one another. */
  public static final int NESTING = 128;

  /** Levels of the tree, which a chain such as a + b + c also adds to. AND and OR hardly do. */
  public static final int DEPTH = 512;

  public static final int NODES = 2_000_000;

  /** SELECTs, counting a view or WITH item each time that it is used. */
  public static final int SELECTS = 10_000;

  /** In one GROUP BY, as in PostgreSQL. */
  public static final int GROUPING_SETS = 4096;

  private Limits() {}

  public static HaliteException exceeded(String what, int limit) {
    return ErrorCode.LIMIT_EXCEEDED.error("the statement has more than " + limit + " " + what);
  }

  /** For a thread whose stack is too small even for a statement within the limits. */
  public static HaliteException tooDeep() {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "the statement is nested too deeply for this thread's stack");
  }
}
