package io.halite.engine.aggregate;

import io.halite.type.DataType;
import java.util.List;

/** A function that sees each distinct row of its one or more arguments once. */
public record Distinct(AggregateFunction inner, List<DataType> argumentTypes)
    implements AggregateFunction {
  public Distinct {
    argumentTypes = List.copyOf(argumentTypes);
  }

  @Override
  public String name() {
    return inner.name() + "_DISTINCT";
  }

  @Override
  public DataType resultType() {
    return inner.resultType();
  }

  /** The distinct rows' values, one after another. */
  @Override
  public DataType stateType() {
    return DataType.VARBINARY;
  }

  @Override
  public boolean ignoresNulls() {
    return inner.ignoresNulls();
  }

  @Override
  public boolean hasGrowingState() {
    return true;
  }

  /** A count needs only to tell values apart, so their ids will do. */
  @Override
  public AggregateFunction stored() {
    return inner instanceof Count ? BitmapCount.of(argumentTypes) : this;
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Accumulator newAccumulator() {
    return new DistinctRows(argumentTypes, inner.newAccumulator());
  }
}
