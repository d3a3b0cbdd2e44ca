package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is read from an ascending array with no NULL, for values that are not held as numbers. */
public enum ListStatistic implements ScalarFunction {
  /** The commonest value, and of several the least. */
  LIST_MODE,
  /** Of the array and a fraction, which if negative counts from the end. */
  LIST_QUANTILE_DISC,
  /** The same of DECIMAL values, between the two nearest and cut to their scale. */
  LIST_QUANTILE_CONT;

  @Override
  public Evaluator compile(Call call) {
    return Evaluators.of(call, Kernels.rows(call.type(), row -> read(row, call.type())));
  }

  @Override
  public boolean canFail(Call call) {
    return this != LIST_MODE;
  }

  private @Nullable Object read(Object[] row, DataType type) {
    List<?> sorted = (List<?>) row[0];
    if (sorted.isEmpty() || this == LIST_MODE) {
      return mode(sorted);
    }
    double fraction = (Double) row[1];
    SortedNumbers.checkFraction(fraction, -1);
    if (this == LIST_QUANTILE_DISC) {
      return sorted.get((int) SortedNumbers.discretePosition(fraction, sorted.size() - 1L));
    }
    double position = SortedNumbers.continuousPosition(fraction, sorted.size() - 1L);
    Object low = requireNonNull(sorted.get((int) Math.floor(position)));
    Object high = requireNonNull(sorted.get((int) Math.ceil(position)));
    return SortedNumbers.exactlyBetween(low, high, position - Math.floor(position), type);
  }

  static @Nullable Object mode(List<?> sorted) {
    Object commonest = null;
    int most = 0;
    int run = 0;
    for (int i = 0; i < sorted.size(); i++) {
      run = i > 0 && Values.compareByLength(sorted.get(i - 1), sorted.get(i)) == 0 ? run + 1 : 1;
      if (run > most) {
        most = run;
        commonest = sorted.get(i);
      }
    }
    return commonest;
  }
}
