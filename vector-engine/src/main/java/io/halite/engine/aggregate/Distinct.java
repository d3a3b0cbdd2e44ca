package io.halite.engine.aggregate;

import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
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

  /** An array of the distinct rows. */
  @Override
  public DataType stateType() {
    List<Column> fields = new ArrayList<>();
    for (DataType type : argumentTypes) {
      fields.add(new Column("argument" + fields.size(), type));
    }
    return DataType.array(DataType.struct(fields));
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Accumulator newAccumulator() {
    return new DistinctRows(this);
  }
}
