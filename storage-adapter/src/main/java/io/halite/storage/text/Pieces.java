package io.halite.storage.text;

import com.google.common.primitives.Ints;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.HaliteException;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.text.TextFile.Range;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A file cut at the starts of records, for threads to share. Each cut is found when it is first
 * needed, from the one before, and is remembered.
 */
public final class Pieces {
  /** A piece has this many bytes for each row of a batch. */
  private static final int BYTES_PER_BATCH_ROW = 1024;

  private static final int USUAL_FIELD_BYTES = 8;

  /** Finds where records start. */
  public interface Cutter {
    /**
     * The start of a record past {@code least}, or the file's size. {@code known} is an earlier
     * one, or 0.
     */
    long cut(long known, long least, Execution execution);
  }

  private final long size;
  private final long step;
  private final @Nullable Cutter cutter;
  private final List<Long> cuts = new ArrayList<>(List.of(0L));

  /** {@code cutter} is asked only of a large file, and gives null if that cannot be cut. */
  public Pieces(long size, Execution execution, Supplier<@Nullable Cutter> cutter) {
    this.size = size;
    step = (long) execution.batchSize() * BYTES_PER_BATCH_ROW;
    this.cutter = size < 2 * step ? null : cutter.get();
  }

  /** What can be told of a text file without reading it. */
  public static TableStatistics statistics(SourceFile file, List<Column> table) {
    long rows = guessRows(file.version().size(), table);
    return new TableStatistics(
        rows,
        Collections.nCopies(
            table.size(), new TableStatistics.ColumnStatistics(Bounds.UNKNOWN, rows)));
  }

  public int count() {
    return cutter == null ? 1 : Ints.saturatedCast(size / step);
  }

  /** It may be empty, if one record covers it. */
  public Range range(int piece, Execution execution) {
    return new Range(cut(piece, execution), cut(piece + 1, execution));
  }

  public List<Split> splits(FileScan scan, Function<Range, Cursor<Chunk>> open) {
    long rows = guessRows(size / count(), scan.table());
    List<Split> splits = new ArrayList<>();
    for (int i = 0; i < count(); i++) {
      int piece = i;
      splits.add(
          new Split() {
            @Override
            public long estimatedRows() {
              return rows;
            }

            @Override
            public Cursor<Chunk> open() {
              return open.apply(range(piece, scan.execution()));
            }
          });
    }
    return splits;
  }

  /**
   * Runs the tasks on all threads. Of several failures it throws the earliest task's, since later
   * ones may only follow from it.
   */
  public static void readAll(List<Runnable> tasks, Execution execution) {
    ConcurrentSkipListMap<Integer, HaliteException> failures = new ConcurrentSkipListMap<>();
    Parallel.run(
        execution,
        tasks.size(),
        task -> {
          try {
            if (failures.lowerKey(task) == null) {
              tasks.get(task).run();
            }
          } catch (HaliteException e) {
            failures.put(task, e);
          }
        });
    if (!failures.isEmpty()) {
      throw failures.firstEntry().getValue();
    }
  }

  private synchronized long cut(int piece, Execution execution) {
    if (cutter == null || piece == count()) {
      return piece == 0 ? 0 : size;
    }
    while (cuts.size() <= piece) {
      long known = cuts.get(cuts.size() - 1);
      long least = cuts.size() * step;
      cuts.add(known > least ? known : cutter.cut(known, least, execution));
    }
    return cuts.get(piece);
  }

  private static long guessRows(long bytes, List<Column> table) {
    return bytes / USUAL_FIELD_BYTES / Math.max(1, table.size()) + 1;
  }
}
