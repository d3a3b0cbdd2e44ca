package io.halite.build;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.pipeline.RowsSource;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.KeyCodes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * A lookup that does not fit in memory. Fact rows wait on disk with their routes, and are then
 * joined all at once by the engine's own join, which spills.
 *
 * <p>That is always a left join. So a row with no match is seen, and a route that gets more rows
 * back than it gave has a row with several.
 */
final class SpilledLookup implements LookupJoin {
  private final Condition condition;
  private final List<DataType> waitingTypes;
  private final Plan marked;
  private final Execution execution;
  private final Rows waiting;

  /** The input's columns and the carried ones, then the route, and then NULL if none matched. */
  private final List<Integer> outputs = new ArrayList<>();

  SpilledLookup(
      Condition condition,
      List<DataType> inputTypes,
      Plan lookup,
      int[] carried,
      Execution execution) {
    this.condition = condition;
    this.execution = execution;
    waitingTypes = LookupJoin.withNumbers(inputTypes);
    waiting = Rows.onDisk(execution);
    List<Expr> columns = new ArrayList<>();
    lookup.types().forEach(type -> columns.add(Exprs.column(columns.size(), type)));
    columns.add(Exprs.TRUE);
    marked = new Plan.Project(lookup, columns);
    IntStream.range(0, inputTypes.size()).forEach(outputs::add);
    Arrays.stream(carried).forEach(column -> outputs.add(waitingTypes.size() + column));
    outputs.add(inputTypes.size());
    outputs.add(waitingTypes.size() + columns.size() - 1);
    List<Expr> key = Lists.map(condition.keys(), JoinKey::build);
    if (key.stream().anyMatch(Exprs::canFail)) {
      // A lookup in memory has a code for every row's key, so it fails if any of them does.
      PlanRunner.forEach(new Plan.Project(lookup, key), execution, keys -> {});
    }
  }

  @Override
  public Probe newProbe() {
    return new Waiting();
  }

  /** Joins the rows that are waiting. Each thread's sink passes its batches to {@link #resume}. */
  void joinWaiting(Supplier<BatchSink> sinks) {
    try (waiting) {
      Plan facts = new RowsSource(waitingTypes, waiting).scan();
      PlanRunner.drain(
          new Plan.Join(
              JoinKind.LEFT, facts, marked, condition.keys(), condition.conjuncts(), outputs),
          execution,
          sinks);
    }
  }

  /** The rows that the model's join gives of these, noted in one thread's probe. */
  RoutedRows resume(Batch joined, Probe probe) {
    int width = outputs.size() - 2;
    int size = joined.size();
    long[] numbers = ((LongVector) joined.column(width).flatten()).values();
    Vector marks = joined.column(width + 1);
    int[] routes = new int[size];
    for (int row = 0; row < size; row++) {
      routes[row] = (int) numbers[row];
      SeenKeys keys = probe.keysOf(routes[row]);
      keys.addSurplusRows(1);
      if (marks.isNull(row)) {
        keys.markUnmatched();
      }
    }
    RoutedRows rows =
        new RoutedRows(new Batch(Arrays.copyOf(joined.columns(), width), size), routes);
    return condition.kind() == JoinKind.LEFT ? rows : rows.select(Nulls.present(marks));
  }

  private final class Waiting extends Probe {
    private final KeyCodes keyCodes = new KeyCodes(Lists.map(condition.keys(), JoinKey::probe));

    Waiting() {
      super(() -> new SeenKeys(new long[0], execution));
    }

    @Override
    void apply(RoutedRows input, Consumer<RoutedRows> next) {
      int size = input.batch().size();
      input.splitCodes(
          keyCodes,
          (codes, route) -> {
            keysOf(route).addCodes(codes);
            keysOf(route).addSurplusRows(-codes.size());
          });
      waiting.add(
          LookupJoin.append(
              input.batch(), Arrays.stream(input.routes(), 0, size).asLongStream().toArray()));
    }
  }
}
