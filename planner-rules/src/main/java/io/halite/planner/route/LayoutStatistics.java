package io.halite.planner.route;

import io.halite.segment.DataFile;
import io.halite.storage.layout.LayoutShape;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.List;

/** What a table index's manifests say of its rows, so that joins to it are ordered well. */
final class LayoutStatistics {
  /** For a column whose bounds say nothing of it, and that nobody looks rows up by. */
  private static final long USUAL_VALUES = 200;

  private LayoutStatistics() {}

  static TableStatistics of(LayoutShape shape, List<DataFile> files) {
    long rows = DataFile.totalRows(files);
    List<ColumnStatistics> columns = new ArrayList<>();
    for (int column = 0; column < shape.dimensions(); column++) {
      Bounds bounds = Bounds.EMPTY;
      for (DataFile file : files) {
        bounds = bounds.union(file.bounds().get(column));
      }
      boolean isKey =
          shape.sortColumns().indexOf(column) >= shape.partitionColumns()
              || shape.shardColumns().contains(column)
              || shape.bloomColumns().contains(column);
      double values = (double) (isKey ? rows : USUAL_VALUES);
      if (bounds.min() instanceof Long min && bounds.max() instanceof Long max) {
        values = max.doubleValue() - min.doubleValue() + 1;
      }
      columns.add(new ColumnStatistics(bounds, Math.max(1, Math.min(rows, (long) values))));
    }
    return new TableStatistics(rows, columns);
  }
}
