package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Projection;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.sort.Boundary;
import io.halite.engine.sort.SortKey;
import io.halite.engine.sort.Sorter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Selection;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Spares a {@link Grouping} the groups that cannot be among the first few in an order of its keys.
 * A thread that has enough groups sets a boundary, past which every thread drops rows and groups.
 *
 * <p>A group up to the last boundary has all its rows. One past it may still come out with only
 * some, so the caller must sort the groups and take no more than the first.
 */
public final class FirstGroups {
  /** More groups than this are not worth sorting again and again. */
  public static final int MAX_LIMIT = 100_000;

  private final List<SortKey> order;
  private final int limit;
  private final Consumer<ValueSet> listener;
  private volatile @Nullable Boundary boundary;

  /**
   * @param order its columns are positions among the keys
   * @param listener hears which values of the order's first key are still wanted
   */
  public FirstGroups(List<SortKey> order, int limit, Consumer<ValueSet> listener) {
    this.order = order;
    this.limit = limit;
    this.listener = listener;
  }

  private synchronized void narrow(Boundary last) {
    Boundary known = boundary;
    if (known == null || last.precedes(known)) {
      boundary = last;
      listener.accept(last.upTo(0));
    }
  }

  /** One thread's part. */
  final class Trimmer {
    private final Groups groups;
    private final Execution execution;
    private final Projection keys;
    private final boolean hasGrowingState;
    private int mostGroups = 2 * limit;
    private @Nullable Boundary compiled;
    private @Nullable RowFilter filter;

    Trimmer(Groups groups, Execution execution) {
      this.groups = groups;
      this.execution = execution;
      keys = new Projection(groups.keys());
      hasGrowingState = groups.calls().stream().anyMatch(call -> call.function().hasGrowingState());
    }

    /** Those of the input's rows that are worth adding to a table. */
    Batch wanted(Batch rows) {
      return boundary == null ? rows : rows.select(within(keys.apply(rows)));
    }

    /** A table of just the groups that are still wanted, or null if this one will do. */
    @Nullable HashAggregation trim(HashAggregation table) {
      // A grid gains no values, and is slow to count.
      if (table.isGrid() || mostGroups > 2 * MAX_LIMIT || table.groupCount() <= mostGroups) {
        return null;
      }
      int count = table.groupCount();
      Batch known = new Batch(table.keys(0, count), count);
      narrow(Boundary.at(order, known, Sorter.first(known, order, limit, execution)[limit - 1]));
      Selection kept = within(known);
      if (kept.count() > count / 2) {
        // Most of them tie with the boundary.
        mostGroups = 2 * count;
        return null;
      }
      // A state that holds many values is copied only a few times, whatever the rows' order.
      mostGroups = 2 * Math.max(kept.count(), hasGrowingState ? mostGroups : limit);
      HashAggregation states = groups.merging().newTable();
      states.add(table.results(/* partial= */ true, count).get(0).select(kept));
      HashAggregation trimmed = groups.newTable();
      trimmed.merge(states);
      return trimmed;
    }

    @SuppressWarnings("ReferenceEquality") // Each boundary is a new object.
    private Selection within(Batch keyValues) {
      Boundary last = boundary;
      if (last != null && last != compiled) {
        compiled = last;
        filter = last.newFilter(Exprs.types(groups.keys()));
      }
      return filter == null ? Selection.all(keyValues.size()) : filter.select(keyValues);
    }
  }
}
