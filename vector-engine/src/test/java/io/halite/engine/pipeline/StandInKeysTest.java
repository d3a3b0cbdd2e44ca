package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** A key is not read where its join would make the same of all its dictionary's values. */
class StandInKeysTest {
  private static final List<DataType> TWO = List.of(DataType.BIGINT, DataType.BIGINT);

  /** Days 0 to 99, each with its tenth. */
  private static final Plan DAYS =
      MemorySource.ofRows(
              TWO,
              LongStream.range(0, 100).mapToObj(day -> List.<Object>of(day, day / 10)).toList())
          .scan();

  /** Batches of days and values: of one tenth, of another, of two, and with a day that is none. */
  private static final MemorySource FACTS =
      new MemorySource(
          TWO, List.of(batch(3, 4, 5), batch(21, 20, 29), batch(38, 39, 40), batch(98, 99, 100)));

  private static Batch batch(long... days) {
    Vector values = new LongVector(days, null, days.length);
    return new Batch(
        new Vector[] {new DictionaryVector(new int[] {2, 1, 0}, values, 3), values}, 3);
  }

  private static Plan join(Plan probe, Plan build, List<Expr> conjuncts, Integer... outputs) {
    JoinKey key = new JoinKey(column(probe, 0), column(build, 0), false);
    return new Plan.Join(JoinKind.INNER, probe, build, List.of(key), conjuncts, List.of(outputs));
  }

  private static Plan tenths(Plan facts) {
    return join(facts, DAYS, List.of(), 1, 3);
  }

  @Test
  void theCodesAreNotRead() {
    Vector days = new LongVector(new long[] {41, 42}, null, 2);
    Vector[] columns = {new DictionaryVector(new int[] {7, 8}, days, 2), days};
    Plan unreadable = new MemorySource(TWO, List.of(new Batch(columns, 2))).scan();
    assertThat(Plans.run(tenths(unreadable))).containsExactly(List.of(41L, 4L), List.of(42L, 4L));
  }

  @Test
  void noOtherUseOfTheKeyIsGivenAStandIn() {
    Plan facts = FACTS.scan();
    Expr day = column(facts, 0);
    Expr notFour = Exprs.test(Comparison.NOT_EQUAL, day, Exprs.literal(4L, DataType.BIGINT));
    Plan byValue = new Plan.Project(facts, List.of(column(facts, 1), day));
    List<Plan> plans = new ArrayList<>();
    plans.add(join(facts, DAYS, List.of(), 0, 3));
    plans.add(join(facts, DAYS, List.of(), 1, 2));
    plans.add(join(facts, DAYS, List.of(notFour), 1, 3));
    plans.add(join(facts, new Plan.Union(List.of(DAYS, facts)), List.of(), 1));
    for (Plan below :
        List.of(
            facts,
            new Plan.Scan(FACTS, List.of(0, 0), List.of()),
            new Plan.Scan(FACTS, List.of(0, 1), List.of(notFour)),
            new Plan.Filter(facts, List.of(notFour)),
            new Plan.Project(facts, List.of(day, day)),
            join(facts, DAYS, List.of(), 0, 2),
            join(byValue, DAYS, List.of(), 1, 0),
            join(byValue, DAYS, List.of(), 1, 1),
            join(byValue, DAYS, List.of(Exprs.remap(notFour, i -> 1)), 1, 0),
            join(DAYS, facts, List.of(), 2, 0))) {
      plans.add(tenths(below));
    }
    for (int i = 0; i < plans.size(); i++) {
      Plans.check(i, plans.get(i), false);
    }
  }
}
