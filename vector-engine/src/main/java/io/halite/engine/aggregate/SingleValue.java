package io.halite.engine.aggregate;

import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.util.Collections;
import java.util.List;

/** A scalar subquery's value: that of its only row, NULL if it has none, an error if it has two. */
public record SingleValue(DataType type) implements AggregateFunction {
  @Override
  public String name() {
    return "SINGLE_VALUE";
  }

  @Override
  public DataType resultType() {
    return type;
  }

  /** An array of the one value, which tells a row that holds NULL from no row. */
  @Override
  public DataType stateType() {
    return DataType.array(type);
  }

  @Override
  public boolean ignoresDuplicates() {
    return false;
  }

  @Override
  public Accumulator newAccumulator() {
    return new Rows(this);
  }

  private static final class Rows extends BoxedAccumulator {
    private final DataType type;

    Rows(SingleValue function) {
      super(function.stateType());
      type = function.type;
    }

    @Override
    Object choose(Object current, Object next) {
      throw ArrayFunction.tooManyRows();
    }

    @Override
    public void add(Vector[] arguments, int[] groups, int count) {
      Object[] rows = new Object[count];
      for (int i = 0; i < count; i++) {
        rows[i] = Collections.singletonList(arguments[0].get(i));
      }
      merge(new ObjectVector(rows, count), groups, count);
    }

    @Override
    public Vector results(int from, int to) {
      Vector rows = states(from, to);
      VectorBuilder values = new VectorBuilder(type, rows.size());
      for (int i = 0; i < rows.size(); i++) {
        values.add(rows.get(i) instanceof List<?> row ? row.get(0) : null);
      }
      return values.build();
    }
  }
}
