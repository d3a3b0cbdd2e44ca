package io.halite.engine.summary;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An aggregate that keeps an object for each group. */
interface SummaryFunction extends AggregateFunction {
  Summary newSummary();

  /** The rows that do not count; by default those with a NULL in any argument. */
  default boolean @Nullable [] skipped(Vector[] arguments, int count) {
    return Nulls.any(arguments, count);
  }

  /** Whether its summaries take text that is still bytes, as well as flat vectors. */
  default boolean readsUtf8() {
    return false;
  }

  /** About the most heap that one summary takes, unless its state grows with its rows. */
  default long maxBytes() {
    return 256;
  }

  /** The result of a group in which no row counted. */
  default @Nullable Object emptyResult() {
    return null;
  }

  @Override
  default DataType resultType() {
    return stateType();
  }

  @Override
  default DataType stateType() {
    return DataType.VARBINARY;
  }

  @Override
  default boolean ignoresDuplicates() {
    return false;
  }

  @Override
  default Accumulator newAccumulator() {
    return new Summaries(this);
  }

  /** A call of a function that takes, after its own arguments, how often each row occurs. */
  static AggregateCall weighted(AggregateFunction function, List<Expr> arguments, Expr rowCount) {
    List<Expr> all = new ArrayList<>(arguments);
    all.add(rowCount);
    return AggregateCall.of(function, all);
  }

  /** How often a row occurs, given flat vectors of which the function owns the first few. */
  static long weight(Vector[] arguments, int own, int row) {
    return arguments.length > own ? ((LongVector) arguments[own]).values()[row] : 1;
  }
}
