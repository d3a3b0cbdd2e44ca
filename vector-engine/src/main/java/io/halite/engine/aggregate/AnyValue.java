package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import io.halite.type.DataType;
import java.util.List;

/** Some value of the group that is not NULL: the least, so that an index cannot change which. */
public record AnyValue(DataType type) implements AggregateFunction {
  @Override
  public String name() {
    return "ANY_VALUE";
  }

  @Override
  public DataType resultType() {
    return type;
  }

  @Override
  public DataType stateType() {
    return type;
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return AggregateCall.merge(this, arguments.get(0));
  }

  @Override
  public Accumulator newAccumulator() {
    return Extreme.min(type).newAccumulator();
  }
}
