package io.halite.engine.pipeline;

import static io.halite.engine.pipeline.Plans.column;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Distinct;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Plan;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class PlanRunnerTest {
  private final CountingSource source = new CountingSource(40, 500);
  private final Execution parallel = new Execution(Plans.POOL, 4, 10);

  @Test
  void keepsScanOrderWhateverThePoolDoes() {
    List<List<Object>> expected =
        LongStream.range(0, 20_000).mapToObj(n -> List.<Object>of(n, n)).toList();
    Executor busy = task -> {};
    Executor refusing =
        task -> {
          throw new RejectedExecutionException();
        };
    for (Executor pool : List.of(Plans.POOL, Runnable::run, busy, refusing)) {
      Execution execution = new Execution(pool, 4, 10);
      assertThat(Reference.rows(Plans.stream(source.scan(), execution))).isEqualTo(expected);
      assertThat(Reference.rows(Plans.collect(source.scan(), execution))).isEqualTo(expected);
    }
    assertThat(source.closed).hasValue(source.opened.get());
  }

  @Test
  void aSmallQueryStaysOnTheCallingThread() {
    List<Runnable> offered = new ArrayList<>();
    Plan scan = new CountingSource(7, 1000).scan();
    Execution execution = new Execution(offered::add, 4, Execution.DEFAULT_BATCH_SIZE);
    Plans.stream(new Plan.Sort(scan, List.of(SortKey.ascending(0)), 5000), execution);
    assertThat(offered).isEmpty();
  }

  @Test
  void aLimitStopsTheScan() {
    assertThat(Reference.rows(Plans.collect(new Plan.Limit(source.scan(), 5, 10), parallel)))
        .hasSize(10);
    assertThat(source.chunks).hasValue(2);
    assertThat(source.closed).hasValue(1);
  }

  @Test
  void readingAheadIsBoundedAndClosingReleasesIt() {
    try (Cursor<Batch> cursor =
        PlanRunner.open(source.scan(), new Execution(Runnable::run, 2, 10))) {
      for (int i = 0; i < 10; i++) {
        assertThat(cursor.next()).isNotNull();
      }
      assertThat(source.chunks.get()).isBetween(20, 200);
    }
    assertThat(source.closed).hasValue(source.opened.get());
  }

  @Test
  void aLimitOnReadingAheadHoldsHelpersBackAndLosesNoRow() {
    long all = Reference.rows(Plans.stream(source.scan(), parallel)).size();
    source.chunks.set(0);
    Execution execution = new Execution(Runnable::run, 2, 10);
    execution.limitReadAhead(1);
    try (Cursor<Batch> cursor = PlanRunner.open(source.scan(), execution)) {
      long rows = 0;
      int taken = 0;
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        rows += batch.size();
        if (++taken == 10) {
          assertThat(source.chunks.get()).isBetween(10, 12);
        }
      }
      assertThat(rows).isEqualTo(all);
    }
  }

  @Test
  void aFailureReachesTheCallerAndClosesEveryCursor() {
    source.failingSplit = 2;
    assertThatThrownBy(() -> Plans.collect(source.scan(), parallel)).hasMessage("unreadable");
    assertThatThrownBy(() -> Plans.stream(source.scan(), parallel)).hasMessage("unreadable");
    assertThat(source.closed).hasValue(source.opened.get());
  }

  @Test
  void aFailurePastTheLimitIsNeverSeen() {
    source.failingSplit = 2;
    assertThat(Reference.rows(Plans.stream(new Plan.Limit(source.scan(), 0, 1000), parallel)))
        .hasSize(1000);
  }

  @Test
  void cancellingStopsEveryThread() {
    assertThatThrownBy(
            () -> PlanRunner.drain(source.scan(), parallel, () -> batch -> parallel.cancel("stop")))
        .hasFieldOrPropertyWithValue("code", ErrorCode.CANCELLED);
    assertThat(source.chunks.get()).isLessThanOrEqualTo(2 * parallel.threads());
    assertThat(source.closed).hasValue(source.opened.get());
  }

  @Test
  void aConjunctBecomesAConstraintAndIsTestedUnlessEnforced() {
    source.enforcingSplit = 3;
    Plan scan = new Plan.Scan(source, List.of(1), List.of(below(10)));
    // The split claims what is not so, which shows that its rows went untested.
    assertThat(Plans.run(scan)).hasSize(10 + 500);
    assertThat(source.constraints.get(0)).isEqualTo(ValueSet.range(null, false, 10L, false));
  }

  @Test
  void aSharedInputRunsOnce() {
    Plan shared = new Plan.Shared(source.scan());
    assertThat(Plans.run(new Plan.Union(List.of(shared, shared)))).hasSize(40_000);
    assertThat(source.opened).hasValue(40);
  }

  @Test
  void aProfileCountsEachOperatorsRows() {
    Plan scan = source.scan();
    Plan filter = new Plan.Filter(scan, List.of(below(7)));
    Plan sort = new Plan.Sort(filter, List.of(SortKey.ascending(0)), 3);
    Profile profile = new Profile();
    try (Cursor<Batch> cursor = PlanRunner.open(sort, parallel, profile)) {
      assertThat(cursor.next().size()).isEqualTo(3);
    }
    assertThat(List.of(scan, filter, sort)).map(profile::rows).containsExactly(20_000L, 7L, 3L);
  }

  @Test
  void aPlanSerializes() throws Exception {
    Plan table = new RandomTables(1).table(RandomTables.TYPES, 50, 5);
    Distinct count = new Distinct(new Count(), List.of(RandomTables.WIDE));
    List<AggregateCall> calls = List.of(AggregateCall.of(count, List.of(column(table, 4))));
    Plan plan = new Plan.Aggregate(table, List.of(Exprs.isNull(column(table, 3))), calls, false);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(plan);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
      Plans.check(0, (Plan) in.readObject(), Reference.run(plan), false);
    }
  }

  private Expr below(long bound) {
    return Exprs.compare(Comparison.LESS, column(source.scan(), 0), Exprs.literal(bound));
  }
}
