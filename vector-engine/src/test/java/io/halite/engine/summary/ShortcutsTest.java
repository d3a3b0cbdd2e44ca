package io.halite.engine.summary;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.expr.value.ValueCodec;
import io.halite.engine.sort.SortKey;
import io.halite.engine.summary.OrderedValues.Part;
import io.halite.engine.vector.TextVectors;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigInteger;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.apache.datasketches.hll.Union;
import org.junit.jupiter.api.Test;

/** Each quick way to accumulate gives exactly what the plain way does, to the sign of a zero. */
class ShortcutsTest {
  private static final int GROUPS = 3;
  private static final int TRIALS = 1500;
  private static final DataType WIDE = DataType.decimal(30, 0);
  private static final List<DataType> TYPES =
      List.of(DataType.BIGINT, DataType.DOUBLE, DataType.VARCHAR, WIDE);
  private static final Map<DataType, List<Object>> VALUES =
      Map.of(
          DataType.BIGINT,
          Arrays.asList(0L, null, Long.MAX_VALUE, Long.MIN_VALUE, -1L, 7L),
          DataType.DOUBLE,
          Arrays.asList(-0.0, 0.0, null, Double.NaN, -1.5, Double.POSITIVE_INFINITY),
          DataType.VARCHAR,
          Arrays.asList("😀", "\uFFFD", null, "", "é", "a", "ab"),
          WIDE,
          Arrays.asList(1L, -1L, null, 5L, BigInteger.TEN.pow(25)));

  private final Random random = new Random(1);

  private record Input(Vector[] arguments, int[] groups) {}

  @Test
  void valueAtAnExtreme() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<DataType> types = types(2);
      ValueAtExtreme function = new ValueAtExtreme(random.nextBoolean(), types.get(0));
      assertAgrees(function, new Summaries(function), types, value -> value);
    }
  }

  @Test
  void listsAndTheirEnds() {
    for (int trial = 0; trial < 2 * TRIALS; trial++) {
      List<DataType> types = types(1 + random.nextInt(3));
      List<SortKey> order = new ArrayList<>();
      for (int key = 1; key < types.size(); key++) {
        order.add(new SortKey(key, random.nextBoolean(), random.nextBoolean()));
      }
      Part part = List.of(Part.ALL, Part.FIRST, Part.LAST).get(trial % 3);
      OrderedValues function =
          new OrderedValues(types.get(0), order, part == Part.ALL && random.nextBoolean(), part);
      assertAgrees(
          function,
          boxedRows(function),
          types,
          all -> {
            List<?> list = (List<?>) all;
            int from = part == Part.LAST ? list.size() - 1 : 0;
            return part == Part.ALL ? list : list.subList(from, from + 1);
          });
    }
  }

  @Test
  void commonestValue() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<DataType> types = types(1);
      OrderedValues function =
          new OrderedValues(types.get(0), List.of(SortKey.ascending(0)), true, Part.COMMONEST);
      assertAgrees(
          function,
          boxedRows(function),
          types,
          all -> Arrays.asList(ListStatistic.mode((List<?>) all)));
    }
  }

  @Test
  void setOfValues() {
    for (int trial = 0; trial < TRIALS; trial++) {
      List<DataType> types = types(1);
      CollectSet function = new CollectSet(types.get(0));
      assertAgrees(function, new Summaries(function), types, set -> set);
    }
  }

  @Test
  void extremeText() {
    for (int trial = 0; trial < TRIALS; trial++) {
      boolean isMax = random.nextBoolean();
      OrderedValues sorted =
          new OrderedValues(
              DataType.VARCHAR, List.of(new SortKey(0, isMax, false)), true, Part.ALL);
      assertAgrees(
          new Extreme(isMax, DataType.VARCHAR),
          boxedRows(sorted),
          List.of(DataType.VARCHAR),
          all -> ((List<?>) all).get(0));
    }
  }

  @Test
  void positionsAmongUnsortedNumbers() {
    long[] edges = {Long.MAX_VALUE, Long.MIN_VALUE, 0, -1};
    for (int trial = 0; trial < TRIALS; trial++) {
      long[] values = new long[1 + random.nextInt(400)];
      int kind = trial % 4;
      int spread = 1 + random.nextInt(edges.length);
      Arrays.setAll(
          values,
          i ->
              switch (kind) {
                case 0 -> random.nextLong();
                case 1 -> edges[random.nextInt(spread)];
                case 2 -> Math.min(i, values.length - i);
                default -> random.nextInt(20);
              });
      UnsortedNumbers numbers = new UnsortedNumbers(LongBuffer.wrap(values));
      Arrays.sort(values);
      for (int at = random.nextInt(values.length); at < values.length; ) {
        assertThat(numbers.at(at)).isEqualTo(values[at]);
        at += random.nextBoolean() ? random.nextInt(2) : random.nextInt(200);
      }
    }
  }

  @Test
  void sketchesAreAsTheLibraryAloneMakesThem() {
    for (int size : new int[] {5, 300, 500, 1500, 60_000}) {
      for (DataType type : List.of(DataType.BIGINT, DataType.VARCHAR, DataType.DOUBLE)) {
        Union expected = new Union(12);
        List<Object> values = new ArrayList<>();
        for (int i = 0; i < 3 * size; i++) {
          long number = random.nextInt(size) - 3L;
          Object value =
              type.equals(DataType.VARCHAR)
                  ? "é".repeat((int) (number & 15)) + number
                  : type.isFloating() ? (Object) (number / 4.0) : (Object) number;
          values.add(value);
          if (value instanceof Long) {
            expected.update(number);
          } else {
            expected.update(ValueCodec.encode(List.of(value)).array());
          }
        }
        Vector flat = VectorBuilder.of(type, values);
        for (Vector form :
            List.of(flat, type.equals(DataType.VARCHAR) ? TextVectors.of(flat) : flat)) {
          Accumulator sketch = new ApproximateCount().newAccumulator();
          sketch.ensureGroups(1);
          sketch.addUngrouped(new Vector[] {form}, form.size());
          assertThat(sketch.states(0, 1).get(0))
              .isEqualTo(new Bytes(expected.toCompactByteArray()));
        }
      }
    }
  }

  /** Keys that change nothing keep it from every shortcut. */
  private static Accumulator boxedRows(OrderedValues function) {
    List<SortKey> order = new ArrayList<>(function.order());
    order.addAll(List.of(SortKey.ascending(0), SortKey.ascending(0)));
    return function.orderedBy(order).stored().newAccumulator();
  }

  private List<DataType> types(int count) {
    return random.ints(count, 0, TYPES.size()).mapToObj(TYPES::get).toList();
  }

  private Input input(List<DataType> types) {
    int count = 1 + random.nextInt(9);
    Vector[] arguments = new Vector[types.size()];
    for (int i = 0; i < arguments.length; i++) {
      List<Object> some = VALUES.get(types.get(i));
      int[] picks = random.ints(count, 0, 1 + random.nextInt(some.size())).toArray();
      Vector flat =
          VectorBuilder.of(types.get(i), Arrays.stream(picks).mapToObj(some::get).toList());
      boolean asBytes = types.get(i).equals(DataType.VARCHAR) && random.nextBoolean();
      arguments[i] = asBytes ? TextVectors.of(flat) : flat;
    }
    return new Input(arguments, random.ints(count, 0, GROUPS).toArray());
  }

  /** Rows arrive as they are, in states and in other accumulators, and results are read between. */
  private void assertAgrees(
      AggregateFunction function,
      Accumulator plain,
      List<DataType> types,
      UnaryOperator<Object> read) {
    Accumulator quick = function.newAccumulator();
    quick.ensureGroups(GROUPS);
    plain.ensureGroups(GROUPS);
    int[] turned = {1, 2, 0};
    for (int left = random.nextInt(5); left >= 0; left--) {
      Input input = input(types);
      int count = input.groups.length;
      int[] finalGroups = Arrays.stream(input.groups).map(group -> turned[group]).toArray();
      plain.add(input.arguments, finalGroups, count);
      Accumulator other = function.newAccumulator();
      other.ensureGroups(GROUPS);
      other.add(input.arguments, input.groups, count);
      switch (random.nextInt(3)) {
        case 0 -> quick.add(input.arguments, finalGroups, count);
        case 1 -> quick.absorb(other, turned, GROUPS);
        default -> quick.merge(other.states(0, GROUPS), turned, GROUPS);
      }
      for (int group = 0; group < GROUPS && (left == 0 || random.nextInt(3) == 0); group++) {
        Object all = plain.results(group, group + 1).get(0);
        Object expected = all == null ? null : read.apply(all);
        Object actual = quick.results(group, group + 1).get(0);
        assertThat(Values.compareWithSigns(actual, expected))
            .as("%s of %s: %s, not %s", function, types, actual, expected)
            .isZero();
      }
    }
  }
}
