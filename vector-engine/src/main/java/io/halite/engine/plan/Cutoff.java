package io.halite.engine.plan;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.sort.SortKey;
import io.halite.error.HaliteException;
import io.halite.type.Bounds;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a scan can know of the ORDER BY and LIMIT above it, with or without a GROUP BY between, or
 * of an aggregate that only the first rows of an order decide.
 *
 * @param key the first of the order, with the source's number for its column
 * @param rows how many are wanted; {@code Long.MAX_VALUE} if that is not known
 * @param takesEveryRow whether no filter or join lies between the scan and the sort
 * @param values those of the key that can still be among the first, which narrow as rows are read
 * @param failures takes the error that ends a split early, and decides when it is the query's
 */
public record Cutoff(
    SortKey key,
    long rows,
    boolean takesEveryRow,
    Supplier<ValueSet> values,
    Consumer<HaliteException> failures) {
  public int column() {
    return key.column();
  }

  public ValueSet wanted() {
    return values.get();
  }

  /** Whether none of a row group's values is wanted any more. If so, it is counted as skipped. */
  public boolean skips(Bounds group, Execution execution) {
    boolean skips = !wanted().overlaps(group);
    if (skips) {
      execution.count(Counter.ROW_GROUPS_SKIPPED_BY_BOUNDS, 1);
      execution.count(Counter.ROW_GROUPS_SKIPPED, 1);
    }
    return skips;
  }

  /** Orders parts of a source by the earliest value that each may have. */
  public Comparator<Bounds> bestFirst() {
    return Comparator.comparingInt(this::rank)
        .thenComparing(
            (left, right) ->
                (key.descending() ? -1 : 1)
                    * Integer.signum(Values.compare(best(left), best(right))));
  }

  /** The splits in that order. Rows more often ascend than descend, which decides among equals. */
  public List<Split> bestFirst(List<Split> splits) {
    List<Split> ordered = new ArrayList<>(splits);
    if (key.descending()) {
      Collections.reverse(ordered);
    }
    ordered.sort(Comparator.comparing(split -> split.bounds(column()), bestFirst()));
    return ordered;
  }

  private int rank(Bounds bounds) {
    if (key.nullsFirst() && bounds.mayHaveNull()) {
      return 0;
    }
    return !bounds.mayHaveValue() ? 3 : best(bounds) == null ? 1 : 2;
  }

  private @Nullable Object best(Bounds bounds) {
    return key.descending() ? bounds.max() : bounds.min();
  }
}
