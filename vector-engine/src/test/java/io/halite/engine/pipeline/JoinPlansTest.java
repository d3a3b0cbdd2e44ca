package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static io.halite.engine.pipeline.Plans.columns;
import static io.halite.engine.pipeline.Plans.numbers;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JoinPlansTest {
  @ParameterizedTest
  @EnumSource
  void joinsAsTheReferenceDoes(JoinKind kind) {
    for (int seed = 0; seed < 80; seed++) {
      RandomTables random = new RandomTables(seed * 8L + kind.ordinal());
      List<DataType> types = random.types(3);
      int distinct = random.pick(List.of(3, 10, 90));
      Plan probe = random.table(types, random.pick(List.of(0, 3, 80, 80)), distinct);
      Plan build = random.table(types, random.pick(List.of(0, 1, 20, 60)), distinct);
      int keys = random.below(4);
      if (random.flip()) {
        Plan unique = new Plan.Aggregate(build, columns(build, 0, 3), List.of(), false);
        build =
            new Plan.Filter(unique, columns(build, 0, 3).stream().map(Exprs::isNotNull).toList());
      }
      Plans.check(seed, join(random, kind, probe, build, keys), false);
    }
  }

  @ParameterizedTest
  @EnumSource
  void joinsOnRangesAsTheReferenceDoes(JoinKind kind) {
    List<Comparison> inequalities =
        List.of(
            Comparison.LESS,
            Comparison.LESS_OR_EQUAL,
            Comparison.GREATER,
            Comparison.GREATER_OR_EQUAL);
    for (int seed = 0; seed < 30; seed++) {
      RandomTables random = new RandomTables(seed * 8L + kind.ordinal());
      DataType type = random.pick(List.of(DataType.INTEGER, DataType.BIGINT, DataType.DOUBLE));
      List<DataType> types = List.of(DataType.INTEGER, type, type);
      int distinct = random.pick(List.of(3, 40));
      Plan probe = random.table(types, 25, distinct);
      Plan build = random.table(types, random.pick(List.of(16, 63, 64, 90)), distinct);
      List<Expr> conjuncts = new ArrayList<>();
      for (int left = random.below(3); left >= 0; left--) {
        Expr probed = column(probe, 1 + random.below(2));
        Expr built = Exprs.column(4 + random.below(2), type);
        Comparison comparison = random.pick(inequalities);
        conjuncts.add(
            random.flip()
                ? Exprs.test(comparison, probed, built)
                : Exprs.test(comparison, built, probed));
      }
      Plan.Join join = join(random, kind, probe, build, distinct == 3 ? random.below(2) : 0);
      Plans.check(
          seed, new Plan.Join(kind, probe, build, join.keys(), conjuncts, join.outputs()), false);
    }
  }

  @Test
  void aJoinOnRangesOfManyRowsIsWithinReach() {
    int rows = 400_000;
    Plan table = new CountingSource(1, rows).scan();
    Expr start = Exprs.column(table.types().size(), DataType.BIGINT);
    Expr end = Arithmetic.ADD.call(DataType.BIGINT, start, Exprs.literal(2L));
    List<Expr> between =
        List.of(
            Exprs.test(Comparison.GREATER_OR_EQUAL, column(table, 0), start),
            Exprs.test(Comparison.LESS, column(table, 0), end));
    Plan pairs = new Plan.Join(JoinKind.INNER, table, table, List.of(), between, List.of(0));
    assertThat(Plans.run(pairs)).hasSize(2 * rows - 1);
  }

  @Test
  void keysPushedThroughOtherOperatorsChangeNoAnswer() {
    for (int seed = 0; seed < 300; seed++) {
      RandomTables random = new RandomTables(seed);
      DataType type = random.pick(RandomTables.TYPES);
      List<DataType> types = List.of(type, type, type);
      Plan plan = random.table(types, 60, 12);
      for (int depth = 0; depth < 3; depth++) {
        Plan other = random.table(types, 8, 12);
        JoinKind kind = random.flip() ? JoinKind.INNER : random.pick(List.of(JoinKind.values()));
        plan =
            random.below(4) == 0
                ? join(random, kind, other, plan, 1)
                : join(random, kind, plan, other, 1);
        int width = plan.types().size();
        List<Expr> picked = new ArrayList<>();
        while (picked.size() < 3) {
          picked.add(column(plan, random.below(width)));
        }
        plan = new Plan.Project(plan, picked);
        plan = random.below(4) == 0 ? new Plan.Union(List.of(plan, other)) : plan;
      }
      Plans.check(seed, plan, false);
    }
  }

  @Test
  void aScanDecodesOnlyTheRowsThatCanMatch() {
    CountingSource facts = new CountingSource(4, 1000);
    Object[] keys = LongStream.range(1, 41).map(key -> key * 50).boxed().toArray();
    assertThat(Plans.run(lookUp(JoinKind.INNER, facts, keys))).hasSize(40);
    assertThat(facts.constraints.get(0)).isEqualTo(ValueSet.range(50L, true, 2000L, true));
    assertThat(facts.secondColumnValues).hasValue(40);
  }

  @Test
  void keysDropGroupsBeforeTheyAreAggregated() {
    CountingSource facts = new CountingSource(4, 1000);
    List<Expr> second = List.of(column(facts.scan(), 1));
    Plan sums = groupedLookUp(facts.scan(), AggregateCall.of(new Sum(DataType.BIGINT), second), 0);

    assertThat(Plans.run(sums)).containsExactly(List.of(5L, 5L));
    assertThat(facts.secondColumnValues).hasValue(1);
  }

  @Test
  void keysOfAnAggregatesResultDropNoRow() {
    Plan twice = Plans.of(DataType.BIGINT, 1L, 1L, 1L, 1L, 1L, 5L);

    assertThat(Plans.run(groupedLookUp(twice, AggregateCall.of(new Count(), List.of()), 1)))
        .containsExactly(List.of(1L, 5L));
  }

  @Test
  void keysSpareNoGroupWhoseSumOverflows() {
    DataType wide = DataType.decimal(38, 0);
    List<Object> large = List.of(1L, BigInteger.TEN.pow(38).subtract(BigInteger.ONE));
    Plan facts =
        MemorySource.ofRows(List.of(DataType.BIGINT, wide), List.of(large, large, List.of(5L, 5L)))
            .scan();
    AggregateCall sum = AggregateCall.of(new Sum(wide), List.of(column(facts, 1)));

    assertThatThrownBy(() -> Plans.run(groupedLookUp(facts, sum, 0)))
        .hasFieldOrPropertyWithValue("code", ErrorCode.NUMERIC_OVERFLOW);
  }

  /** The groups of the facts' first column that have a 5 in this column. */
  private static Plan groupedLookUp(Plan facts, AggregateCall call, int joined) {
    Plan groups = new Plan.Aggregate(facts, List.of(column(facts, 0)), List.of(call), false);
    Plan build = Plans.of(DataType.BIGINT, 5L);
    JoinKey key = new JoinKey(column(groups, joined), column(build, 0), false);
    return new Plan.Join(JoinKind.INNER, groups, build, List.of(key), List.of(), numbers(0, 2));
  }

  @Test
  void anOuterJoinPushesNoKeys() {
    CountingSource facts = new CountingSource(2, 100);
    assertThat(Plans.run(lookUp(JoinKind.LEFT, facts, 5L))).hasSize(200);
    assertThat(facts.constraints).isEmpty();
  }

  @Test
  void anEmptyBuildSideSkipsTheProbe() {
    CountingSource facts = new CountingSource(2, 100);
    assertThat(Plans.run(lookUp(JoinKind.INNER, facts))).isEmpty();
    assertThat(facts.opened).hasValue(0);
  }

  private static Plan lookUp(JoinKind kind, CountingSource facts, Object... keys) {
    Plan build = Plans.of(DataType.BIGINT, keys);
    JoinKey key = new JoinKey(column(facts.scan(), 0), column(build, 0), false);
    return new Plan.Join(kind, facts.scan(), build, List.of(key), List.of(), numbers(0, 3));
  }

  /** Both sides have three columns, of the same types. */
  private static Plan.Join join(
      RandomTables random, JoinKind kind, Plan probe, Plan build, int keyCount) {
    List<JoinKey> keys = new ArrayList<>();
    for (int i = 0; i < keyCount; i++) {
      keys.add(new JoinKey(column(probe, i), column(build, i), random.below(4) == 0));
    }
    Expr less =
        Exprs.compare(Comparison.LESS, column(probe, 2), Exprs.column(5, build.types().get(2)));
    List<Integer> outputs =
        switch (kind) {
          case INNER, LEFT, RIGHT, FULL -> List.of(4, 0, 1, 2, 3, 5, 0);
          case SEMI, ANTI -> numbers(0, 3);
          case RIGHT_SEMI, RIGHT_ANTI -> numbers(3, 6);
        };
    return new Plan.Join(
        kind, probe, build, keys, random.below(3) == 0 ? List.of(less) : List.of(), outputs);
  }
}
