package io.halite.engine.sort;

import java.io.Serializable;

/** One column of an ordering. */
public record SortKey(int column, boolean descending, boolean nullsFirst) implements Serializable {
  public static SortKey ascending(int column) {
    return new SortKey(column, false, false);
  }

  /** The same order of another column. */
  public SortKey at(int otherColumn) {
    return new SortKey(otherColumn, descending, nullsFirst);
  }
}
