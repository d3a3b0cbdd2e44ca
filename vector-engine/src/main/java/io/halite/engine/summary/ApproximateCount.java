package io.halite.engine.summary;

import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.TextVector;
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
  public boolean readsUtf8() {
    return true;
  }

  @Override
  public Summary newSummary() {
    return new Registers();
  }

  private static final class Registers implements Summary {
    private final Union sketch = new Union(LOG_REGISTERS);

    @Override
    public void add(Vector[] arguments, int row) {
      if (arguments[0] instanceof LongVector numbers) {
        sketch.update(numbers.values()[row]);
      } else if (arguments[0] instanceof TextVector texts) {
        sketch.update(
            ValueCodec.encodeText(texts.bytes(), texts.offsets()[row], texts.length(row)));
      } else {
        addBoxed(Objects.requireNonNull(arguments[0].get(row)));
      }
    }

    private void addBoxed(Object value) {
      if (value instanceof Long number) {
        sketch.update(number.longValue());
      } else {
        // The library's own method for text skips the empty string.
        sketch.update(ValueCodec.encode(List.of(ValueCodec.canonical(value))).array());
      }
    }

    @Override
    public boolean tryAddAll(Vector[] arguments, int count) {
      for (int row = 0; row < count; row++) {
        add(arguments, row);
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
