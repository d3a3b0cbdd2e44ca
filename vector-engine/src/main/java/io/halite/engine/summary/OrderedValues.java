package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Tally;
import io.halite.engine.aggregate.ValuesInOrder;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array of the first argument's values, in the order of some of the other arguments. Values that
 * tie are in their own order, so that an index cannot change it.
 */
public record OrderedValues(DataType type, List<SortKey> order, boolean ignoresNulls, Part wanted)
    implements SummaryFunction, ValuesInOrder {
  /** What is read of the array. The other elements may be left out, and need not be kept. */
  public enum Part {
    ALL,
    FIRST,
    LAST,
    /** As {@link ListStatistic#LIST_MODE} finds it. */
    COMMONEST
  }

  public OrderedValues {
    order = List.copyOf(order);
  }

  /** The same in another order. */
  public OrderedValues orderedBy(List<SortKey> keys) {
    return new OrderedValues(type, keys, ignoresNulls, wanted);
  }

  /** One stored list serves whatever is read of it. */
  @Override
  public AggregateFunction stored() {
    return new OrderedValues(type, order, ignoresNulls, Part.ALL);
  }

  /** The order and the treatment of NULL are part of it, as they decide what a layout holds. */
  @Override
  public String name() {
    StringBuilder name = new StringBuilder(ignoresNulls ? "STRING_AGG" : "ARRAY_AGG");
    for (SortKey key : order) {
      name.append(key.descending() ? "_DESC" : "_ASC").append(key.nullsFirst() ? "_NULLS" : "");
    }
    return name.toString();
  }

  @Override
  public DataType resultType() {
    return DataType.array(type);
  }

  @Override
  public boolean hasGrowingState() {
    return true;
  }

  @Override
  public boolean @Nullable [] skipped(Vector[] arguments, int count) {
    return ignoresNulls ? Nulls.of(arguments[0]) : null;
  }

  @Override
  public Summary newSummary() {
    boolean isByValue = order.isEmpty() || order.equals(List.of(SortKey.ascending(0)));
    return isByValue && !wantsOneEnd() ? new BareValues(type) : new Rows();
  }

  @Override
  public Accumulator newAccumulator() {
    if (wanted == Part.COMMONEST && Tally.suits(type)) {
      return new Tally(type);
    }
    if (!wantsOneEnd()) {
      return new Summaries(this);
    }
    boolean[] highestWins = new boolean[1 + order.size()];
    Arrays.fill(highestWins, wanted == Part.LAST);
    order.forEach(key -> highestWins[key.column()] ^= key.descending());
    return new Contest(type, highestWins, new Summaries(this));
  }

  private boolean wantsOneEnd() {
    return wanted == Part.FIRST || wanted == Part.LAST;
  }

  private int compare(List<?> left, List<?> right) {
    for (SortKey key : order) {
      Object a = left.get(key.column());
      Object b = right.get(key.column());
      boolean reversed = (a == null || b == null) ? key.nullsFirst() : key.descending();
      int result = reversed ? Values.compare(b, a) : Values.compare(a, b);
      if (result != 0) {
        return result;
      }
    }
    return Values.compareWithSigns(left.get(0), right.get(0));
  }

  private final class Rows implements Summary {
    private final List<List<?>> rows = new ArrayList<>();
    private long bytes;

    @Override
    public void add(Vector[] arguments, int row) {
      @Nullable Object[] fields = new Object[arguments.length];
      for (int i = 0; i < fields.length; i++) {
        fields[i] = arguments[i].get(row);
      }
      keep(Arrays.asList(fields));
    }

    private void keep(List<?> row) {
      if (wantsOneEnd() && !rows.isEmpty()) {
        if ((compare(row, rows.get(0)) < 0) != (wanted == Part.FIRST)) {
          return;
        }
        rows.clear();
        bytes = 0;
      }
      rows.add(row);
      bytes += Footprint.ofValue(row);
    }

    @Override
    public long bytes() {
      return bytes;
    }

    @Override
    public void merge(Bytes state) {
      ValueCodec.decode(state).forEach(row -> keep((List<?>) requireNonNull(row)));
    }

    @Override
    public void absorb(Summary other) {
      ((Rows) other).rows.forEach(this::keep);
    }

    @Override
    public Bytes state() {
      return ValueCodec.encode(rows);
    }

    @Override
    public Object result() {
      rows.sort(OrderedValues.this::compare);
      List<@Nullable Object> values = new ArrayList<>(rows.size());
      rows.forEach(row -> values.add(row.get(0)));
      return values;
    }
  }
}
