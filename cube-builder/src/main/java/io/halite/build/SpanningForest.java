package io.halite.build;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.HashAggregation;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.AggregateCall;
import io.halite.engine.vector.Batch;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Makes each of one run's indexes from the parent that really has the fewest rows.
 *
 * <p>It goes in waves, widest first, so that every possible parent has been counted. While one wave
 * is rolled up, the one before is sorted and written, which keeps every core busy. An index's rows
 * are held only as long as it is the best parent of some index still to come.
 */
final class SpanningForest {
  /** An index's rows: its dimensions, then its measures' states. They may be loaded on demand. */
  record Parent(IndexEntity index, long rows, Supplier<List<Batch>> batches) {
    static Parent of(IndexEntity index, List<Batch> batches) {
      return new Parent(index, batches.stream().mapToLong(Batch::size).sum(), () -> batches);
    }
  }

  private record Child(IndexEntity index, Parent parent) {}

  private record Task(long rows, Runnable work) {}

  private final ResolvedModel model;
  private final Execution execution;

  SpanningForest(ResolvedModel model, Execution execution) {
    this.model = model;
    this.execution = execution;
  }

  /** The indexes that no other covers, which must come from the source. */
  static List<IndexEntity> roots(List<IndexEntity> indexes) {
    List<IndexEntity> roots = new ArrayList<>();
    for (IndexEntity index : widestFirst(indexes)) {
      if (roots.stream().noneMatch(root -> root.covers(index))) {
        roots.add(index);
      }
    }
    return roots;
  }

  /**
   * Gives the writer each layout of the wanted indexes, on any thread.
   *
   * @param parents between them they cover every wanted index. The list is emptied, so that their
   *     rows can go as soon as they have served
   */
  void grow(
      List<Parent> parents,
      List<IndexEntity> wanted,
      BiConsumer<LayoutEntity, List<Batch>> writer) {
    List<Child> pending = new ArrayList<>();
    List<Parent> unwritten = new ArrayList<>();
    plant(parents, wanted, pending, unwritten);
    parents.clear();
    while (!pending.isEmpty() || !unwritten.isEmpty()) {
      unwritten = runWave(takeWidest(pending), unwritten, writer);
      List<Parent> made = unwritten;
      pending.replaceAll(child -> adopt(child, made));
    }
  }

  /** An aggregation of rows that are keys and then states. */
  static HashAggregation merging(List<DataType> keyTypes, List<AggregateFunction> functions) {
    List<Expr> keys = new ArrayList<>();
    keyTypes.forEach(type -> keys.add(Exprs.column(keys.size(), type)));
    List<AggregateCall> calls = new ArrayList<>();
    for (AggregateFunction function : functions) {
      Expr state = Exprs.column(keys.size() + calls.size(), function.stateType());
      calls.add(AggregateCall.merge(function, state));
    }
    return new HashAggregation(keys, calls);
  }

  private static void plant(
      List<Parent> parents, List<IndexEntity> wanted, List<Child> pending, List<Parent> unwritten) {
    for (IndexEntity index : widestFirst(wanted)) {
      Parent any = parents.stream().filter(p -> p.index().covers(index)).findAny().orElseThrow();
      Parent best = adopt(new Child(index, any), parents).parent();
      if (best.index().id() == index.id()) {
        unwritten.add(best);
      } else {
        pending.add(new Child(index, best));
      }
    }
  }

  private List<Parent> runWave(
      List<Child> wave, List<Parent> unwritten, BiConsumer<LayoutEntity, List<Batch>> writer) {
    List<Task> tasks = new ArrayList<>();
    for (Parent made : unwritten) {
      for (LayoutEntity layout : made.index().layouts()) {
        tasks.add(new Task(made.rows(), () -> writer.accept(layout, made.batches().get())));
      }
    }
    Parent[] made = new Parent[wave.size()];
    for (int i = 0; i < made.length; i++) {
      int slot = i;
      tasks.add(new Task(wave.get(i).parent().rows(), () -> made[slot] = rollUp(wave.get(slot))));
    }
    // Long tasks start first, so that short ones fill the end.
    tasks.sort(Comparator.comparingLong(Task::rows).reversed());
    Parallel.run(execution, tasks.size(), i -> tasks.get(i).work().run());
    return List.of(made);
  }

  private Parent rollUp(Child child) {
    IndexEntity from = child.parent().index();
    if (child.parent().rows() == 0) {
      return Parent.of(child.index(), List.of());
    }
    IndexEntity index = child.index();
    int[] columns =
        IntStream.concat(
                index.dimensions().stream().mapToInt(from.dimensions()::indexOf),
                index.measures().stream()
                    .mapToInt(id -> from.dimensions().size() + from.measures().indexOf(id)))
            .toArray();
    HashAggregation aggregation =
        merging(
            Lists.map(index.dimensions(), id -> model.dimension(id).type()),
            Lists.map(index.measures(), id -> model.measure(id).function()));
    for (Batch batch : child.parent().batches().get()) {
      execution.checkCancelled();
      aggregation.add(batch.project(columns));
    }
    return Parent.of(child.index(), aggregation.results(true, execution.batchSize()));
  }

  private static Child adopt(Child child, List<Parent> candidates) {
    Parent best = child.parent();
    for (Parent candidate : candidates) {
      boolean better =
          candidate.rows() < best.rows()
              || (candidate.rows() == best.rows()
                  && width(candidate.index()) < width(best.index()));
      if (better && candidate.index().covers(child.index())) {
        best = candidate;
      }
    }
    return new Child(child.index(), best);
  }

  private static List<Child> takeWidest(List<Child> pending) {
    int count = 0;
    while (count < pending.size()
        && width(pending.get(count).index()) == width(pending.get(0).index())) {
      count++;
    }
    List<Child> wave = List.copyOf(pending.subList(0, count));
    pending.subList(0, count).clear();
    return wave;
  }

  private static List<IndexEntity> widestFirst(List<IndexEntity> indexes) {
    return indexes.stream().sorted(Comparator.comparingInt(index -> -width(index))).toList();
  }

  /** An index is wider than any other that it covers. */
  private static int width(IndexEntity index) {
    return index.dimensions().size() + index.measures().size();
  }
}
