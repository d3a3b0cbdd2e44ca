package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate over given argument types, as a value: equal functions have mergeable states. */
public interface AggregateFunction extends Serializable {
  /** Stored fingerprints contain this name, so it never changes. */
  String name();

  DataType resultType();

  /** The type of the one column that holds a partial result, in a plan and in a layout. */
  DataType stateType();

  /** Whether seeing a row again leaves the result as it is, as for MIN or a distinct count. */
  boolean ignoresDuplicates();

  /** Whether the same rows in another order might give another result, if only in a last digit. */
  default boolean dependsOnOrder() {
    return true;
  }

  Accumulator newAccumulator();

  /** Whether a row whose only argument is NULL leaves the result as it is. */
  default boolean ignoresNulls() {
    return true;
  }

  /** The rows that have the highest or the lowest value, other than NULL, of an argument. */
  record Frontier(int argument, boolean highest) {}

  /** Those that alone decide the result, or null if any row may. */
  default @Nullable Frontier frontier() {
    return null;
  }

  /** Whether a state holds the values that it has seen, and so costs more to move the more rows. */
  default boolean hasGrowingState() {
    return false;
  }

  /** Whether its states are exact numbers that merge by adding. */
  default boolean addsExactly() {
    return false;
  }

  /** The function with the same arguments and result whose state a layout holds. */
  default AggregateFunction stored() {
    return this;
  }

  /**
   * A call that gives this function's state when each of its rows stands for {@code rowCount} rows
   * with the same arguments; null if there is none.
   */
  default @Nullable AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return ignoresDuplicates() ? AggregateCall.of(this, arguments) : null;
  }

  /** The type of the values in the dictionary that its states refer to; null if there is none. */
  default @Nullable DataType dictionaryType() {
    return null;
  }

  /** The one that {@link #withDictionary} gave it. */
  default @Nullable ValueIds dictionary() {
    return null;
  }

  /** The function that takes its ids from this dictionary. Only adding rows needs one. */
  default AggregateFunction withDictionary(ValueIds dictionary) {
    return this;
  }
}
