package io.halite.build;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.spill.Rows;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.model.ResolvedModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/**
 * Makes each of one run's indexes from the parent that really has the fewest rows.
 *
 * <p>It goes in waves, widest first, so that every possible parent has been counted. While one wave
 * is rolled up, the one before is sorted and written, which keeps every core busy. An index's rows
 * are held only as long as it is the best parent of some index still to come.
 */
final class SpanningForest {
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
   * @param parents between them they cover every wanted index. Each is closed once it has served
   */
  void grow(List<Parent> parents, List<IndexEntity> wanted, BiConsumer<LayoutEntity, Rows> writer) {
    List<Child> pending = new ArrayList<>();
    List<Parent> unwritten = new ArrayList<>();
    plant(parents, wanted, pending, unwritten);
    List<Parent> open = new ArrayList<>(parents);
    while (true) {
      Set<Parent> needed = new HashSet<>(unwritten);
      pending.forEach(child -> needed.add(child.parent()));
      open.stream().filter(parent -> !needed.contains(parent)).forEach(Parent::close);
      if (needed.isEmpty()) {
        return;
      }
      open.retainAll(needed);
      List<Parent> made = runWave(takeWidest(pending), unwritten, writer);
      pending.replaceAll(child -> adopt(child, made));
      open.addAll(made);
      unwritten = made;
    }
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
      List<Child> wave, List<Parent> unwritten, BiConsumer<LayoutEntity, Rows> writer) {
    List<Task> tasks = new ArrayList<>();
    for (Parent made : unwritten) {
      for (LayoutEntity layout : made.index().layouts()) {
        tasks.add(new Task(made.rowCount(), () -> writer.accept(layout, made.rows())));
      }
    }
    Parent[] made = new Parent[wave.size()];
    for (int i = 0; i < made.length; i++) {
      int slot = i;
      tasks.add(
          new Task(wave.get(i).parent().rowCount(), () -> made[slot] = rollUp(wave.get(slot))));
    }
    // Long tasks start first, so that short ones fill the end.
    tasks.sort(Comparator.comparingLong(Task::rows).reversed());
    Parallel.run(execution, tasks.size(), i -> tasks.get(i).work().run());
    return List.of(made);
  }

  private Parent rollUp(Child child) {
    IndexEntity from = child.parent().index();
    IndexEntity index = child.index();
    int[] columns =
        IntStream.concat(
                index.dimensions().stream().mapToInt(from.dimensions()::indexOf),
                index.measures().stream()
                    .mapToInt(id -> from.dimensions().size() + from.measures().indexOf(id)))
            .toArray();
    Parent.Maker maker = Parent.Maker.merging(model, index, execution);
    BatchSink sink = maker.newSink();
    child.parent().rows().forEach(batch -> sink.add(batch.project(columns)));
    return maker.finish();
  }

  private static Child adopt(Child child, List<Parent> candidates) {
    Parent best = child.parent();
    for (Parent candidate : candidates) {
      boolean better =
          candidate.rowCount() < best.rowCount()
              || (candidate.rowCount() == best.rowCount()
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
