package io.halite.engine.pipeline;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.spill.Rows;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One run of an operator whose scans have {@link Cutoffs}. How soon those narrow depends on the
 * threads and on the indexes, and neither may decide whether a value that cannot be decoded fails
 * the query. So such a value only ends its split, and the operator runs again, from the start
 * wanting no more than the rows so far have left room for. The error stands once that narrows no
 * further.
 */
final class CutoffPass {
  /**
   * @param needed the values of the cutoffs' key that could be in these rows, ties included
   */
  record Outcome(Rows rows, Supplier<ValueSet> needed) {}

  private final ValueSet wanted;
  private volatile @Nullable HaliteException failure;

  CutoffPass(ValueSet wanted) {
    this.wanted = wanted;
  }

  /** The rows of the first pass that could decode all that it needed. */
  static Rows settle(Function<CutoffPass, Outcome> operator) {
    CutoffPass pass = new CutoffPass(ValueSet.ALL);
    Outcome outcome = operator.apply(pass);
    for (HaliteException failure = pass.failure; failure != null; failure = pass.failure) {
      ValueSet needed = outcome.needed.get();
      outcome.rows.close();
      if (needed.containsAll(pass.wanted)) {
        throw failure;
      }
      pass = new CutoffPass(needed);
      outcome = operator.apply(pass);
      // An input with a random filter may give other rows this time, and then need more.
      if (!needed.containsAll(outcome.needed.get())) {
        outcome.rows.close();
        throw failure;
      }
    }
    return outcome.rows;
  }

  /** What the cutoffs start from. */
  ValueSet wanted() {
    return wanted;
  }

  /** Notes why a split could not be read to its end, or throws it if its data is not the cause. */
  void defer(HaliteException cause) {
    boolean isDataException = cause.code().sqlState().startsWith("22");
    if (!isDataException && cause.code() != ErrorCode.DATA_CORRUPTED) {
      throw cause;
    }
    failure = cause;
  }
}
