package io.halite.engine.plan;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.sort.SortKey;
import io.halite.type.Bounds;
import io.halite.type.Values;
import java.util.Comparator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a scan can know of the ORDER BY and LIMIT above it, or of an aggregate that only the first
 * rows of an order decide.
 *
 * @param key the first of the order, with the source's number for its column
 * @param rows how many are wanted
 * @param takesEveryRow whether no filter or join lies between the scan and the sort
 * @param values those of the key that can still be among the first, which narrow as rows are read
 */
public record Cutoff(SortKey key, long rows, boolean takesEveryRow, Supplier<ValueSet> values) {
  public int column() {
    return key.column();
  }

  public ValueSet wanted() {
    return values.get();
  }

  /** Orders parts of a source by the earliest value that each may have. */
  public Comparator<Bounds> bestFirst() {
    return Comparator.comparingInt(this::rank)
        .thenComparing(
            (left, right) ->
                (key.descending() ? -1 : 1)
                    * Integer.signum(Values.compare(best(left), best(right))));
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
