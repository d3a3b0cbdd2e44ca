package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static io.halite.engine.pipeline.Plans.columns;
import static io.halite.engine.pipeline.Plans.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.BitmapCount;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.plan.WindowCall;
import io.halite.engine.sort.SortKey;
import io.halite.engine.summary.CollectSet;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Inputs large enough to be merged from many runs and dealt more than once. {@link Plans#check}
 * spills every small plan too, and compares it with the reference.
 */
class SpillTest {
  @TempDir Path folder;

  @Test
  void oneGroupSpillsIfItsKeysDictionaryIsWhatDoesNotFit() {
    Object[] entries = IntStream.range(100_000, 200_000).mapToObj(Integer::toString).toArray();
    Vector dictionary = new ObjectVector(entries, entries.length, /* ascending= */ true);
    int rows = Execution.DEFAULT_BATCH_SIZE;
    Vector[] keys = {new DictionaryVector(new int[rows], dictionary, rows)};
    Plan table = new MemorySource(List.of(DataType.VARCHAR), List.of(new Batch(keys, rows))).scan();
    AggregateCall count = AggregateCall.of(new Count(), List.of());
    Plan groups = new Plan.Aggregate(table, Plans.columns(table, 0, 1), List.of(count), false);
    Execution execution = new Execution(Plans.POOL, 1, rows, new MemoryPool(0, null));
    assertThat(Reference.rows(Plans.collect(groups, execution)))
        .containsExactly(List.of("100000", (long) rows));
  }

  @Test
  void sortsStablyInSeveralPasses() {
    for (int seed = 0; seed < 3; seed++) {
      RandomTables random = new RandomTables(seed);
      Plan table = random.table(random.types(3), 20_000, random.pick(List.of(4, 3000)));
      List<SortKey> keys =
          List.of(
              new SortKey(0, random.flip(), random.flip()),
              new SortKey(1, random.flip(), random.flip()));
      Plan sort = new Plan.Sort(table, keys, seed == 2 ? 7000 : Long.MAX_VALUE);
      Plan stable = seed == 2 ? new Plan.Project(sort, columns(sort, 0, 2)) : sort;
      assertSameWhenSpilled(stable, true);
    }
  }

  @Test
  void groupsInSeveralLevels() {
    Plan half = new CountingSource(15, 10_000).scan();
    Plan table = new Plan.Union(List.of(half, half));
    AggregateFunction sum = new Sum(DataType.BIGINT);
    List<AggregateCall> calls =
        List.of(
            AggregateCall.of(sum, columns(table, 1, 2)),
            AggregateCall.of(new Distinct(sum, List.of(DataType.BIGINT)), columns(table, 1, 2)));
    assertSameWhenSpilled(
        summary(new Plan.Aggregate(table, columns(table, 0, 1), calls, false)), false);
  }

  @ParameterizedTest
  @EnumSource
  void joinsInSeveralLevels(JoinKind kind) {
    Plan probe = new CountingSource(3, 1000).scan();
    Plan build = new CountingSource(32, 10_000).scan();
    JoinKey key = new JoinKey(column(probe, 1), column(build, 0), false);
    assertSameWhenSpilled(summary(join(kind, probe, build, key)), false);
  }

  @Test
  void aJoinReservesRoomForTheTextOfItsKeys() {
    Plan probe = Plans.of(DataType.BIGINT, 1L, 1L, 2L);
    Plan build = new CountingSource(3, 200).scan();
    for (int length : new int[] {1, 300}) {
      Expr prefix = Exprs.literal("\u6f22".repeat(length));
      Expr number = Exprs.cast(column(build, 0), DataType.VARCHAR);
      Expr text = TextFunction.CONCAT.call(prefix, number);
      Plan join = summary(join(JoinKind.INNER, probe, build, new JoinKey(text, text, false)));
      Execution execution = new Execution(Plans.POOL, 2, 200, new MemoryPool(500_000, folder));
      assertThat(Reference.rows(Plans.stream(join, execution))).isEqualTo(Plans.run(join));
      assertThat(execution.counted(Counter.BYTES_SPILLED) > 0).isEqualTo(length == 300);
    }
  }

  @Test
  void aNullKeyIsSpreadOverTheParts() {
    Plan probe = Plans.of(DataType.BIGINT, 1L, 1L, 2L);
    JoinKey absent = new JoinKey(column(probe, 0), Exprs.nullOf(DataType.BIGINT), false);
    assertSameWhenSpilled(
        summary(join(JoinKind.FULL, probe, new CountingSource(2, 10_000).scan(), absent)), false);
  }

  @ParameterizedTest
  @EnumSource
  void oneHeavyKeyIsJoinedInPieces(JoinKind kind) {
    Plan few = Plans.of(DataType.BIGINT, 1L, 1L, 2L, null);
    Plan many = new CountingSource(2, 5000).scan();
    Expr one = Exprs.literal(1L);
    assertSameWhenSpilled(
        summary(join(kind, few, many, new JoinKey(column(few, 0), one, false))), false);

    // Both sides are heavy, and the rest of the condition leaves rows of each unmatched.
    Plan probe = new CountingSource(1, 2600).scan();
    Plan build = probe;
    List<Expr> near =
        List.of(
            Exprs.equal(column(probe, 0), Exprs.column(2, DataType.BIGINT)),
            Exprs.compare(Comparison.LESS, column(probe, 0), Exprs.literal(2000L)));
    Plan.Join both = join(kind, probe, build, new JoinKey(one, one, false));
    assertSameWhenSpilled(
        summary(new Plan.Join(kind, probe, build, both.keys(), near, both.outputs())), false);
  }

  @Test
  void aKeyThatFailsOnARejectedRowIsTestedPairByPair() {
    Plan probe = Plans.of(DataType.BIGINT, 1L, 2L, 900L);
    Plan build = new CountingSource(4, 10_000).scan();
    JoinKey key =
        new JoinKey(
            Exprs.cast(column(probe, 0), DataType.SMALLINT),
            Exprs.cast(column(build, 0), DataType.SMALLINT),
            false);
    Plan.Join failing = join(JoinKind.LEFT, probe, build, key);
    Expr fits =
        Exprs.compare(Comparison.LESS, Exprs.column(1, DataType.BIGINT), Exprs.literal(1000L));
    assertSameWhenSpilled(
        new Plan.Join(
            JoinKind.LEFT, probe, build, failing.keys(), List.of(fits), failing.outputs()),
        false);
    assertThatThrownBy(() -> Plans.stream(failing, tight()))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NUMERIC_OVERFLOW);
  }

  @Test
  void aWindowSpillsByPartition() {
    Plan table = new CountingSource(20, 10_000).scan();
    assertSameWhenSpilled(summary(rank(table, List.of(0))), false);
    assertTooLarge(rank(table, List.of()), "PARTITION BY");
  }

  @Test
  void oneEnormousValueFailsWithTheRemedy() {
    Plan table = new CountingSource(4, 10_000).scan();
    AggregateCall call = AggregateCall.of(new CollectSet(DataType.BIGINT), columns(table, 0, 1));
    assertTooLarge(new Plan.Aggregate(table, List.of(), List.of(call), false), "One group");
  }

  @Test
  void sharedRowsAreReadTwiceFromDisk() {
    Plan shared = new Plan.Shared(new CountingSource(4, 2000).scan());
    assertSameWhenSpilled(new Plan.Union(List.of(shared, shared)), true);
  }

  @Test
  void aSpilledDictionaryGivesEachValueOneId() {
    for (DataType type : RandomTables.TYPES.subList(1, 6)) {
      Plan table = new RandomTables(3).table(List.of(type), 30_000, 20_000);
      Plan rows = new Plan.Union(List.of(table, table));
      BitmapCount bitmap = BitmapCount.of(List.of(type));
      ValueIds ids = new ValueIds(bitmap.dictionaryType(), new NoValues());
      Execution execution = tight();
      assertThat(Reference.rows(Plans.stream(count(rows, bitmap.withDictionary(ids)), execution)))
          .isEqualTo(Plans.run(count(rows, new Distinct(new Count(), List.of(type)))));
      assertThat(execution.counted(Counter.BYTES_SPILLED)).as("%s", type).isPositive();
    }
  }

  @Test
  void aCancelledOrAbandonedRunLeavesNothing() {
    Plan sort = descending(new CountingSource(4, 5000).scan());
    Execution execution = tight();
    try (Cursor<Batch> abandoned = PlanRunner.open(sort, execution)) {
      assertThat(abandoned.next()).isNotNull();
    }
    Cursor<Batch> cancelled = PlanRunner.open(sort, execution);
    execution.cancel("stop");
    assertThatThrownBy(cancelled::next).hasMessage("stop");
    assertThat(execution.pool().reservedBytes()).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatTakesNoFileFailsOnlyTheStatement() throws IOException {
    Path blocked = Files.createFile(folder.resolve("spill"));
    Execution execution = new Execution(Plans.POOL, 2, 500, new MemoryPool(100_000, blocked));
    Plan sort = descending(new CountingSource(4, 5000).scan());
    assertThatThrownBy(() -> Plans.stream(sort, execution))
        .hasFieldOrPropertyWithValue("code", ErrorCode.IO_ERROR)
        .hasMessageContainingAll(blocked.toString(), "memory_limit");
    assertThat(execution.pool().reservedBytes()).isZero();
    Files.delete(blocked);
    assertThat(Reference.rows(Plans.stream(sort, execution))).hasSize(20_000);
  }

  private Execution tight() {
    return new Execution(Plans.POOL, 2, 200, new MemoryPool(100_000, folder));
  }

  private void assertSameWhenSpilled(Plan plan, boolean ordered) {
    Execution execution = tight();
    List<List<Object>> rows = Reference.rows(Plans.stream(plan, execution));
    assertThat(Plans.canonical(rows, ordered).equals(Plans.canonical(Plans.run(plan), ordered)))
        .as("the same rows as in memory")
        .isTrue();
    assertThat(execution.counted(Counter.BYTES_SPILLED)).isPositive();
    assertThat(execution.pool().reservedBytes()).isZero();
    assertThat(folder).isEmptyDirectory();
  }

  private void assertTooLarge(Plan plan, String words) {
    Execution execution = tight();
    assertThatThrownBy(() -> Plans.stream(plan, execution))
        .hasFieldOrPropertyWithValue("code", ErrorCode.OUT_OF_MEMORY)
        .hasMessageContainingAll(words, "memory_limit");
    assertThat(execution.pool().reservedBytes()).isZero();
  }

  private static Plan descending(Plan table) {
    return new Plan.Sort(table, List.of(new SortKey(0, true, false)), Long.MAX_VALUE);
  }

  private static Plan count(Plan rows, AggregateFunction function) {
    return new Plan.Aggregate(
        rows, List.of(), List.of(AggregateCall.of(function, columns(rows, 0, 1))), false);
  }

  /** Each column's count and sum. */
  private static Plan summary(Plan rows) {
    List<AggregateCall> calls = new ArrayList<>();
    for (int i = 0; i < rows.types().size(); i++) {
      calls.add(AggregateCall.of(new Count(), columns(rows, i, i + 1)));
      calls.add(AggregateCall.of(new Sum(DataType.BIGINT), columns(rows, i, i + 1)));
    }
    return new Plan.Aggregate(rows, List.of(), calls, false);
  }

  private static Plan.Join join(JoinKind kind, Plan probe, Plan build, JoinKey key) {
    int width = probe.types().size();
    List<Integer> outputs =
        switch (kind) {
          case INNER, LEFT, RIGHT, FULL -> numbers(0, width + 2);
          case SEMI, ANTI -> numbers(0, width);
          case RIGHT_SEMI, RIGHT_ANTI -> numbers(width, width + 2);
        };
    return new Plan.Join(kind, probe, build, List.of(key), List.of(), outputs);
  }

  private static Plan rank(Plan table, List<Integer> partitionBy) {
    WindowCall.Edge edge = new WindowCall.Edge(WindowCall.EdgeKind.UNBOUNDED, null);
    WindowCall.Frame frame = new WindowCall.Frame(true, edge, edge, WindowCall.Exclusion.NONE);
    WindowCall rank =
        new WindowCall.Positional(
            WindowCall.Function.ROW_NUMBER, List.of(), frame, false, DataType.BIGINT);
    Plan twice = new Plan.Union(List.of(table, table));
    return new Plan.Window(twice, partitionBy, List.of(SortKey.ascending(1)), List.of(rank));
  }

  private record NoValues() implements ValueIds.Committed {
    @Override
    public int size() {
      return 0;
    }

    @Override
    public void find(Vector values, int[] ids) {
      Arrays.fill(ids, -1);
    }
  }
}
