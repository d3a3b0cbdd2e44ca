package io.halite.engine.aggregate;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.exec.SmallerBatches;
import io.halite.engine.expr.Expr;
import io.halite.engine.memory.Reservation;
import io.halite.engine.spill.Rows;
import io.halite.engine.spill.SpilledParts;
import io.halite.engine.vector.Batch;
import io.halite.type.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation within the memory pool. Each thread fills a table of its own. One that is refused
 * memory writes its groups' states to disk, in parts by key, and starts again. At the end each part
 * is merged by itself, in the same way, until what is left fits or is one {@link LargeGroup}.
 */
public final class Grouping {
  /** A table needs room to grow into, and to copy its results out. */
  private static final int HEADROOM = 2;

  private final Groups groups;
  private final Execution execution;
  private final int level;
  private boolean sorts;
  private final List<Part> parts = new ArrayList<>();
  private volatile @Nullable SpilledParts spilled;

  /** The key of every state that has been spilled, unless there are several. */
  private @Nullable List<@Nullable Object> onlyKey;

  private boolean hasSeveralKeys;

  /** What comes out for a group. */
  private enum Output {
    RESULTS,
    STATES,
    STATES_IN_PIECES
  }

  public Grouping(List<Expr> keys, List<AggregateCall> calls, Execution execution) {
    this(new Groups(keys, calls), execution, 0);
    for (AggregateCall call : calls) {
      ValueIds dictionary = call.function().dictionary();
      if (dictionary != null) {
        dictionary.runIn(execution);
      }
    }
  }

  private Grouping(Groups groups, Execution execution, int level) {
    this.groups = groups;
    this.execution = execution;
    this.level = level;
  }

  /** One that is to end in {@link #finishSorted}, which lets its tables stay small. */
  public static Grouping sorting(Groups groups, Execution execution) {
    Grouping grouping = new Grouping(groups.keys(), groups.calls(), execution);
    grouping.sorts = groups.suitSorting();
    return grouping;
  }

  /**
   * The groups' states in the order of the keys at these positions. If the states do not suit that
   * or do not fit, it gives null, and {@link #finish} still has them.
   */
  public @Nullable SortedGroups finishSorted(int[] order) {
    if (!sorts || spilled != null) {
      return null;
    }
    List<Batch> states = new ArrayList<>();
    for (Part part : parts) {
      states.addAll(part.shelf.batches());
      part.table.results(true, Integer.MAX_VALUE, states::add);
    }
    SortedGroups sorted = SortedGroups.of(states, groups, order, execution);
    if (sorted != null) {
      parts.forEach(part -> part.memory.close());
      parts.clear();
    }
    return sorted;
  }

  /** About how much heap the threads' groups take, once the last row has been added. */
  public synchronized long bytes() {
    return parts.stream().mapToLong(part -> part.bytes).sum();
  }

  /** Takes one thread's rows. */
  public synchronized BatchSink newSink() {
    Part part = new Part();
    parts.add(part);
    return part;
  }

  /** The same, less those of the groups that cannot be among the first. */
  public synchronized BatchSink newSink(FirstGroups first) {
    Part part = new TrimmedPart(first.new Trimmer(groups, execution));
    parts.add(part);
    return part;
  }

  /**
   * A row per group: its keys, and then each call's state if {@code partial}, or else its result.
   */
  public Rows finish(boolean partial) {
    return finish(partial ? Output.STATES : Output.RESULTS);
  }

  /** States for a later aggregate to merge. A group that does not fit in memory has many rows. */
  public Rows finishInPieces() {
    return finish(Output.STATES_IN_PIECES);
  }

  private Rows finish(Output output) {
    if (parts.isEmpty()) {
      parts.add(new Part());
    }
    if (spilled == null && !hasShelved() && reserveToMerge()) {
      return Rows.of(mergeInMemory(output), execution);
    }
    Rows results = Rows.onDisk(execution);
    mergeFromDisk(output, results);
    return results;
  }

  private boolean hasShelved() {
    return sorts && parts.stream().anyMatch(part -> !part.shelf.isEmpty());
  }

  /** The largest table takes in the others, and so may grow by as much as they hold. */
  private boolean reserveToMerge() {
    if (parts.size() == 1) {
      return true;
    }
    long total = 0;
    Part largest = parts.get(0);
    for (Part part : parts) {
      total += part.bytes;
      largest = part.bytes > largest.bytes ? part : largest;
    }
    if (groups.keys().isEmpty() && !groups.isDivisible()) {
      require(largest.memory, total);
      return true;
    }
    return largest.memory.tryKeep(total);
  }

  private List<Batch> mergeInMemory(Output output) {
    List<HashAggregation> tables = new ArrayList<>(parts.size());
    parts.forEach(part -> tables.add(part.table));
    List<Batch> results = FinalMerge.run(groups, output != Output.RESULTS, tables, execution);
    parts.forEach(part -> part.memory.close());
    parts.clear();
    return results;
  }

  private void mergeFromDisk(Output output, Rows results) {
    Parallel.run(execution, parts.size(), i -> parts.get(i).spill());
    parts.clear();
    List<Rows> written = spilled().parts();
    Parallel.run(
        execution,
        written.size(),
        i -> {
          if (written.get(i).batchCount() == 0) {
            return;
          }
          if (groups.isDivisible() && !hasSeveralKeys) {
            mergeLargeGroup(written.get(i), output, results);
          } else {
            mergePart(written.get(i), output, results);
          }
        });
  }

  private void mergePart(Rows states, Output output, Rows results) {
    Grouping smaller = new Grouping(groups.merging(), execution, level + 1);
    try (states) {
      states.forEach(smaller.newSink()::add);
    }
    if (smaller.spilled == null) {
      smaller.mergeInMemory(output).forEach(results::add);
    } else {
      smaller.mergeFromDisk(output, results);
    }
  }

  private void mergeLargeGroup(Rows states, Output output, Rows results) {
    try (states) {
      switch (output) {
        case RESULTS -> results.add(new LargeGroup(groups).results(states, execution));
        case STATES_IN_PIECES -> states.forEach(results::add);
        case STATES -> mergeWhole(states, results);
      }
    }
  }

  /** Pieces may repeat each other's values, so one state of them all may yet fit. */
  private void mergeWhole(Rows states, Rows results) {
    try (Reservation memory = execution.newReservation()) {
      HashAggregation table = groups.merging().newTable();
      states.forEach(
          batch -> {
            table.add(batch);
            require(memory, HEADROOM * table.bytes());
          });
      table.results(true, execution.batchSize(), results::add);
    }
  }

  private static void require(Reservation memory, long bytes) {
    memory.require(bytes, "One group's list, text, bitmap or stored measure", "group more finely");
  }

  private synchronized void noteKeys(Batch states) {
    List<@Nullable Object> key = new ArrayList<>();
    for (int i = 0; i < groups.keys().size(); i++) {
      key.add(states.column(i).get(0));
    }
    hasSeveralKeys |= states.size() > 1 || (onlyKey != null && Values.compare(onlyKey, key) != 0);
    onlyKey = key;
  }

  private synchronized SpilledParts spilled() {
    if (spilled == null) {
      spilled = new SpilledParts(groups.stateTypes(), level, execution);
    }
    return spilled;
  }

  private final class TrimmedPart extends Part {
    private final FirstGroups.Trimmer trimmer;

    TrimmedPart(FirstGroups.Trimmer trimmer) {
      this.trimmer = trimmer;
    }

    @Override
    void addToTable(Batch batch) {
      super.addToTable(trimmer.wanted(batch));
      HashAggregation trimmed = trimmer.trim(table);
      if (trimmed != null) {
        table = trimmed;
        review = new GridReview(execution.batchSize());
      }
    }
  }

  private class Part implements BatchSink {
    final Reservation memory = execution.newReservation();
    HashAggregation table = groups.newTable();
    GridReview review = new GridReview(execution.batchSize());
    final Shelf shelf = new Shelf(groups, execution.batchSize());
    long bytes;

    @Override
    public void add(Batch batch) {
      SmallerBatches.forEach(batch, this::addWhole);
    }

    void addToTable(Batch batch) {
      boolean shelves = sorts && spilled == null;
      if (!shelves || !shelf.tryTake(batch, table, review)) {
        table.add(batch);
      }
      if (review.isDue(batch.size())) {
        table.considerGrid(review, more -> memory.tryKeep(HEADROOM * (table.bytes() + more)));
      }
      if (shelves) {
        shelf.relieve(table, review);
      } else if (!sorts) {
        table.considerWholeRows(execution.batchSize(), /* merging= */ level > 0);
      }
    }

    private void addWhole(Batch batch) {
      addToTable(batch);
      bytes = HEADROOM * table.bytes() + shelf.bytes();
      if (level == 0 ? memory.tryKeep(bytes) : memory.tryWork(bytes)) {
        return;
      }
      // At first, even one group's table may be mostly its keys' dictionaries.
      boolean hasFirstKeys = level == 0 && !groups.keys().isEmpty();
      if ((table.groupCount() > 1 || groups.isDivisible() || !shelf.isEmpty() || hasFirstKeys)
          && level < SpilledParts.MAX_LEVELS) {
        spill();
      } else {
        require(memory, bytes);
      }
    }

    void spill() {
      int keyCount = groups.keys().size();
      BatchSink writer = spilled().newWriter(batch -> Arrays.copyOf(batch.columns(), keyCount));
      LargeGroup large = new LargeGroup(groups);
      table.results(
          true,
          execution.batchSize(),
          states -> {
            noteKeys(states);
            large.divide(states, writer::add);
          });
      for (Batch states : shelf.batches()) {
        for (int from = 0; from < states.size(); from += execution.batchSize()) {
          writer.add(states.slice(from, Math.min(states.size(), from + execution.batchSize())));
        }
      }
      shelf.clear();
      table = groups.newTable();
      review = new GridReview(execution.batchSize());
      writer.finish();
      bytes = 0;
      memory.close();
    }
  }
}
