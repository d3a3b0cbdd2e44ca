package io.halite.engine.pipeline;

import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Operator;
import io.halite.engine.exec.Parallel;
import io.halite.engine.join.HashJoin;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.Split;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Numbered splits and the streaming operators over them, ready to run once.
 *
 * @param estimatedRows about how many rows the splits hold, as a measure of the work
 * @param readers makes the operators' state for one more thread
 * @param scanned the splits, if they are those of one scan; otherwise none
 */
public record Pipeline(
    int splitCount, long estimatedRows, Supplier<Reader> readers, List<Split> scanned) {
  /** Less work than this is done sooner than it is handed to another thread. */
  private static final int BATCHES_PER_THREAD = 4;

  private static final int BATCHES_PER_SPLIT = 8;

  public static final Pipeline EMPTY = of(List.of(), 1);

  /** Opens one split at a time. */
  interface Reader {
    Cursor<Batch> open(int split);
  }

  public Pipeline(int splitCount, long estimatedRows, Supplier<Reader> readers) {
    this(splitCount, estimatedRows, readers, List.of());
  }

  /** Rows in memory. */
  static Pipeline of(List<Batch> batches, int batchSize) {
    List<Split> splits = MemorySource.splits(batches, batchSize);
    return new Pipeline(splits.size(), rows(splits), () -> split -> whole(splits.get(split)));
  }

  static Pipeline of(Rows rows) {
    int batches = rows.batchCount();
    Reader reader =
        split ->
            new Cursor<>() {
              private int number = split * BATCHES_PER_SPLIT;
              private final int end = Math.min(batches, number + BATCHES_PER_SPLIT);

              @Override
              public @Nullable Batch next() {
                return number < end ? rows.batch(number++) : null;
              }
            };
    return new Pipeline(
        (batches + BATCHES_PER_SPLIT - 1) / BATCHES_PER_SPLIT, rows.rowCount(), () -> reader);
  }

  /** One split, which closes the cursor if it is opened. */
  public static Pipeline of(Cursor<Batch> rows) {
    return new Pipeline(1, 0, () -> split -> rows);
  }

  @SuppressWarnings("unchecked") // A memory source's chunks are batches.
  private static Cursor<Batch> whole(Split split) {
    return (Cursor<Batch>) split.open();
  }

  static long rows(List<Split> splits) {
    long rows = 0;
    for (Split split : splits) {
      rows += split.estimatedRows();
    }
    return rows;
  }

  /** The splits of each, one pipeline after another. */
  public static Pipeline concat(List<Pipeline> parts) {
    List<int[]> places = new ArrayList<>();
    long rows = 0;
    for (int part = 0; part < parts.size(); part++) {
      for (int split = 0; split < parts.get(part).splitCount; split++) {
        places.add(new int[] {part, split});
      }
      rows += parts.get(part).estimatedRows;
    }
    return new Pipeline(
        places.size(),
        rows,
        () -> {
          Reader[] readers = new Reader[parts.size()];
          return split -> {
            int part = places.get(split)[0];
            if (readers[part] == null) {
              readers[part] = parts.get(part).readers.get();
            }
            return readers[part].open(places.get(split)[1]);
          };
        });
  }

  /** This pipeline with one more step, of which each thread gets its own. */
  public Pipeline then(Supplier<Operator> operators) {
    return new Pipeline(
        splitCount,
        estimatedRows,
        () -> {
          Reader reader = readers.get();
          Operator operator = operators.get();
          return split -> operator.apply(reader.open(split));
        },
        scanned);
  }

  /** A scan's pipeline from one of its splits on. */
  Pipeline from(int first) {
    List<Split> rest = scanned.subList(first, splitCount);
    return new Pipeline(
        rest.size(),
        rows(rest),
        () -> {
          Reader reader = readers.get();
          return split -> reader.open(first + split);
        },
        rest);
  }

  /** This pipeline as the probe side of a join. */
  Pipeline through(HashJoin join, int batchSize) {
    Pipeline joined = then(join::newProbe);
    return join.endsWithBuildRows() ? joined.endingWith(join::remainingRows, batchSize) : joined;
  }

  /** Every split in turn, on the reading thread. Closing the cursor runs the action. */
  public Cursor<Batch> sequential(Runnable onClose) {
    Reader reader = readers.get();
    return new Cursor<>() {
      private int split;
      private @Nullable Cursor<Batch> open;

      @Override
      public @Nullable Batch next() {
        if (open == null) {
          if (split == splitCount) {
            return null;
          }
          open = reader.open(split++);
        }
        Batch batch = open.next();
        if (batch == null) {
          open.close();
          open = null;
        }
        return batch == null ? Batch.EMPTY : batch;
      }

      @Override
      public void close() {
        if (open != null) {
          open.close();
        }
        onClose.run();
      }
    };
  }

  /** Adds rows that are known only at the end. Whichever split ends last yields them. */
  Pipeline endingWith(Supplier<List<Batch>> ending, int batchSize) {
    if (splitCount == 0) {
      return of(ending.get(), batchSize);
    }
    AtomicInteger unfinished = new AtomicInteger(splitCount);
    Operator operator =
        input ->
            new Cursor<>() {
              private @Nullable Iterator<Batch> rest;

              @Override
              public @Nullable Batch next() {
                if (rest == null) {
                  Batch batch = input.next();
                  if (batch != null) {
                    return batch;
                  }
                  boolean last = unfinished.decrementAndGet() == 0;
                  rest = last ? ending.get().iterator() : Collections.emptyIterator();
                }
                return rest.hasNext() ? rest.next() : null;
              }

              @Override
              public void close() {
                input.close();
              }
            };
    return then(() -> operator);
  }

  /** How many threads the work is worth. */
  int threads(Execution execution) {
    long worth = estimatedRows / ((long) BATCHES_PER_THREAD * execution.batchSize());
    return (int) Math.max(1, Math.min(worth, Math.min(execution.threads(), splitCount)));
  }

  /** Gives each thread a sink and returns them, at least one, when all rows are in. */
  <S extends BatchSink> List<S> drain(Execution execution, Supplier<? extends S> sinks) {
    List<S> filled = Collections.synchronizedList(new ArrayList<>());
    Parallel.work(
        execution,
        threads(execution),
        splitCount,
        tasks -> {
          int split = tasks.nextTask();
          if (split < 0) {
            return;
          }
          S sink = sinks.get();
          filled.add(sink);
          for (Reader reader = readers.get(); split >= 0; split = tasks.nextTask()) {
            read(reader, split, tasks, execution, sink::add);
          }
          if (!tasks.hasFailed()) {
            sink.finish();
          }
        });
    if (filled.isEmpty()) {
      filled.add(sinks.get());
      filled.get(0).finish();
    }
    return filled;
  }

  /** Every batch, in the order of the splits. */
  Rows collect(Execution execution) {
    Rows rows = new Rows(execution);
    Parallel.work(
        execution,
        threads(execution),
        splitCount,
        tasks -> {
          Reader reader = readers.get();
          for (int split = tasks.nextTask(); split >= 0; split = tasks.nextTask()) {
            int place = split;
            read(reader, split, tasks, execution, batch -> rows.add(place, batch));
          }
        });
    rows.arrange();
    return rows;
  }

  private static void read(
      Reader reader, int split, Parallel tasks, Execution execution, Consumer<Batch> sink) {
    try (Cursor<Batch> cursor = reader.open(split)) {
      for (Batch batch = cursor.next();
          batch != null && !tasks.hasFailed();
          batch = cursor.next()) {
        execution.checkCancelled();
        if (batch.size() > 0) {
          sink.accept(batch);
        }
      }
    }
  }
}
