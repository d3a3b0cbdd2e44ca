package io.halite.engine.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.stream.IntStream;

/** Builds plans, and runs them in several ways against the {@link Reference}. */
final class Plans {
  static final Executor POOL = new ForkJoinPool(3);

  private Plans() {}

  static Expr column(Plan plan, int index) {
    return Exprs.column(index, plan.types().get(index));
  }

  static List<Expr> columns(Plan plan, int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> column(plan, i)).toList();
  }

  static List<Integer> numbers(int from, int to) {
    return IntStream.range(from, to).boxed().toList();
  }

  /** A table of one column. */
  static Plan of(DataType type, Object... values) {
    return MemorySource.ofRows(
            List.of(type), Arrays.stream(values).map(Collections::singletonList).toList())
        .scan();
  }

  /** Merges, by so many of its keys, the states of two parts of its input. */
  static Plan.Aggregate inParts(Plan.Aggregate whole, int keys) {
    List<Plan> parts = new ArrayList<>();
    for (Plan rows :
        List.of(
            new Plan.Limit(whole.input(), 0, 40),
            new Plan.Limit(whole.input(), 40, Long.MAX_VALUE))) {
      parts.add(new Plan.Aggregate(rows, whole.keys(), whole.calls(), true));
    }
    Plan states = new Plan.Union(parts);
    List<AggregateCall> merges = new ArrayList<>();
    for (AggregateCall call : whole.calls()) {
      Expr state = column(states, whole.keys().size() + merges.size());
      merges.add(AggregateCall.merge(call.function(), state));
    }
    return new Plan.Aggregate(states, columns(states, 0, keys), merges, false);
  }

  static List<List<Object>> run(Plan plan) {
    return Reference.rows(collect(plan, Execution.singleThreaded()));
  }

  static List<Batch> stream(Plan plan, Execution execution) {
    List<Batch> batches = new ArrayList<>();
    try (Cursor<Batch> cursor = PlanRunner.open(plan, execution)) {
      for (Batch batch = cursor.next(); batch != null; batch = cursor.next()) {
        batches.add(batch);
      }
    }
    return batches;
  }

  static void check(int seed, Plan plan, boolean ordered) {
    check(seed, plan, Reference.run(plan), ordered);
  }

  static void check(int seed, Plan plan, List<List<Object>> expected, boolean ordered) {
    List<List<Object>> wanted = canonical(expected, ordered);
    for (Execution execution :
        List.of(
            Execution.singleThreaded(),
            new Execution(POOL, 4, 1 + seed % 7),
            // So little memory that every operator spills, at once or part of the way through.
            new Execution(POOL, 4, 3 + seed % 40, new MemoryPool(seed % 3 * 4000L, null)))) {
      List<Batch> batches =
          seed % 2 == 0 && execution.pool().limit() > 1 << 20
              ? collect(plan, execution)
              : stream(plan, execution);
      assertThat(batches)
          .allMatch(batch -> batch.size() > 0 && batch.size() <= execution.batchSize());
      assertThat(canonical(Reference.rows(batches), ordered))
          .as("seed %d, batches of %d", seed, execution.batchSize())
          .isEqualTo(wanted);
      assertThat(execution.pool().reservedBytes()).isZero();
    }
  }

  static List<List<Object>> canonical(List<List<Object>> rows, boolean ordered) {
    List<List<Object>> copy = new ArrayList<>();
    for (List<Object> row : rows) {
      copy.add(
          row.stream()
              .map(value -> value instanceof Double d ? (Object) (d + 0.0) : value)
              .toList());
    }
    if (!ordered) {
      copy.sort(Values::compare);
    }
    return copy;
  }

  /** Stores all the rows before it reads any, where {@link #stream} reads them as they come. */
  static List<Batch> collect(Plan plan, Execution execution) {
    return execution.scoped(scope -> PlanRunner.store(plan, scope).load());
  }
}
