package io.halite.engine.summary;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.util.List;
import java.util.Objects;
import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.memory.Memory;

/** APPROX_COUNT_DISTINCT of any type, from a HyperLogLog sketch. */
public record ApproximateCount() implements SummaryFunction {
  private static final int LOG_REGISTERS = 12;

  @Override
  public String name() {
    return "APPROX_COUNT_DISTINCT";
  }

  @Override
  public DataType resultType() {
    return DataType.BIGINT;
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public Object emptyResult() {
    return 0L;
  }

  @Override
  public long maxBytes() {
    return 8 << 10;
  }

  @Override
  public Summary newSummary() {
    return new Registers();
  }

  private static final class Registers implements Summary {
    private final Union sketch = new Union(LOG_REGISTERS);

    @Override
    public void add(Vector[] arguments, int row) {
      Object value = Objects.requireNonNull(arguments[0].get(row));
      if (value instanceof Long number) {
        sketch.update(number.longValue());
      } else {
        // The library's own method for text skips the empty string.
        sketch.update(ValueCodec.encode(List.of(ValueCodec.canonical(value))).array());
      }
    }

    @Override
    public boolean tryAddAll(Vector[] arguments, int count) {
      if (!(arguments[0] instanceof LongVector numbers)) {
        return false;
      }
      for (int row = 0; row < count; row++) {
        sketch.update(numbers.values()[row]);
      }
      return true;
    }

    @Override
    public void merge(Bytes state) {
      sketch.update(HllSketch.wrap(Memory.wrap(state.array())));
    }

    @Override
    public Bytes state() {
      return new Bytes(sketch.toCompactByteArray());
    }

    /** The library's default estimate depends on the order of the rows, which an index changes. */
    @Override
    public Object result() {
      return Math.round(sketch.getCompositeEstimate());
    }
  }
}
