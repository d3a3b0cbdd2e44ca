package io.halite.engine.aggregate;

import io.halite.engine.expr.Expr;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SUM of numbers. An exact sum is checked for range only in its result. */
public record Sum(DataType argument) implements AggregateFunction {
  @Override
  public String name() {
    return "SUM";
  }

  @Override
  public DataType resultType() {
    TypeKind kind = argument.kind();

    boolean widens = argument.isFloating() || kind == TypeKind.BIGINT || kind == TypeKind.DECIMAL;
    return widens ? stateType() : DataType.BIGINT;
  }

  @Override
  public DataType stateType() {
    return argument.isFloating()
        ? DataType.DOUBLE
        : DataType.decimal(DataType.MAX_PRECISION, argument.scale());
  }

  @Override
  public boolean dependsOnOrder() {
    return argument.isFloating();
  }

  @Override
  public boolean ignoresDuplicates() {
    return false;
  }

  @Override
  public boolean addsExactly() {
    return !argument.isFloating();
  }

  @Override
  public @Nullable AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return argument.isFloating() || argument.isExact()
        ? AggregateCall.merge(this, PartialSums.TIMES.call(stateType(), arguments.get(0), rowCount))
        : null;
  }

  @Override
  public Accumulator newAccumulator() {
    return argument.isFloating() ? new DoubleSum() : new ExactSum(this);
  }
}
