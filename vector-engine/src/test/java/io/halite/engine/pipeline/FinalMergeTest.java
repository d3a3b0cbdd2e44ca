package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.columns;
import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.FinalMerge;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.aggregate.HashAggregation;
import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Makes the parts by hand, since a run's depend on which threads arrive in time. */
class FinalMergeTest {
  @Test
  void anyNumberOfPartsGivesTheSameRows() {
    for (int seed = 0; seed < 120; seed++) {
      RandomTables random = new RandomTables(seed);
      Plan table = random.table(random.types(4), 400, 30);
      List<AggregateCall> calls =
          List.of(
              AggregateCall.of(new Count(), List.of()),
              AggregateCall.of(
                  AggregatePlansTest.randomFunction(random, table.types().get(3)),
                  columns(table, 3, 4)));
      Plan.Aggregate plan =
          new Plan.Aggregate(table, columns(table, 0, random.below(4)), calls, false);
      List<HashAggregation> parts =
          Stream.generate(() -> new HashAggregation(plan.keys(), calls))
              .limit(2 + seed % 4)
              .toList();
      Execution execution = new Execution(Plans.POOL, 4, 3);
      Plans.collect(table, execution).forEach(batch -> random.pick(parts).add(batch));
      List<Batch> merged = FinalMerge.run(new Groups(plan.keys(), calls), false, parts, execution);
      assertThat(Plans.canonical(Reference.rows(merged), false))
          .as("seed %d", seed)
          .isEqualTo(Plans.canonical(Reference.run(plan), false));
    }
  }
}
