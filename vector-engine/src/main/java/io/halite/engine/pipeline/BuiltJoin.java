package io.halite.engine.pipeline;

import io.halite.engine.join.HashJoin;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.Plan.JoinKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * A join that any number of pipelines may probe.
 *
 * @param keys those that the probe side may be cut down to
 */
public record BuiltJoin(HashJoin table, boolean isEmpty, List<PushedKeys> keys) {
  public static BuiltJoin of(HashJoin table, boolean isEmpty, Supplier<Reservation> bitmaps) {
    List<PushedKeys> keys = new ArrayList<>();
    for (int i = 0; table.ignoresUnmatchedProbeRows() && i < table.keys().size(); i++) {
      JoinKey key = table.keys().get(i);
      int column = Pipelines.columnOf(key.probe());
      if (!key.nullsEqual() && column >= 0) {
        keys.add(
            new PushedKeys(
                column,
                table.keySet(i, bitmaps.get()),
                table.onlyLooksUp(column) ? table::areAlike : null));
      }
    }
    return new BuiltJoin(table, isEmpty, keys);
  }
}
