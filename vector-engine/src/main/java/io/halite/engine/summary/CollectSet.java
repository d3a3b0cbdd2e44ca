package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.FewerRepeats;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The distinct values that are not NULL, sorted so that an index cannot change their order. */
public record CollectSet(DataType type) implements SummaryFunction {
  @Override
  public String name() {
    return "COLLECT_SET";
  }

  @Override
  public DataType resultType() {
    return DataType.array(type);
  }

  @Override
  public boolean ignoresDuplicates() {
    return true;
  }

  @Override
  public boolean hasGrowingState() {
    return true;
  }

  @Override
  public Object emptyResult() {
    return List.of();
  }

  @Override
  public Summary newSummary() {
    return new Members();
  }

  @Override
  public Accumulator newAccumulator() {
    return new FewerRepeats(type, new Summaries(this));
  }

  private static final class Members implements Summary {
    private static final int BYTES_PER_ENTRY = 48;

    private final Set<Object> values = new HashSet<>();
    private long bytes;

    @Override
    public void add(Vector[] arguments, int row) {
      keep(ValueCodec.canonical(requireNonNull(arguments[0].get(row))));
    }

    private void keep(Object value) {
      bytes += values.add(value) ? BYTES_PER_ENTRY + Footprint.ofValue(value) : 0;
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void merge(Bytes state) {
      ValueCodec.decode(state).forEach(value -> keep(requireNonNull(value)));
    }

    @Override
    public void absorb(Summary other) {
      ((Members) other).values.forEach(this::keep);
    }

    @Override
    public Bytes state() {
      return ValueCodec.encode(result());
    }

    @Override
    public List<Object> result() {
      return values.stream().sorted(Values::compare).toList();
    }
  }
}
