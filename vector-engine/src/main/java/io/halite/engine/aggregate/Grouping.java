package io.halite.engine.aggregate;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.expr.Expr;
import io.halite.engine.memory.Reservation;
import io.halite.engine.plan.AggregateCall;
import io.halite.engine.spill.Rows;
import io.halite.engine.spill.SpilledParts;
import io.halite.engine.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregation within the memory pool. Each thread fills a table of its own. One that is refused
 * memory writes its groups' states to disk, in parts by key, and starts again. At the end each part
 * is merged by itself, in the same way.
 */
public final class Grouping {
  /** A table needs room to grow into, and to copy its results out. */
  private static final int HEADROOM = 2;

  private final Groups groups;
  private final Execution execution;
  private final int level;
  private final List<Part> parts = new ArrayList<>();
  private @Nullable SpilledParts spilled;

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

  /** Takes one thread's rows. */
  public synchronized BatchSink newSink() {
    Part part = new Part();
    parts.add(part);
    return part;
  }

  /**
   * A row per group: its keys, and then each call's state if {@code partial}, or else its result.
   */
  public Rows finish(boolean partial) {
    if (parts.isEmpty()) {
      parts.add(new Part());
    }
    if (spilled == null && reserveToMerge()) {
      return Rows.of(mergeInMemory(partial), execution);
    }
    Rows results = Rows.onDisk(execution);
    mergeFromDisk(partial, results);
    return results;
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
    if (groups.keys().isEmpty()) {
      largest.require(total);
      return true;
    }
    return largest.memory.tryKeep(total);
  }

  private List<Batch> mergeInMemory(boolean partial) {
    List<HashAggregation> tables = new ArrayList<>(parts.size());
    parts.forEach(part -> tables.add(part.table));
    List<Batch> results = FinalMerge.run(groups, partial, tables, execution);
    parts.forEach(part -> part.memory.close());
    parts.clear();
    return results;
  }

  private void mergeFromDisk(boolean partial, Rows results) {
    Parallel.run(execution, parts.size(), i -> parts.get(i).spill());
    parts.clear();
    List<Rows> written = spilled().parts();
    Groups merging = groups.merging();
    Parallel.run(
        execution,
        written.size(),
        i -> {
          Grouping smaller = new Grouping(merging, execution, level + 1);
          try (Rows states = written.get(i)) {
            if (states.batchCount() == 0) {
              return;
            }
            states.forEach(smaller.newSink()::add);
          }
          if (smaller.spilled == null) {
            smaller.mergeInMemory(partial).forEach(results::add);
          } else {
            smaller.mergeFromDisk(partial, results);
          }
        });
  }

  private synchronized SpilledParts spilled() {
    if (spilled == null) {
      spilled = new SpilledParts(groups.stateTypes(), level, execution);
    }
    return spilled;
  }

  private final class Part implements BatchSink {
    final Reservation memory = execution.newReservation();
    HashAggregation table = groups.newTable();
    long bytes;

    @Override
    public void add(Batch batch) {
      table.add(batch);
      bytes = HEADROOM * table.bytes();
      if (level == 0 ? memory.tryKeep(bytes) : memory.tryWork(bytes)) {
        return;
      }
      if (table.groupCount() > 1 && level < SpilledParts.MAX_LEVELS) {
        spill();
      } else {
        require(bytes);
      }
    }

    void require(long needed) {
      memory.require(
          needed,
          "One group of an aggregate",
          "group more finely. A DISTINCT in a subquery spills where one in an aggregate cannot");
    }

    void spill() {
      int keyCount = groups.keys().size();
      BatchSink writer = spilled().newWriter(batch -> Arrays.copyOf(batch.columns(), keyCount));
      table.results(true, execution.batchSize(), writer::add);
      table = groups.newTable();
      writer.finish();
      bytes = 0;
      memory.close();
    }
  }
}
