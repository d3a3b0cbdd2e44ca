package io.halite.engine.join;

import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortCodes;
import io.halite.engine.vector.Batch;
import io.halite.error.HaliteException;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A join's conjunct that compares a number or a time of each side. It gives each row a code, such
 * that the conjunct rejects every pair whose build row has the higher one.
 *
 * @param buildIsGreater whether the conjunct wants the build side's value to be the greater
 */
record Inequality(Expr probe, Expr build, boolean buildIsGreater) {
  static List<Inequality> of(Plan.Join plan) {
    int probeWidth = plan.probe().types().size();
    return plan.conjuncts().stream()
        .map(conjunct -> of(conjunct, probeWidth))
        .filter(Objects::nonNull)
        .toList();
  }

  private static @Nullable Inequality of(Expr conjunct, int probeWidth) {
    if (!(conjunct instanceof Expr.Call call) || !Exprs.isDeterministic(call)) {
      return null;
    }
    if (call.function() == Logic.UNLESS_REJECTED) {
      return of(call.argument(0), probeWidth);
    }
    boolean less =
        call.function() == Comparison.LESS || call.function() == Comparison.LESS_OR_EQUAL;
    boolean greater =
        call.function() == Comparison.GREATER || call.function() == Comparison.GREATER_OR_EQUAL;
    if (!(less || greater) || !SortCodes.holdAcrossBatches(call.argument(0).type())) {
      return null;
    }
    Inequality asWritten = of(call.argument(0), call.argument(1), less, probeWidth);
    return asWritten != null
        ? asWritten
        : of(call.argument(1), call.argument(0), greater, probeWidth);
  }

  private static @Nullable Inequality of(
      Expr probe, Expr build, boolean buildIsGreater, int probeWidth) {
    BitSet probed = Exprs.columns(probe);
    return !probed.isEmpty()
            && probed.length() <= probeWidth
            && Exprs.columns(build).nextSetBit(0) >= probeWidth
        ? new Inequality(probe, Exprs.remap(build, column -> column - probeWidth), buildIsGreater)
        : null;
  }

  long[] buildCodes(List<Batch> rows, int count) {
    Evaluator values = Evaluators.compile(build);
    LongBuffer all = LongBuffer.allocate(count);
    for (Batch batch : rows) {
      SmallerBatches.forEach(batch, some -> all.put(codes(values, some, Long.MIN_VALUE)));
    }
    return all.array();
  }

  /** For one thread. */
  Function<Batch, long[]> newProbeCoder() {
    Evaluator values = Evaluators.compile(probe);
    return rows -> codes(values, rows, Long.MAX_VALUE);
  }

  /**
   * A NULL has the code that pairs with fewest rows. Rows that fail have the one that pairs with
   * all, and the conjunct itself then decides whether the error counts.
   */
  private long[] codes(Evaluator values, Batch rows, long pairsWithAll) {
    try {
      return SortCodes.withoutNulls(values.evaluate(rows), buildIsGreater, ~pairsWithAll);
    } catch (HaliteException failure) {
      long[] codes = new long[rows.size()];
      Arrays.fill(codes, pairsWithAll);
      return codes;
    }
  }
}
