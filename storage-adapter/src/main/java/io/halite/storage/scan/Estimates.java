package io.halite.storage.scan;

import io.halite.engine.expr.ValueSet;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.List;

/** Combines the statistics of a table's parts: row groups into a file's, files into a table's. */
public final class Estimates {
  private Estimates() {}

  public static TableStatistics combine(List<TableStatistics> parts, int columnCount) {
    long rows = parts.stream().mapToLong(TableStatistics::rows).sum();
    List<ColumnStatistics> columns = new ArrayList<>();
    for (int column = 0; column < columnCount; column++) {
      columns.add(combineColumn(parts, column));
    }
    return new TableStatistics(rows, List.copyOf(columns));
  }

  private static ColumnStatistics combineColumn(List<TableStatistics> parts, int column) {
    Bounds bounds = Bounds.EMPTY;
    long largest = 0;
    long sum = 0;
    long shared = 0;
    long largestPart = 0;
    boolean disjoint = true;
    for (TableStatistics part : parts) {
      ColumnStatistics next = part.columns().get(column);
      // In a sorted column, one part often ends with the value that starts the next.
      boolean touches = bounds.max() != null && bounds.max().equals(next.bounds().min());
      shared += touches ? 1 : 0;
      disjoint &= touches || !ValueSet.within(bounds).withNull(false).overlaps(next.bounds());
      bounds = bounds.union(next.bounds());
      largest = Math.max(largest, next.distinct());
      sum += next.distinct();
      largestPart = Math.max(largestPart, part.rows());
    }
    // Values that repeat within one part most likely repeat in the others as well.
    long distinct =
        disjoint || largest > largestPart / 2 ? Math.max(largest, sum - shared) : largest;
    if (bounds.min() instanceof Long min && bounds.max() instanceof Long max && max - min >= 0) {
      distinct = Math.min(distinct - 1, max - min) + 1;
    }
    return new ColumnStatistics(bounds, distinct);
  }
}
