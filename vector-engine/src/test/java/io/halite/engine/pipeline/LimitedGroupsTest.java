package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static io.halite.engine.pipeline.Plans.columns;
import static io.halite.engine.pipeline.Plans.inParts;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.aggregate.Extreme;
import io.halite.engine.aggregate.FirstGroups;
import io.halite.engine.aggregate.SingleValue;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.MathFunction;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LimitedGroupsTest {
  private static final List<DataType> KEY_TYPES =
      List.of(DataType.INTEGER, DataType.BIGINT, DataType.VARCHAR, RandomTables.WIDE);
  private static final AggregateCall COUNT = AggregateCall.of(new Count(), List.of());

  private final Plan numbers = new CountingSource(1, 10).scan();
  private final Expr number = column(numbers, 0);
  private final Expr failing = Arithmetic.MODULO.call(DataType.BIGINT, Exprs.literal(7), number);
  private final Plan.Aggregate plain = group(numbers, List.of(number), COUNT);

  @Test
  void givesTheFirstGroupsAsTheReferenceDoes() {
    int trimmed = 0;
    for (int seed = 0; seed < 120; seed++) {
      RandomTables random = new RandomTables(seed);
      Plan.Aggregate whole = randomAggregate(random);
      Plan.Aggregate run = seed % 3 == 0 ? inParts(whole, whole.keys().size()) : whole;
      List<SortKey> order = randomOrder(random, whole);
      Plan.Sort sort = new Plan.Sort(run, order, 1 + random.below(12));
      Plans.check(seed, sort, Reference.run(sort.withInput(whole)), true);

      Profile profile = new Profile();
      PlanRunner.open(sort, new Execution(Runnable::run, 1, 5), profile).close();
      trimmed += profile.rows(run) < Reference.run(whole).size() ? 1 : 0;
    }
    assertThat(trimmed).isGreaterThan(60);
  }

  /** In descending order, every row displaces a group. */
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void staysSmallAndNeverSpills(boolean descending) {
    Plan rows = new CountingSource(4, 5_000).scan();
    Plan groups = group(rows, columns(rows, 0, 2), COUNT);
    List<SortKey> order = List.of(new SortKey(0, descending, false));
    Execution execution = new Execution(Plans.POOL, 2, 100, new MemoryPool(60_000, null));
    List<List<Object>> first =
        Reference.rows(Plans.stream(new Plan.Sort(groups, order, 2), execution));
    assertThat(first)
        .isEqualTo(
            descending
                ? List.of(List.of(19_999L, 19_999L, 1L), List.of(19_998L, 19_998L, 1L))
                : List.of(List.of(0L, 0L, 1L), List.of(1L, 1L, 1L)));
    assertThat(execution.counted(Counter.BYTES_SPILLED)).isZero();

    Plans.stream(new Plan.Sort(groups, List.of(SortKey.ascending(2)), 2), execution);
    assertThat(execution.counted(Counter.BYTES_SPILLED)).isPositive();
  }

  @Test
  void takesKeysThroughProjectionsThatCannotFail() {
    Plan swapped = new Plan.Project(plain, List.of(column(plain, 1), column(plain, 0)));
    assertThat(limited(swapped, 1)).isNotNull();
    assertThat(limited(swapped, 0)).isNull();
    assertThat(limited(new Plan.Project(plain, List.of(number, failing)), 0)).isNull();
  }

  @Test
  void refusesALongList() {
    List<SortKey> order = List.of(SortKey.ascending(0));
    assertThat(limited(new Plan.Sort(plain, order, FirstGroups.MAX_LIMIT))).isNotNull();
    assertThat(limited(new Plan.Sort(plain, order, FirstGroups.MAX_LIMIT + 1))).isNull();
  }

  @Test
  void refusesAStepThatSeesOtherGroups() {
    assertThat(limited(new Plan.Filter(plain, List.of(Exprs.isNotNull(number))), 0)).isNull();
    assertThat(limited(new Plan.Window(plain, List.of(), List.of(), List.of()), 0)).isNull();
    assertThat(limited(new Plan.Shared(plain), 0)).isNull();
    assertThat(limited(new Plan.Union(List.of(plain, plain)), 0)).isNull();
  }

  @Test
  void refusesWhatCouldFailInAGroupThatIsDropped() {
    Expr wide = Exprs.cast(number, RandomTables.WIDE);
    for (AggregateCall call :
        List.of(
            call(new Sum(wide.type()), wide),
            call(new Sum(DataType.BIGINT), failing),
            call(new SingleValue(DataType.BIGINT), number),
            COUNT.withFilter(Exprs.isNull(failing)))) {
      assertThat(limited(group(numbers, List.of(number), call), 0)).as("%s", call).isNull();
    }
    assertThat(limited(group(numbers, List.of(number, failing), COUNT), 0)).isNull();
  }

  @Test
  void refusesKeysThatAreRandomOrMayTieAndDiffer() {
    Expr random = Exprs.call(MathFunction.RANDOM, DataType.DOUBLE);
    assertThat(limited(group(numbers, List.of(number, random), COUNT), 0)).isNull();
    for (DataType type :
        List.of(DataType.DOUBLE, DataType.INTERVAL, DataType.array(DataType.DOUBLE))) {
      Plan groups = group(numbers, List.of(number, Exprs.nullOf(type)), COUNT);
      assertThat(limited(groups, 0)).isNotNull();
      assertThat(limited(groups, 1)).isNull();
    }
  }

  @Test
  void leavesWholeAPartThatCanFailOrHasFinerGroups() {
    Plan.Aggregate pairs = group(numbers, columns(numbers, 0, 2), COUNT);
    Plan.Aggregate sums = group(numbers, List.of(number), call(new Sum(DataType.BIGINT), failing));
    assertThat(limited(inParts(pairs, 2), 0).byAggregate()).hasSize(3);
    assertThat(limited(inParts(pairs, 1), 0).byAggregate()).hasSize(1);
    assertThat(limited(inParts(sums, 1), 0).byAggregate()).hasSize(1);
  }

  private static LimitedGroups limited(Plan input, int column) {
    return limited(new Plan.Sort(input, List.of(SortKey.ascending(column)), 3));
  }

  private static LimitedGroups limited(Plan.Sort sort) {
    return LimitedGroups.of(sort, new CutoffPass(ValueSet.ALL));
  }

  private static Plan.Aggregate group(Plan input, List<Expr> keys, AggregateCall call) {
    return new Plan.Aggregate(input, keys, List.of(call), false);
  }

  private static AggregateCall call(AggregateFunction function, Expr argument) {
    return AggregateCall.of(function, List.of(argument));
  }

  private static Plan.Aggregate randomAggregate(RandomTables random) {
    List<DataType> types = new ArrayList<>(List.of(DataType.INTEGER, random.pick(KEY_TYPES)));
    types.addAll(random.types(random.below(3)));
    Plan table = random.table(types, 250, random.pick(List.of(4, 20, 200)));
    Expr value = column(table, 0);
    List<AggregateCall> choices =
        List.of(
            COUNT,
            COUNT.withFilter(Exprs.isNull(value)),
            call(new Count(), value),
            call(new Sum(value.type()), value),
            call(new Extreme(true, types.get(1)), column(table, 1)),
            call(new Distinct(new Count(), List.of(value.type())), value));
    List<AggregateCall> calls = new ArrayList<>();
    for (int left = random.below(4); left > 0; left--) {
      calls.add(random.pick(choices));
    }
    return new Plan.Aggregate(table, columns(table, 1, types.size()), calls, false);
  }

  /** The first key, perhaps the last column, and then all the keys, since SQL leaves ties open. */
  private static List<SortKey> randomOrder(RandomTables random, Plan.Aggregate groups) {
    List<Integer> columns = new ArrayList<>(Plans.numbers(0, groups.keys().size()));
    if (random.flip()) {
      columns.add(1, groups.types().size() - 1);
    }
    return columns.stream().map(key -> new SortKey(key, random.flip(), random.flip())).toList();
  }
}
