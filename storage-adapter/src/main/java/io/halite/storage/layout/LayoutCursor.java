package io.halite.storage.layout;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * Packs the rows that pass into as few chunks as it can, and is itself the chunk. Its methods are
 * synchronized because a statement can be closed from another thread, and a read of freed memory
 * would end the process.
 */
final class LayoutCursor implements Cursor<Chunk>, Chunk {
  private RowRanges ranges;
  private FileSearch.Found found;
  private final Execution execution;
  private final int[] rows;
  private @Nullable DecodedFile file;
  private int range;
  private int position;
  private int size;

  /** Takes over the caller's reference to the file. */
  LayoutCursor(DecodedFile file, FileSearch.Found found, Execution execution) {
    this.file = file;
    this.execution = execution;
    ranges = found.rows();
    this.found = found;
    rows = new int[Math.min(execution.batchSize(), ranges.total())];
  }

  /** The same chunks, each less the rows that the cutoff has passed by then. */
  Cursor<Chunk> following(Cutoff cutoff) {
    FileSearch.Found all = found;
    return new Cursor<>() {
      private ValueSet applied = ValueSet.ALL;

      @Override
      public @Nullable Chunk next() {
        ValueSet wanted = cutoff.wanted();
        if (!wanted.equals(applied)) {
          applied = wanted;
          narrow(all, new FileSearch(new int[] {cutoff.column()}, new ValueSet[] {wanted}));
        }
        return LayoutCursor.this.next();
      }

      @Override
      public void close() {
        LayoutCursor.this.close();
      }
    };
  }

  private synchronized void narrow(FileSearch.Found all, FileSearch search) {
    if (range < ranges.count()) {
      found = search.among(all, file());
      ranges = found.rows();
      range = ranges.firstEndingAfter(position);
    }
  }

  @Override
  public synchronized @Nullable Chunk next() {
    execution.checkCancelled();
    size = 0;
    int scanned = 0;
    while (range < ranges.count() && size < rows.length - rows.length / 4) {
      int end = fill();
      scanned += end - size;
      size = found.filter(file(), rows, size, end);
    }
    execution.count(Counter.ROWS_SCANNED, scanned);
    if (size == 0) {
      close();
      return null;
    }
    return this;
  }

  /** Puts candidate rows after those kept so far, and returns where they end. */
  private int fill() {
    int end = size;
    while (range < ranges.count() && end < rows.length) {
      int first = Math.max(position, ranges.start(range));
      int length = Math.min(ranges.end(range) - first, rows.length - end);
      for (int i = 0; i < length; i++) {
        rows[end + i] = first + i;
      }
      end += length;
      position = first + length;
      range += position == ranges.end(range) ? 1 : 0;
    }
    return end;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public synchronized Vector read(int column, Selection selection) {
    int[] chosen = new Selection(rows, size).narrow(selection).rows();
    return file().column(column).gather(chosen == null ? rows : chosen, selection.count());
  }

  @Override
  public synchronized void close() {
    if (file != null) {
      file.release();
      file = null;
    }
  }

  private DecodedFile file() {
    if (file == null) {
      throw ErrorCode.INVALID_CURSOR_STATE.error("the result is closed");
    }
    return file;
  }
}
