package io.halite.engine.spill;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.memory.Reservation;
import io.halite.engine.memory.SpillFile;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A list of batches that stays in memory while the pool has room, and otherwise moves to the spill
 * file. Threads may add at once, and once that is over they may read at once. No batch is empty or
 * larger than the execution's batch size.
 */
public final class Rows implements AutoCloseable {
  private static final long MAX_BATCH_BYTES = 2 << 20;

  /**
   * @param place batches are in the order of this, and then of their arrival
   * @param bytes the heap that the batch takes once read
   * @param extent absent while it is in memory
   */
  private record Block(
      int place, int rows, long bytes, Supplier<Batch> reader, SpillFile.@Nullable Extent extent) {
    Block converted(UnaryOperator<Batch> function) {
      return new Block(place, rows, bytes, () -> function.apply(reader.get()), extent);
    }
  }

  private final Execution execution;
  private final Reservation memory;
  private final Set<Vector> dictionaries = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private final List<Block> blocks = new ArrayList<>();
  private long heldBytes;
  private boolean spilled;
  private boolean isView;

  public Rows(Execution execution) {
    this(execution, execution.newReservation());
  }

  private Rows(Execution execution, Reservation memory) {
    this.execution = execution;
    this.memory = memory;
  }

  /** For rows that are known not to fit. */
  public static Rows onDisk(Execution execution) {
    Rows rows = new Rows(execution);
    rows.spilled = true;
    return rows;
  }

  public static Rows of(List<Batch> batches, Execution execution) {
    Rows rows = new Rows(execution);
    batches.forEach(rows::add);
    return rows;
  }

  /**
   * The first {@code count} rows of a large batch, in its own order or this one, each gathered when
   * it is read. The result takes over the reservation.
   */
  public static Rows over(
      Batch all, int @Nullable [] order, int count, Reservation memory, Execution execution) {
    Rows rows = new Rows(execution, memory);
    long bytes = Footprint.of(all);
    memory.set(bytes + (order == null ? 0 : (long) Integer.BYTES * order.length));
    double bytesPerRow = (double) bytes / Math.max(1, all.size());
    int step = (int) Math.max(1, Math.min(execution.batchSize(), MAX_BATCH_BYTES / bytesPerRow));
    for (int start = 0; start < count; start += step) {
      int from = start;
      int size = Math.min(step, count - from);
      Supplier<Batch> reader =
          () ->
              order == null
                  ? all.slice(from, from + size)
                  : all.gather(Arrays.copyOfRange(order, from, from + size), size);
      rows.blocks.add(new Block(0, size, (long) (bytesPerRow * size), reader, null));
    }
    return rows;
  }

  public void add(Batch batch) {
    add(0, batch);
  }

  /** Adds a batch that {@link #arrange} will put after all those with a lower place. */
  public void add(int place, Batch batch) {
    int size = batch.size();
    if (size == 0) {
      return;
    }
    long bytes = size > execution.batchSize() ? 0 : Footprint.of(batch);
    if (size > execution.batchSize() || (bytes > MAX_BATCH_BYTES && size > 1)) {
      int step = Math.min(execution.batchSize(), (size + 1) / 2);
      for (int from = 0; from < size; from += step) {
        add(place, batch.slice(from, Math.min(size, from + step)));
      }
    } else if (!keep(new Block(place, size, bytes, () -> batch, null), batch)) {
      Block written = write(place, batch);
      synchronized (this) {
        blocks.add(written);
      }
    }
  }

  public void arrange() {
    blocks.sort(Comparator.comparingInt(Block::place));
  }

  private synchronized boolean keep(Block block, Batch batch) {
    if (spilled) {
      return false;
    }
    for (Vector column : batch.columns()) {
      heldBytes += Footprint.withoutDictionary(column);
      if (column instanceof DictionaryVector coded && dictionaries.add(coded.dictionary())) {
        heldBytes += Footprint.sampled(coded.dictionary());
      }
    }
    if (memory.tryKeep(heldBytes)) {
      blocks.add(block);
      return true;
    }
    spill();
    return false;
  }

  /** Moves every batch to disk. Nobody may be reading. */
  public synchronized void spill() {
    if (!spilled) {
      spilled = true;
      heldBytes = 0;
      dictionaries.clear();
      blocks.replaceAll(block -> write(block.place, block.reader.get()));
      memory.close();
    }
  }

  private Block write(int place, Batch batch) {
    execution.checkCancelled();
    if (SpilledValue.isIn(batch)) {
      return new Block(place, batch.size(), Footprint.of(batch), () -> batch, null);
    }
    SpillFile file = execution.scratch().file();
    BatchCodec encoded = new BatchCodec(batch);
    SpillFile.Extent extent = file.write(encoded.bytes(), encoded.length());
    execution.count(Counter.BYTES_SPILLED, extent.length());
    return new Block(
        place,
        batch.size(),
        encoded.decodedBytes(),
        () -> BatchCodec.decode(file.read(extent)),
        extent);
  }

  public int batchCount() {
    return blocks.size();
  }

  public long rowCount() {
    long rows = 0;
    for (Block block : blocks) {
      rows += block.rows;
    }
    return rows;
  }

  public Batch batch(int number) {
    execution.checkCancelled();
    return blocks.get(number).reader.get();
  }

  /** About how much heap the rows take by themselves. */
  public long bytes() {
    long bytes = 0;
    for (Block block : blocks) {
      bytes += block.bytes;
    }
    return bytes;
  }

  /** How much more heap {@link #load} takes. */
  public long bytesToLoad() {
    return spilled ? bytes() : 0;
  }

  public List<Batch> load() {
    List<Batch> batches = new ArrayList<>(blocks.size());
    forEach(batches::add);
    return batches;
  }

  public void forEach(Consumer<Batch> consumer) {
    for (int number = 0; number < blocks.size(); number++) {
      consumer.accept(batch(number));
    }
  }

  /** Passes on the rows numbered {@code from} up to {@code to}. */
  public void forEach(long from, long to, Consumer<Batch> consumer) {
    long start = 0;
    for (int number = 0; number < blocks.size() && start < to; number++) {
      int size = blocks.get(number).rows;
      if (start + size > from) {
        consumer.accept(
            batch(number).slice((int) Math.max(0, from - start), (int) Math.min(size, to - start)));
      }
      start += size;
    }
  }

  /** The row with this number. */
  public Batch row(long number) {
    List<Batch> found = new ArrayList<>(1);
    forEach(number, number + 1, found::add);
    return found.get(0);
  }

  /** A view of some of the batches. A view owns nothing, and ends when this is closed. */
  public Rows batches(int from, int to) {
    Rows view = new Rows(execution);
    view.spilled = spilled;
    view.isView = true;
    view.blocks.addAll(blocks.subList(from, to));
    return view;
  }

  /** A view of the batches that there are now. */
  public Rows view() {
    return batches(0, blocks.size());
  }

  /** A view with other columns, of about the same size, which are made on every read. */
  public Rows map(UnaryOperator<Batch> function) {
    Rows view = view();
    view.blocks.replaceAll(old -> old.converted(function));
    return view;
  }

  /**
   * From now on, each batch goes through the function when it is read. Nobody may be adding.
   *
   * @param bytes the heap that the function holds on to
   */
  public void convert(UnaryOperator<Batch> function, long bytes) {
    heldBytes += bytes;
    memory.set(heldBytes);
    blocks.replaceAll(old -> old.converted(function));
  }

  /** Frees the memory and the disk now, without waiting for the execution's scope to end. */
  @Override
  public synchronized void close() {
    for (Block block : blocks) {
      if (block.extent != null && !isView) {
        execution.scratch().file().free(block.extent);
      }
    }
    blocks.clear();
    dictionaries.clear();
    memory.close();
  }
}
