package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.join.KeyTexts;
import io.halite.engine.memory.Reservation;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Batches;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Joins one lookup, and notes for each route which keys its rows looked up, and how they matched.
 */
sealed interface LookupJoin permits HeldLookup, SpilledLookup {
  /**
   * A join's condition. The probe side has the columns so far and then one more, which the join
   * fills; the conjuncts number the lookup's columns after those.
   */
  record Condition(JoinKind kind, List<JoinKey> keys, List<Expr> conjuncts) {}

  /**
   * Holds the lookup in memory if it fits.
   *
   * @param carried the lookup's columns that are added to each row
   */
  static LookupJoin of(
      Condition condition,
      List<DataType> inputTypes,
      Plan lookup,
      int[] carried,
      Execution execution) {
    List<DataType> types = lookup.types();
    try (Rows rows = PlanRunner.store(lookup, execution)) {
      Reservation memory = execution.newReservation();
      long held =
          rows.bytes()
              + HeldLookup.BYTES_PER_ROW * rows.rowCount()
              + KeyTexts.extraBytes(condition.keys(), rows);
      long peak = rows.bytesToLoad() + 2 * held;
      if (rows.rowCount() > Batches.MAX_ROWS
          || (peak > Reservation.ALWAYS_GRANTED && !memory.tryKeep(peak))) {
        return new SpilledLookup(condition, inputTypes, lookup, carried, execution);
      }
      LookupJoin join =
          new HeldLookup(condition, inputTypes, types, rows.load(), carried, execution);
      memory.set(held);
      return join;
    }
  }

  Probe newProbe();

  /** The types with the one more column that the probe side has. */
  static List<DataType> withNumbers(List<DataType> types) {
    return Lists.concat(types, List.of(DataType.BIGINT));
  }

  static Batch append(Batch batch, long[] numbers) {
    Vector[] columns = Arrays.copyOf(batch.columns(), batch.columns().length + 1);
    columns[columns.length - 1] = new LongVector(numbers, null, batch.size());
    return new Batch(columns, batch.size());
  }

  /** One thread's side of the join. */
  abstract class Probe {
    private final List<SeenKeys> keysByRoute = new ArrayList<>();
    private final Supplier<SeenKeys> newKeys;

    Probe(Supplier<SeenKeys> newKeys) {
      this.newKeys = newKeys;
    }

    /** Each step of a scan numbers its routes afresh. */
    final void forgetRoutes() {
      keysByRoute.clear();
    }

    final SeenKeys keysOf(int route) {
      while (keysByRoute.size() <= route) {
        keysByRoute.add(newKeys.get());
      }
      return keysByRoute.get(route);
    }

    /**
     * Takes at most a batch's worth of rows, and yields them in pieces no larger, or keeps them.
     */
    abstract void apply(RoutedRows input, Consumer<RoutedRows> next);
  }
}
