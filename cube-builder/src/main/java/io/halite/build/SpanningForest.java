package io.halite.build;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/**
 * Makes each of one run's indexes from the parent that really has the fewest rows.
 *
 * <p>It goes in waves, widest first, so that every possible parent has been counted. While one wave
 * is rolled up, the one before is sorted and written, which keeps every core busy. An index's rows
 * are held only as long as it is the best parent of some index still to come.
 */
final class SpanningForest<P extends SpanningForest.Node> {
  /** An index's rows, wherever they are. */
  interface Node {
    IndexEntity index();

    long rowCount();

    /** Lets go of the rows. */
    void close();
  }

  private record Child<P>(IndexEntity index, P parent) {}

  private record Task(long rows, Runnable work) {}

  private final BiFunction<P, IndexEntity, P> rollUp;
  private final Execution execution;

  SpanningForest(BiFunction<P, IndexEntity, P> rollUp, Execution execution) {
    this.rollUp = rollUp;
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
  void grow(List<P> parents, List<IndexEntity> wanted, BiConsumer<LayoutEntity, P> writer) {
    List<Child<P>> pending = new ArrayList<>();
    List<P> unwritten = new ArrayList<>();
    plant(parents, wanted, pending, unwritten);
    List<P> open = new ArrayList<>(parents);
    while (true) {
      Set<P> needed = new HashSet<>(unwritten);
      pending.forEach(child -> needed.add(child.parent()));
      open.stream().filter(parent -> !needed.contains(parent)).forEach(Node::close);
      if (needed.isEmpty()) {
        return;
      }
      open.retainAll(needed);
      List<P> made = runWave(takeWidest(pending), unwritten, writer);
      pending.replaceAll(child -> adopt(child, made));
      open.addAll(made);
      unwritten = made;
    }
  }

  private void plant(
      List<P> parents, List<IndexEntity> wanted, List<Child<P>> pending, List<P> unwritten) {
    for (IndexEntity index : widestFirst(wanted)) {
      P any = parents.stream().filter(p -> p.index().covers(index)).findAny().orElseThrow();
      P best = adopt(new Child<>(index, any), parents).parent();
      if (best.index().id() == index.id()) {
        unwritten.add(best);
      } else {
        pending.add(new Child<>(index, best));
      }
    }
  }

  private List<P> runWave(
      List<Child<P>> wave, List<P> unwritten, BiConsumer<LayoutEntity, P> writer) {
    List<Task> tasks = new ArrayList<>();
    for (P made : unwritten) {
      for (LayoutEntity layout : made.index().layouts()) {
        tasks.add(new Task(made.rowCount(), () -> writer.accept(layout, made)));
      }
    }
    List<P> made = new ArrayList<>(Collections.nCopies(wave.size(), null));
    for (int i = 0; i < made.size(); i++) {
      int slot = i;
      Child<P> child = wave.get(i);
      tasks.add(
          new Task(
              child.parent().rowCount(),
              () -> made.set(slot, rollUp.apply(child.parent(), child.index()))));
    }
    // Long tasks start first, so that short ones fill the end.
    tasks.sort(Comparator.comparingLong(Task::rows).reversed());
    Parallel.run(execution, tasks.size(), i -> tasks.get(i).work().run());
    return made;
  }

  private Child<P> adopt(Child<P> child, List<P> candidates) {
    P best = child.parent();
    for (P candidate : candidates) {
      boolean better =
          candidate.rowCount() < best.rowCount()
              || (candidate.rowCount() == best.rowCount()
                  && width(candidate.index()) < width(best.index()));
      if (better && candidate.index().covers(child.index())) {
        best = candidate;
      }
    }
    return new Child<>(child.index(), best);
  }

  private List<Child<P>> takeWidest(List<Child<P>> pending) {
    int count = 0;
    while (count < pending.size()
        && width(pending.get(count).index()) == width(pending.get(0).index())) {
      count++;
    }
    List<Child<P>> wave = List.copyOf(pending.subList(0, count));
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
