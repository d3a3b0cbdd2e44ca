package io.halite.storage.scan;

import io.halite.type.Bounds;
import java.util.List;

/**
 * What is known of a table without scanning it. The counts are estimates; the bounds hold.
 *
 * @param columns in the order of the table's
 */
public record TableStatistics(long rows, List<ColumnStatistics> columns) {
  /** One column's bounds, and about how many distinct values it has. */
  public record ColumnStatistics(Bounds bounds, long distinct) {}
}
