package io.halite.planner.route;

import io.halite.engine.expr.ValueSet;
import io.halite.segment.DataFile;
import io.halite.storage.LayoutFilter;
import io.halite.storage.layout.LayoutShape;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import io.halite.type.Bounds;
import io.halite.type.Values;
import java.util.List;
import java.util.Map;

/**
 * About how many rows a query decodes in a layout of a table index, from its manifest alone.
 *
 * @param constraints by the position of a column
 */
record TableCost(LayoutShape shape, Map<Integer, ValueSet> constraints) {
  private static final double PAGE_ROWS = Lookups.PAGE_ROWS;
  private static final double GROUP_ROWS = Lookups.ROW_GROUP_ROWS;

  /** Opening a file, and asking a Bloom filter, each take as long as decoding this many rows. */
  private static final double FILE_ROWS = 1_000;

  private static final double PROBE_ROWS = 1_000;

  /** Of a range of text, whose width says nothing. */
  private static final double RANGE_SHARE = 0.4;

  /** When an order helps, but a filter may leave too few rows to stop early. */
  private static final double ORDERED_SHARE = 0.9;

  double rows(List<DataFile> files) {

    double opening = 0;
    double sorted = 0;
    double all = 0;
    for (DataFile file : new LayoutFilter(shape, constraints).select(files)) {
      double rows = (double) file.rows();
      opening += FILE_ROWS;
      sorted += Math.max(Math.min(rows, PAGE_ROWS), rows * sortedShare(file));
      all += rows;
    }
    double least = sorted;
    for (int column : shape.bloomColumns()) {
      ValueSet values = constraints.get(column);
      if (values != null && values.isPoints() && !values.hasNull()) {
        double probes = all / GROUP_ROWS * PROBE_ROWS;
        // Within a range of the sort key, the filters spare all but the groups that have a value.
        least =
            Math.min(
                least, values.rangeCount() * (GROUP_ROWS + probes * sorted / Math.max(1, all)));
      }
    }
    return opening + least;
  }

  /** The same, when only the first so many rows are wanted in the order of a column. */
  double firstRows(List<DataFile> files, int column, long wanted) {
    double all = rows(files);
    if (!isOrderedBy(column)) {
      return all;
    }
    double rows = PAGE_ROWS + 2.0 * (double) wanted;
    for (Map.Entry<Integer, ValueSet> constraint : constraints.entrySet()) {
      int position = shape.sortColumns().indexOf(constraint.getKey());
      if (position < 0 || position > shape.sortColumns().indexOf(column)) {
        rows = constraint.getValue().isPoints() ? all : rows / (RANGE_SHARE * RANGE_SHARE);
      }
    }
    return Math.min(all * ORDERED_SHARE, rows);
  }

  /** Whether each sort column before this one has one value in a file, or in the wanted rows. */
  private boolean isOrderedBy(int column) {
    int position = shape.sortColumns().indexOf(column);
    for (int i = shape.partitionColumns(); i < position; i++) {
      ValueSet values = constraints.get(shape.sortColumns().get(i));
      if (values == null || !values.isPoints()) {
        return false;
      }
    }
    return position >= 0;
  }

  /** A sort column narrows the search only if those before it are down to single values. */
  private double sortedShare(DataFile file) {
    double share = 1;
    for (int column : shape.sortColumns()) {
      Bounds bounds = file.bounds().get(column);
      if (bounds.min() != null
          && Values.compare(bounds.min(), bounds.max()) == 0
          && !bounds.mayHaveNull()) {
        continue;
      }
      ValueSet values = constraints.get(column);
      if (values == null) {
        break;
      }
      share *= share(values, bounds, file.rows());
      if (!values.isPoints()) {
        break;
      }
    }
    return share;
  }

  /** Takes the values to be spread evenly between their bounds. */
  private static double share(ValueSet values, Bounds bounds, long rows) {
    ValueSet inside = values.intersect(ValueSet.within(bounds));
    double share = inside.hasNull() ? RANGE_SHARE : 0;
    for (int i = 0; i < inside.rangeCount(); i++) {
      ValueSet.Range range = inside.rangeAt(i);
      double part = range.isPoint() ? 0 : RANGE_SHARE;
      if (bounds.min() instanceof Number min
          && bounds.max() instanceof Number max
          && range.low() instanceof Number low
          && range.high() instanceof Number high) {
        double step = min instanceof Double ? 0 : 1;
        double exact =
            (high.doubleValue() - low.doubleValue() + step)
                / (max.doubleValue() - min.doubleValue() + step);
        part = Double.isFinite(exact) ? exact : part;
      }
      share += Math.max(part, PAGE_ROWS / (double) rows);
    }
    return Math.min(1, share);
  }
}
