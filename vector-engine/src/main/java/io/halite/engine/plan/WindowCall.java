package io.halite.engine.plan;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One function over a window. */
public sealed interface WindowCall extends Serializable {
  DataType type();

  List<Expr> arguments();

  Frame frame();

  /**
   * An aggregate of each row's frame.
   *
   * @param readout what is wanted of the function's result, which is its only column. A result may
   *     be as large as its frame, as a median's is, and so cannot be kept for every row
   */
  record Aggregated(AggregateFunction function, List<Expr> arguments, Frame frame, Expr readout)
      implements WindowCall {
    public Aggregated(AggregateFunction function, List<Expr> arguments, Frame frame) {
      this(function, arguments, frame, Exprs.column(0, function.resultType()));
    }

    @Override
    public DataType type() {
      return readout.type();
    }
  }

  /** A rank, or the value of another row, with SQL's arguments. A default has the result's type. */
  record Positional(
      Function function, List<Expr> arguments, Frame frame, boolean ignoreNulls, DataType type)
      implements WindowCall {}

  /** The functions that exist only over a window. */
  enum Function {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE,
    LAG,
    LEAD,
    FIRST_VALUE,
    LAST_VALUE,
    NTH_VALUE
  }

  /** The rows around the current one: ROWS if {@code byRows}, else RANGE. */
  record Frame(boolean byRows, Edge start, Edge end, Exclusion exclusion) implements Serializable {}

  /**
   * One end of a frame.
   *
   * @param value for PRECEDING and FOLLOWING: under ROWS the BIGINT count of rows; under RANGE the
   *     sort key's value at this end, already computed from the current row, in the key's type or a
   *     wider one of the same scale
   */
  record Edge(EdgeKind kind, @Nullable Expr value) implements Serializable {}

  /** UNBOUNDED is the partition's first row at a frame's start, and its last at the end. */
  enum EdgeKind {
    UNBOUNDED,
    PRECEDING,
    CURRENT_ROW,
    FOLLOWING
  }

  /** SQL's EXCLUDE clause. */
  enum Exclusion {
    NONE,
    CURRENT_ROW,
    GROUP,
    TIES
  }
}
