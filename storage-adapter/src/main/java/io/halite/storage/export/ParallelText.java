package io.halite.storage.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.vector.Batch;
import java.io.ByteArrayOutputStream;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * A text file whose batches are cut into slices, which all of a statement's threads format. The
 * slices are written in order, so the bytes and the first error are those of one thread.
 */
final class ParallelText implements RowWriter {
  /** Fewer are formatted sooner than they are handed to another thread. */
  private static final int CELLS_PER_SLICE = 2048;

  /** So that a thread which comes late still finds work. */
  private static final int SLICES_PER_THREAD = 8;

  private static final long MOST_SLICE_BYTES = 1 << 20;

  /** The slices' text takes about this part of the pool at most, however wide the rows. */
  private static final int BUFFERS_PER_POOL = 64;

  private final OutputStream file;
  private final Lines.Factory format;
  private final Execution execution;
  private final int mostSlices;
  private final long sliceBytes;
  private final List<Slice> slices = new ArrayList<>();

  /** Writes the start and the end, and the rows that are not worth sharing. */
  private final StreamedText direct;

  private final Lock writing = new ReentrantLock();

  /** How many of the batch's slices are in the file. */
  private int written;

  private boolean hasRows;

  ParallelText(OutputStream file, Lines.Factory format, Execution execution) throws IOException {
    this.file = file;
    this.format = format;
    this.execution = execution;
    mostSlices = execution.threads() == 1 ? 1 : SLICES_PER_THREAD * execution.threads();
    sliceBytes =
        Math.min(MOST_SLICE_BYTES, execution.pool().heapLimit() / BUFFERS_PER_POOL / mostSlices);
    Writer text = new OutputStreamWriter(new Unflushed(file), UTF_8);
    direct = new StreamedText(text, format.to(text));
  }

  @Override
  public void write(Batch batch) throws IOException {
    // The first row may differ from the others.
    int first = hasRows ? 0 : Math.min(1, batch.size());
    hasRows |= first > 0;
    long rows = (long) batch.size() - first;
    int count = (int) Math.min(mostSlices, rows * batch.columns().length / CELLS_PER_SLICE);
    if (count < 2) {
      direct.write(batch);
      return;
    }
    direct.write(batch, 0, first);
    direct.flush();
    while (slices.size() < count) {
      slices.add(new Slice());
    }
    List<Slice> used = slices.subList(0, count);
    for (int i = 0; i < count; i++) {
      used.get(i).assign(first + (int) (rows * i / count), first + (int) (rows * (i + 1) / count));
    }
    written = 0;
    Parallel.run(
        execution,
        count,
        i -> {
          used.get(i).format(batch);
          writeCompleted(used);
        });
    for (Slice slice : used.subList(written, count)) {
      Parallel.rethrow(slice.failure);
      slice.bytes.writeTo(file);
      if (slice.next < slice.end) {
        direct.write(batch, slice.next, slice.end);
        direct.flush();
      }
    }
  }

  /** One thread writes the slices that are next in order, while the others go on formatting. */
  private void writeCompleted(List<Slice> used) {
    if (!writing.tryLock()) {
      return;
    }
    try {
      for (; written < used.size() && used.get(written).isComplete; written++) {
        used.get(written).bytes.writeTo(file);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      writing.unlock();
    }
  }

  @Override
  public void finish() throws IOException {
    direct.finish();
  }

  @Override
  public void close() throws IOException {
    direct.close();
  }

  private final class Slice {
    final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    final Lines lines;
    @Nullable RuntimeException failure;

    /** The rows from here to the end are not formatted yet, or did not fit. */
    int next;

    int end;

    volatile boolean isComplete;

    Slice() throws IOException {
      lines = format.to(new OutputStreamWriter(bytes, UTF_8));
    }

    void assign(int from, int to) {
      bytes.reset();
      next = from;
      end = to;
      isComplete = false;
    }

    void format(Batch batch) {
      int row = next;
      try {
        for (; row < end && bytes.size() < sliceBytes; row++) {
          lines.write(batch, row, /* isFirst= */ false);
        }
        lines.flush();
      } catch (IOException e) {
        failure = new UncheckedIOException(e);
      } catch (RuntimeException e) {
        failure = e;
      }
      next = row;
      isComplete = failure == null && row == end;
    }
  }

  /** A flush would cost a system call, and end a compressor's block. */
  private static final class Unflushed extends FilterOutputStream {
    Unflushed(OutputStream file) {
      super(file);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      out.write(bytes, from, length);
    }

    @Override
    public void flush() {}
  }
}
