package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.datasketches.frequencies.ErrorType;
import org.apache.datasketches.frequencies.ItemsSketch;
import org.jspecify.annotations.Nullable;

/** A frequent-items sketch of values of any type, from which the commonest can be read. */
public record FrequentValues() implements SummaryFunction {
  private static final int MAP_SIZE = 1024;
  private static final int MAX_TOP = 256;

  /** The most by which a value's count can fall short, as a share of all the rows. */
  public static final double COUNT_ERROR = ItemsSketch.getEpsilon(MAP_SIZE);

  @Override
  public String name() {
    return "APPROX_TOP_K";
  }

  @Override
  public AggregateCall overRepeats(List<Expr> arguments, Expr rowCount) {
    return SummaryFunction.weighted(this, arguments, rowCount);
  }

  @Override
  public long maxBytes() {
    return 96 << 10;
  }

  @Override
  public Summary newSummary() {
    return new Counters();
  }

  private record Counter(Object value, long count) {}

  /** A state: how many rows there were, and the counters, the highest first. */
  private record Tally(long rows, List<Counter> counters) {
    static Tally of(Bytes state) {
      List<@Nullable Object> fields = ValueCodec.decode(state);
      List<Counter> counters = new ArrayList<>();
      for (int i = 1; i < fields.size(); i += 2) {
        counters.add(
            new Counter(requireNonNull(fields.get(i)), (Long) requireNonNull(fields.get(i + 1))));
      }
      return new Tally((Long) requireNonNull(fields.get(0)), counters);
    }

    Bytes toState() {
      ValueCodec codec = new ValueCodec();
      codec.add(rows);
      for (Counter counter : counters) {
        codec.add(counter.value);
        codec.add(counter.count);
      }
      return codec.toBytes();
    }

    boolean isExact() {
      return counters.stream().mapToLong(Counter::count).sum() == rows;
    }

    double countAt(int position) {
      return position < counters.size() ? (double) counters.get(position).count : 0;
    }

    List<Object> above(double count) {
      return counters.stream().filter(each -> each.count > count).map(Counter::value).toList();
    }
  }

  /**
   * The commonest values, as many as asked for. Its lower limit is the values that must be among
   * them, and its upper limit those that may be, or NULL if any may.
   */
  public record Top(Side side) implements Estimate {
    @Override
    public String name() {
      return "APPROX_TOP_K";
    }

    @Override
    public Estimate side(Side other) {
      return new Top(other);
    }

    @Override
    public void check(Object setting) {
      if ((Long) setting < 1 || (Long) setting > MAX_TOP) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "APPROX_TOP_K gives from 1 to " + MAX_TOP + " values, not " + setting);
      }
    }

    @Override
    public @Nullable Object read(Bytes state, @Nullable Object setting, DataType type) {
      Tally tally = Tally.of(state);
      int wanted = Math.toIntExact((Long) requireNonNull(setting));
      if (side == Side.BEST || tally.isExact()) {
        return tally.counters.stream().limit(wanted).map(Counter::value).toList();
      }
      double margin = 2 * COUNT_ERROR * (double) tally.rows;
      if (side == Side.LOWER) {
        return tally.above(tally.countAt(wanted) + margin);
      }
      double least = tally.countAt(wanted - 1) - margin;
      return least > 0 ? tally.above(least - 1) : null;
    }

    @Override
    public boolean isWithin(
        @Nullable Object value, @Nullable Object lower, @Nullable Object upper) {
      if (!(value instanceof List<?> top) || !(lower instanceof List<?> certain)) {
        return value == null && lower == null;
      }
      return top.containsAll(certain) && (upper == null || ((List<?>) upper).containsAll(top));
    }
  }

  private static final class Counters implements Summary {
    private static final Comparator<Counter> ORDER =
        Comparator.comparingLong(Counter::count)
            .reversed()
            .thenComparing(Counter::value, Values::compare);

    private final ItemsSketch<Object> sketch = new ItemsSketch<>(MAP_SIZE);
    private long rows;

    @Override
    public void add(Vector[] arguments, int row) {
      long weight = SummaryFunction.weight(arguments, 1, row);
      sketch.update(ValueCodec.canonical(requireNonNull(arguments[0].get(row))), weight);
      rows += weight;
    }

    @Override
    public void merge(Bytes state) {
      Tally tally = Tally.of(state);
      tally.counters.forEach(counter -> sketch.update(counter.value, counter.count));
      rows += tally.rows;
    }

    @Override
    public Bytes state() {
      List<Counter> counters = new ArrayList<>();
      for (ItemsSketch.Row<Object> row : sketch.getFrequentItems(ErrorType.NO_FALSE_NEGATIVES)) {
        counters.add(new Counter(row.getItem(), row.getLowerBound()));
      }
      counters.sort(ORDER);
      return new Tally(rows, counters).toState();
    }
  }
}
