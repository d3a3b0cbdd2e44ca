package io.halite.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.BitmapCount;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Membership;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.pipeline.CodedPlan;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Grouper;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.segment.DataFile;
import io.halite.storage.layout.LayoutShape;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Grouping by a cached layout's codes, against the operators over the same rows in memory. */
class CodedPlanTest extends StorageFixture {
  private static final List<DataType> TYPES =
      List.of(
          DataType.VARCHAR,
          DataType.INTEGER,
          DataType.decimal(38, 1),
          DataType.DATE,
          DataType.decimal(18, 0));
  private static final List<DataType> LONGS = Collections.nCopies(3, DataType.BIGINT);
  private static final List<DataType> BITMAPS =
      List.of(DataType.BIGINT, DataType.BIGINT, DataType.VARBINARY);
  private static final BitmapCount DISTINCT = BitmapCount.of(List.of(DataType.INTEGER));
  private static final int DIMENSIONS = 4;

  private Source cached(List<DataType> types, List<List<List<Object>>> files) {
    List<DataFile> written = files.stream().map(rows -> layoutFile(types, rows, 0, 1)).toList();
    Source source =
        storage.layoutSource(new LayoutShape(types, types.size() - 1, List.of()), written);
    source.splits(List.of(), Map.of(), Execution.singleThreaded()).forEach(s -> s.open().close());
    return source;
  }

  private static Expr among(int number, int column, List<DataType> types, ValueSet values) {
    return Membership.test(number, new Constraint(Exprs.column(column, types.get(column)), values));
  }

  /** Sums the last column, and takes the greatest of the second. */
  private static Plan.Aggregate aggregate(Source source, List<Expr> filters, List<Integer> keys) {
    List<DataType> types = source.types();
    int last = types.size() - 1;
    return new Plan.Aggregate(
        new Plan.Scan(source, IntStream.rangeClosed(0, last).boxed().toList(), filters),
        keys.stream().<Expr>map(key -> Exprs.column(key, types.get(key))).toList(),
        List.of(
            AggregateCall.merge(
                new Sum(DataType.decimal(18, 0)), Exprs.column(last, types.get(last))),
            AggregateCall.merge(new Extreme(true, types.get(1)), Exprs.column(1, types.get(1)))),
        false);
  }

  private static List<List<Object>> read(Cursor<Batch> cursor) {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
      for (int i = 0; i < batch.size(); i++) {
        int row = i;
        rows.add(Arrays.stream(batch.columns()).map(column -> column.get(row)).toList());
      }
    }
    return rows;
  }

  private static Cursor<Batch> coded(Plan plan, Execution execution) {
    return CodedPlan.of(plan).run(null, execution);
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 40, 300})
  void givesWhatOperatorsDo(int distinct) {
    Random random = new Random(distinct);
    List<List<List<Object>>> files = new ArrayList<>();
    for (int size : new int[] {1, 1500, 200}) {
      files.add(RandomRows.rows(TYPES, size, distinct, 0.05, random));
      files.get(files.size() - 1).sort(Values::compare);
    }
    Source layout = cached(TYPES, files);
    Source memory = MemorySource.ofRows(TYPES, files.stream().flatMap(List::stream).toList());
    for (int query = 0; query < 60; query++) {
      List<Expr> filters = new ArrayList<>();
      for (int left = random.nextInt(3); left > 0; left--) {
        int column = random.nextInt(DIMENSIONS);
        filters.add(
            among(left, column, TYPES, RandomRows.valueSet(TYPES.get(column), distinct, random)));
      }
      List<Integer> keys = random.ints(random.nextInt(4), 0, DIMENSIONS).boxed().toList();
      List<SortKey> order = new ArrayList<>();
      for (int key = 0; key < keys.size(); key++) {
        order.add(new SortKey(key, random.nextInt(6) == 0, random.nextInt(6) == 0));
      }
      Collections.shuffle(order, random);
      if (keys.isEmpty() || random.nextBoolean()) {
        order.add(0, new SortKey(keys.size() + random.nextInt(2), random.nextBoolean(), false));
      }
      long limit = random.nextBoolean() ? Long.MAX_VALUE : 1 + random.nextInt(20);
      Function<Source, Plan> plan =
          source -> new Plan.Sort(aggregate(source, filters, keys), order, limit);
      Execution byCodes = new Execution(Runnable::run, 1, 40 + random.nextInt(1000));
      Execution byScan = Execution.singleThreaded();
      assertThat(read(coded(plan.apply(layout), byCodes)))
          .isEqualTo(read(PlanRunner.open(plan.apply(memory), Execution.singleThreaded())))
          .isEqualTo(read(PlanRunner.openUncoded(plan.apply(layout), byScan)));
      assertThat(byCodes.counts()).isEqualTo(byScan.counts());
      assertThat(byCodes.pool().reservedBytes()).isZero();
    }
  }

  @Test
  void takesOtherValuesForItsMemberships() {
    Source source = cached(LONGS, List.of(numbered(0, 10)));
    Expr filter = among(0, 0, LONGS, ValueSet.NONE);
    CodedPlan plan = CodedPlan.of(aggregate(source, List.of(filter), List.of()));
    Constraint[] values = {new Constraint(filter, ValueSet.of(List.of(3L, 4L)))};
    assertThat(read(plan.run(values, Execution.singleThreaded()))).containsExactly(List.of(7L, 4L));
  }

  /** Codes of one, two and four bytes, in stretches too short to be worth a search. */
  @ParameterizedTest
  @ValueSource(ints = {200, 3000, 66_000})
  void findsOneCodeInShortStretches(int entries) {
    List<List<Object>> rows = new ArrayList<>();
    for (long row = 0; row < entries + 1001; row++) {
      rows.add(List.of(row / 30, row * 7 % entries, row));
      // So that each group is a stretch, and some have a code twice.
      if (row % 30 == 0) {
        rows.add(List.of(row / 30, 0L, 1L));
      }
    }
    rows.sort(Values::compare);
    Source source = cached(LONGS, List.of(rows));
    for (long code :
        new long[] {0, 1, 127, 128, entries - 1, (Long) rows.get(rows.size() - 1).get(1)}) {
      for (ValueSet leading : List.of(ValueSet.ALL, ValueSet.range(3L, true, 20L, true))) {
        List<Expr> filters =
            List.of(among(0, 1, LONGS, ValueSet.of(List.of(code))), among(1, 0, LONGS, leading));
        long[] wanted =
            rows.stream()
                .filter(row -> row.get(1).equals(code) && leading.contains(row.get(0)))
                .mapToLong(row -> (Long) row.get(2))
                .toArray();
        Execution run = Execution.singleThreaded();
        assertThat(read(coded(aggregate(source, filters, List.of()), run)))
            .containsExactly(
                wanted.length == 0
                    ? Arrays.asList(null, null)
                    : List.of(LongStream.of(wanted).sum(), code));
        assertThat(run.counted(Counter.ROWS_SCANNED)).isEqualTo(wanted.length);
      }
    }
  }

  /**
   * The first key leads and the second follows it. At the third scale each file's sum fits a long,
   * but not the two together, and at the last neither does.
   */
  @ParameterizedTest
  @ValueSource(longs = {1, 1L << 36, 1_400_000_000_000L, 1L << 51})
  void sumsRunsOfOneGroupInPlace(long scale) {
    List<DataType> types =
        List.of(DataType.BIGINT, DataType.BIGINT, DataType.BIGINT, DataType.decimal(38, 0));
    List<List<Object>> rows =
        LongStream.range(0, 4000)
            .mapToObj(i -> List.<Object>of(i / 1000, i / 100 * 7 % 40, i % 100, (i - 99) * scale))
            .sorted(Values::compare)
            .toList();
    Source layout = cached(types, List.of(rows.subList(0, 3450), rows.subList(3450, 4000)));
    Source memory = MemorySource.ofRows(types, rows);
    for (ValueSet days :
        List.of(ValueSet.ALL, ValueSet.range(5L, true, 60L, false), ValueSet.of(List.of(-1L)))) {
      List<Expr> filters = List.of(among(0, 2, types, days));
      for (List<Integer> keys :
          List.<List<Integer>>of(List.of(), List.of(0), List.of(1), List.of(1, 0), List.of(2))) {
        Function<Source, Plan> plan =
            source -> {
              Plan.Aggregate both = aggregate(source, filters, keys);
              return new Plan.Aggregate(
                  both.input(), both.keys(), both.calls().subList(0, 1), false);
            };
        assertThat(read(coded(plan.apply(layout), Execution.singleThreaded())))
            .containsExactlyInAnyOrderElementsOf(
                read(PlanRunner.open(plan.apply(memory), Execution.singleThreaded())));
      }
    }
    Grouper.Groups groups =
        layout
            .grouper(new Grouper.Columns(new int[0], new int[] {1}, new int[] {3}, true))
            .group(new ValueSet[0], any -> true, Execution.singleThreaded());
    assertThat(groups.sums() != null).as("in place").isEqualTo(scale <= 1L << 36);
  }

  @Test
  void leavesNullsAndTheLeastLongToAccumulators() {
    for (Long odd : Arrays.asList(null, Long.MIN_VALUE)) {
      List<List<Object>> other = List.of(Arrays.asList(1L, 1L, odd), Arrays.asList(2L, 2L, odd));
      Source source = cached(LONGS, List.of(List.of(List.of(1L, 1L, -1L)), other));
      Plan.Aggregate both = aggregate(source, List.of(), List.of(0));
      Plan sum = new Plan.Aggregate(both.input(), both.keys(), both.calls().subList(0, 1), false);
      Object first = odd == null ? -1L : BigInteger.valueOf(odd).subtract(BigInteger.ONE);
      assertThat(read(coded(sum, Execution.singleThreaded())))
          .containsExactly(List.of(1L, first), Arrays.asList(2L, odd));
    }
  }

  @Test
  void leavesToOperatorsWhatItCannotDoCheaplyAndCountsNothing() {
    List<List<Object>> rows = numbered(0, 3000);
    Source absent =
        storage.layoutSource(
            new LayoutShape(LONGS, 2, List.of()), List.of(layoutFile(LONGS, rows, 0, 1)));
    Source source = cached(LONGS, List.of(rows));
    Execution run = Execution.singleThreaded();
    assertThat(coded(aggregate(absent, List.of(), List.of(0)), run)).as("not cached").isNull();
    assertThat(coded(aggregate(source, List.of(), List.of(0, 1)), run)).as("sparse").isNull();
    assertThat(run.counts()).containsOnly(0);
    Execution tiny = new Execution(Runnable::run, 1, 10);
    assertThat(coded(aggregate(source, List.of(), List.of(0)), tiny)).as("many rows").isNull();
    Execution cramped = new Execution(Runnable::run, 1, 100);
    cramped.pool().setLimit(1000);
    assertThat(coded(aggregate(source, List.of(), List.of(0)), cramped)).as("no memory").isNull();
    assertThat(CodedPlan.of(aggregate(source, List.of(), List.of(2)))).as("no codes").isNull();
  }

  @Test
  void mergesLargeDictionariesOnceQueriesHavePaidForIt() {
    Source source = cached(LONGS, List.of(numbered(0, 1000), numbered(900, 1900)));
    Expr filter = among(0, 0, LONGS, ValueSet.range(850L, true, 950L, false));
    Plan plan = aggregate(source, List.of(filter), List.of(1));
    assertThat(coded(plan, Execution.singleThreaded())).isNull();
    assertThat(read(coded(plan, Execution.singleThreaded())))
        .isEqualTo(
            LongStream.range(850, 950)
                .mapToObj(key -> List.of(key, key < 900 ? key : 2 * key, key))
                .toList());
  }

  @Test
  void mergesBitmapsIfItHasRoomForThem() {
    // Day d has the multiples of 3 from 300 d on, a thousand of them, and the last has none.
    List<List<Object>> rows = new ArrayList<>();
    for (long day = 0; day < 60; day++) {
      Object ids = day == 59 ? null : bitmap(LongStream.range(100 * day, 100 * day + 1000), 3);
      rows.add(Arrays.asList(day / 30, day, ids));
    }
    Source source = cached(BITMAPS, List.of(rows.subList(0, 40), rows.subList(40, 60)));
    Plan byMonth = distinct(source, ValueSet.ALL, List.of(Exprs.column(0, DataType.BIGINT)));
    Execution byCodes = Execution.singleThreaded();
    Execution byScan = Execution.singleThreaded();
    assertThat(read(coded(byMonth, byCodes)))
        .containsExactly(List.of(0L, 3900L), List.of(1L, 3800L))
        .isEqualTo(read(PlanRunner.openUncoded(byMonth, byScan)));
    assertThat(byCodes.counts()).isEqualTo(byScan.counts());
    assertThat(byCodes.pool().reservedBytes()).isZero();
    for (long day : new long[] {59, 60}) {
      Plan none = distinct(source, ValueSet.of(List.of(day)), List.of());
      assertThat(read(coded(none, byCodes))).containsExactly(List.of(0L));
    }

    Execution cramped = Execution.singleThreaded();
    cramped.pool().setLimit(500_000);
    assertThat(coded(byMonth, cramped)).as("no memory").isNull();
    assertThat(cramped.counts()).containsOnly(0);
    assertThat(cramped.pool().reservedBytes()).isZero();
    assertThat(coded(byMonth, new Execution(Runnable::run, 1, 10))).as("many rows").isNull();
  }

  @Test
  void leavesLargeBitmapsToOperators() {
    Object ids = bitmap(LongStream.range(0, 50_000), 20);
    List<List<Object>> rows = LongStream.range(0, 50).mapToObj(i -> List.of(0L, i, ids)).toList();
    Plan plan = distinct(cached(BITMAPS, List.of(rows)), ValueSet.ALL, List.of());
    assertThat(coded(plan, Execution.singleThreaded())).isNull();
    assertThat(read(PlanRunner.open(plan, Execution.singleThreaded())))
        .containsExactly(List.of(50_000L));
  }

  private static Object bitmap(LongStream numbers, int step) {
    long[] ids = numbers.map(number -> number * step).toArray();
    Accumulator set = DISTINCT.newAccumulator();
    set.ensureGroups(1);
    set.addUngrouped(new Vector[] {new LongVector(ids, null, ids.length)}, ids.length);
    return set.states(0, 1).get(0);
  }

  private static Plan distinct(Source source, ValueSet days, List<Expr> keys) {
    return new Plan.Aggregate(
        new Plan.Scan(source, List.of(0, 1, 2), List.of(among(0, 1, BITMAPS, days))),
        keys,
        List.of(AggregateCall.merge(DISTINCT, Exprs.column(2, DataType.VARBINARY))),
        false);
  }

  private static List<List<Object>> numbered(int from, int to) {
    return LongStream.range(from, to).mapToObj(i -> List.<Object>of(i, i, i)).toList();
  }
}
