package io.halite.storage.bloomindex;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ValueSet;
import io.halite.segment.BloomIndex;
import io.halite.storage.scan.ColumnNames;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The Bloom indexes that a scan of one table may use, by the number of their column. */
public final class IndexedColumns {
  /**
   * With this many false positives to expect, fewer than one filter in seven rules anything out.
   */
  private static final double HOPELESS = 2;

  private static final int MAX_POINTS = 100_000;

  final BloomIndexes store;
  private final List<BloomIndex> all;
  private final Map<Integer, BloomIndex> byColumn;

  private IndexedColumns(
      BloomIndexes store, List<BloomIndex> all, Map<Integer, BloomIndex> byColumn) {
    this.all = all;
    this.store = store;
    this.byColumn = byColumn;
  }

  /** Null if none is on the table. */
  public static @Nullable IndexedColumns of(
      BloomIndexes store, ExternalTable table, Iterable<BloomIndex> indexes) {
    List<BloomIndex> all = new ArrayList<>();
    Map<Integer, BloomIndex> byColumn = new HashMap<>();
    for (BloomIndex index : indexes) {
      if (index.table().equals(table.name())) {
        all.add(index);
        int column = table.columns().indexOf(columnOf(index));
        if (column >= 0) {
          byColumn.put(column, index);
        }
      }
    }
    return all.isEmpty() ? null : new IndexedColumns(store, all, byColumn);
  }

  /** The same indexes, for a scan that takes other columns or leaves from the table. */
  public @Nullable IndexedColumns over(ExternalTable narrowed) {
    return of(store, narrowed, all);
  }

  /** What a scan calls the index's column, which may be a leaf of a struct. */
  public static Column columnOf(BloomIndex index) {
    return new Column(ColumnNames.path(index.column()), index.type());
  }

  /** The most values that it pays to ask a column's index about; zero if there is no index. */
  public int maxPoints(int column) {
    BloomIndex index = byColumn.get(column);
    return index == null ? 0 : (int) Math.min(MAX_POINTS, HOPELESS / index.fpp());
  }

  /**
   * Null if no index can rule anything out.
   *
   * @param conjuncts those of the scan that say more than its constraints do
   */
  public @Nullable IndexLookup lookup(Map<Integer, ValueSet> constraints, List<Expr> conjuncts) {
    return IndexLookup.of(this, constraints, conjuncts);
  }

  @Nullable BloomIndex on(int column) {
    return byColumn.get(column);
  }
}
