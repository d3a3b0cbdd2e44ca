package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import io.halite.type.DataType;
import io.halite.type.TypeKind.Representation;
import java.util.List;

/** MIN or MAX of any type. */
public record Extreme(boolean isMax, DataType type) implements AggregateFunction {
  public static Extreme min(DataType type) {
    return new Extreme(false, type);
  }

  public static Extreme max(DataType type) {
    return new Extreme(true, type);
  }

  @Override
  public String name() {
    return isMax ? "MAX" : "MIN";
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
  public boolean dependsOnOrder() {
    return false;
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Frontier frontier() {
    return new Frontier(0, isMax);
  }

  @Override
  public AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return AggregateCall.merge(this, arguments.get(0));
  }

  @Override
  public Accumulator newAccumulator() {
    return type.kind().representation() == Representation.OBJECT
        ? new BoxedExtreme(this)
        : new NumberExtreme(this);
  }
}
