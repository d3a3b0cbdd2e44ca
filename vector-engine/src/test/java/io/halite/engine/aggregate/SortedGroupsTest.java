package io.halite.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Exprs;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Groups that are set aside and merged by rank, against a tree of the same rows. */
class SortedGroupsTest {
  private static final int BATCH = 16;
  private static final List<DataType> TYPES =
      List.of(DataType.VARCHAR, DataType.BIGINT, DataType.BIGINT, DataType.DOUBLE);
  private static final Groups GROUPS =
      Groups.merging(TYPES, List.of(new Count(), new Sum(DataType.BIGINT)));
  private static final int[] ORDER = {2, 0, 3, 1};

  private final List<Batch> batches = new ArrayList<>();

  /** Few values are marked in a grid, and many are sorted. A NULL unpacks the sums. */
  @ParameterizedTest
  @CsvSource({"3, false", "9, false", "9, true", "200, false", "100000, true"})
  void mergesSortsAndRollsUp(int values, boolean nullSums) {
    Execution execution = new Execution(Runnable::run, 1, BATCH);
    SortedGroups sorted = fill(values, nullSums, execution).finishSorted(ORDER);
    assertThat(rows(sorted.rows(), ORDER)).isEqualTo(expected(ORDER));

    Groups fewer =
        Groups.merging(TYPES.subList(0, 2), List.of(new Count(), new Sum(DataType.BIGINT)));
    int[] order = {1, 0};
    SortedGroups rolled = sorted.rollUp(new int[] {0, 1, 4, 5}, fewer, order, execution);
    assertThat(rows(rolled.rows(), order)).isEqualTo(expected(order));
  }

  /** Keys that hardly repeat go past the table, and few of them end in a grid. */
  @ParameterizedTest
  @CsvSource({"50, 99", "50, 9000000000000000000", "400, 99", "100000, 99"})
  void keepsRowsThatDoNotMergeAsTheyAre(int values, long largest) {
    Groups groups =
        new Groups(
            List.of(Exprs.column(0, DataType.BIGINT), Exprs.column(1, DataType.BIGINT)),
            List.of(
                AggregateCall.of(new Count(), List.of()),
                AggregateCall.of(
                    new Sum(DataType.BIGINT), List.of(Exprs.column(5, DataType.BIGINT)))));
    Grouping grouping = Grouping.sorting(groups, new Execution(Runnable::run, 1, BATCH));
    BatchSink sink = grouping.newSink();
    Random random = new Random(values);
    Vector ones = column(DataType.BIGINT, () -> 1L);
    for (int i = 0; i < 600; i++) {
      // Sums past 64 bits come while rows are passed, and NULLs once all else has been tried.
      long limit = i > 20 && i < 100 ? largest : 99;
      boolean hasNulls = i == 550;
      Vector[] columns = {
        column(DataType.BIGINT, () -> random.nextLong(values)),
        column(DataType.BIGINT, () -> random.nextInt(99) == 0 ? null : random.nextLong(values)),
        ones,
        ones,
        ones,
        column(DataType.BIGINT, () -> hasNulls ? null : limit - random.nextLong(9))
      };
      batches.add(new Batch(columns, BATCH));
      sink.add(batches.get(i));
    }
    int[] order = {1, 0};
    assertThat(rows(grouping.finishSorted(order).rows(), order)).isEqualTo(expected(order));
  }

  @Test
  void groupsThatWereSetAsideAreNotLostToAnUnsortedFinish() {
    List<List<Object>> rows =
        rows(fill(9, false, new Execution(Runnable::run, 1, BATCH)).finish(true), ORDER);
    rows.sort(Values::compare);
    assertThat(rows).isEqualTo(expected(ORDER));
  }

  private Grouping fill(int values, boolean nullSums, Execution execution) {
    Random random = new Random(values);
    Grouping grouping = Grouping.sorting(GROUPS, execution);
    List<BatchSink> sinks = List.of(grouping.newSink(), grouping.newSink());
    for (int i = 0; i < 150; i++) {
      // The last key keeps gaining values, as a time does, so no table becomes a grid.
      double time = i / 2 - 20;
      boolean hasNulls = nullSums && i > 70;
      Vector[] columns = {
        column(
            DataType.VARCHAR, () -> random.nextInt(9) == 0 ? null : "t" + random.nextInt(values)),
        column(DataType.BIGINT, () -> random.nextInt(9) == 0 ? null : -random.nextLong(values)),
        column(DataType.BIGINT, () -> random.nextLong(values)),
        column(DataType.DOUBLE, () -> time - random.nextInt(values > 3 ? values : 1)),
        column(DataType.BIGINT, () -> 1L),
        column(DataType.BIGINT, () -> hasNulls && random.nextBoolean() ? null : random.nextLong(99))
      };
      batches.add(new Batch(columns, BATCH));
      sinks.get(i % 2).add(batches.get(i));
    }
    return grouping;
  }

  private static Vector column(DataType type, Supplier<Object> value) {
    return VectorBuilder.of(type, IntStream.range(0, BATCH).mapToObj(row -> value.get()).toList());
  }

  private List<List<Object>> expected(int[] keys) {
    Map<List<Object>, List<Object>> groups = new TreeMap<>(Values::compare);
    for (Batch batch : batches) {
      for (int row = 0; row < batch.size(); row++) {
        groups.merge(
            row(batch, row, keys),
            row(batch, row, new int[] {4, 5}),
            (a, b) -> Arrays.asList(plus(a.get(0), b.get(0)), plus(a.get(1), b.get(1))));
      }
    }
    List<List<Object>> rows = new ArrayList<>();
    groups.forEach(
        (key, states) -> rows.add(Stream.concat(key.stream(), states.stream()).toList()));
    return rows;
  }

  private static Object plus(Object a, Object b) {
    return a == null || b == null
        ? (a == null ? b : a)
        : Values.unscaled(Values.toBigInteger(a).add(Values.toBigInteger(b)));
  }

  private static List<List<Object>> rows(Rows rows, int[] keys) {
    int[] columns =
        IntStream.concat(Arrays.stream(keys), IntStream.of(keys.length, keys.length + 1)).toArray();
    List<List<Object>> all = new ArrayList<>();
    rows.forEach(
        batch -> IntStream.range(0, batch.size()).forEach(i -> all.add(row(batch, i, columns))));
    return all;
  }

  private static List<Object> row(Batch batch, int row, int[] columns) {
    return Arrays.stream(columns).mapToObj(column -> batch.column(column).get(row)).toList();
  }
}
