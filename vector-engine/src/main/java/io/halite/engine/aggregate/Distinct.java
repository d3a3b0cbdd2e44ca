package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.util.List;

/** A function that sees each distinct row of its one or more arguments once. */
public record Distinct(AggregateFunction inner, List<DataType> argumentTypes)
    implements ListedRows {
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

  @Override
  public boolean ignoresNulls() {
    return inner.ignoresNulls();
  }

  /** A count needs only to tell values apart, so their ids will do. */
  @Override
  public AggregateFunction stored() {
    return inner instanceof Count
        ? BitmapCount.of(argumentTypes)
        : new Distinct(inner.stored(), argumentTypes);
  }

  @Override
  public Accumulator newAccumulator() {
    return DistinctTexts.suits(inner, argumentTypes)
        ? new DistinctTexts()
        : new DistinctRows(argumentTypes, inner.newAccumulator());
  }

  @Override
  public Vector resultOfPieces(Iterable<Bytes> pieces, Execution execution) {
    return group(
        pieces, new Groups(columns(), List.of()), AggregateCall.of(inner, columns()), execution);
  }
}
