package io.halite.engine.summary;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ARG_MIN or ARG_MAX of a value and a key. Of rows that tie, it gives the least value, so that an
 * index cannot change which.
 */
public record ValueAtExtreme(boolean isMax, DataType type) implements SummaryFunction {
  @Override
  public String name() {
    return isMax ? "ARG_MAX" : "ARG_MIN";
  }

  @Override
  public DataType resultType() {
    return type;
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Summary newSummary() {
    return new Best();
  }

  @Override
  public Accumulator newAccumulator() {
    return new Contest(type, new boolean[] {false, isMax}, new Summaries(this));
  }

  private final class Best implements Summary {
    private @Nullable Object value;
    private @Nullable Object key;

    @Override
    public void add(Vector[] arguments, int row) {
      add(arguments[0].get(row), arguments[1].get(row));
    }

    private void add(@Nullable Object otherValue, @Nullable Object otherKey) {
      int order = isMax ? Values.compare(key, otherKey) : Values.compare(otherKey, key);
      if (key == null
          || order < 0
          || (order == 0 && Values.compareWithSigns(otherValue, value) < 0)) {
        value = otherValue;
        key = otherKey;
      }
    }

    @Override
    public void merge(Bytes state) {
      List<@Nullable Object> fields = ValueCodec.decode(state);
      add(fields.get(0), fields.get(1));
    }

    @Override
    public Bytes state() {
      return ValueCodec.encode(Arrays.asList(value, key));
    }

    @Override
    public @Nullable Object result() {
      return value;
    }
  }
}
