package io.halite.engine.summary;

import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * SUM_LC(value, date): the sum over the rows that have the latest date. In place of a value it
 * takes a state of the sum, too.
 */
public record LatestSum(Sum sum) implements SummaryFunction {
  @Override
  public String name() {
    return "SUM_LC";
  }

  @Override
  public DataType resultType() {
    return sum.resultType();
  }

  @Override
  public Frontier frontier() {
    return new Frontier(1, /* highest= */ true);
  }

  /** A row with no value still says what the latest date is. */
  @Override
  public boolean @Nullable [] skipped(Vector[] arguments, int count) {
    return Nulls.of(arguments[1]);
  }

  @Override
  public Summary newSummary() {
    return new Latest();
  }

  private static Object plus(Object left, Object right) {
    if (left instanceof Double number) {
      return number + (Double) right;
    }
    if (left instanceof Long a && right instanceof Long b && ((a ^ (a + b)) & (b ^ (a + b))) >= 0) {
      return a + b;
    }
    return Values.unscaled(Values.toBigInteger(left).add(Values.toBigInteger(right)));
  }

  private final class Latest implements Summary {
    private @Nullable Object date;
    private @Nullable Object total;

    @Override
    public void add(Vector[] arguments, int row) {
      add(arguments[1].get(row), arguments[0].get(row));
    }

    @Override
    public boolean tryAddAll(Vector[] arguments, int count) {
      if (!(arguments[0] instanceof LongVector values && arguments[1] instanceof LongVector dates)
          || values.nulls() != null) {
        return false;
      }
      long latest = Long.MIN_VALUE;
      for (int row = 0; row < count; row++) {
        latest = Math.max(latest, dates.values()[row]);
      }
      long sum = 0;
      long overflows = 0;
      for (int row = 0; row < count; row++) {
        long value = dates.values()[row] == latest ? values.values()[row] : 0;
        overflows |= (sum ^ (sum + value)) & (value ^ (sum + value));
        sum += value;
      }
      if (overflows >= 0) {
        add(latest, sum);
      }
      return overflows >= 0;
    }

    private void add(@Nullable Object otherDate, @Nullable Object value) {
      int order = date == null ? 1 : Values.compare(otherDate, date);
      if (order > 0) {
        date = otherDate;
        total = value;
      } else if (order == 0 && value != null) {
        total = total == null ? value : plus(total, value);
      }
    }

    @Override
    public void merge(Bytes state) {
      List<@Nullable Object> fields = ValueCodec.decode(state);
      add(requireNonNull(fields.get(0)), fields.get(1));
    }

    @Override
    public Bytes state() {
      return ValueCodec.encode(Arrays.asList(date, total));
    }

    /** SUM knows the range of its own result. */
    @Override
    public @Nullable Object result() {
      Accumulator checked = sum.newAccumulator();
      checked.ensureGroups(1);
      checked.merge(
          VectorBuilder.of(sum.stateType(), Collections.singletonList(total)), new int[1], 1);
      return checked.results(0, 1).get(0);
    }
  }
}
