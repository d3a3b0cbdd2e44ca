package io.halite.engine.tablet;

import io.halite.engine.memory.Reservation;
import io.halite.engine.memory.Scratch;
import io.halite.engine.memory.SpillFile;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A tablet's packed batches, in memory while the pool has room, until the scratch is closed. */
final class HeldBatches extends AbstractList<byte[]> {
  private final Scratch scratch;
  private final Reservation memory;
  private final List<Supplier<byte[]>> batches = new ArrayList<>();
  private long heldBytes;

  HeldBatches(Scratch scratch) {
    this.scratch = scratch;
    memory = scratch.newReservation();
  }

  @Override
  public boolean add(byte[] batch) {
    if (memory.tryKeep(heldBytes + batch.length)) {
      heldBytes += batch.length;
      return batches.add(() -> batch);
    }
    SpillFile file = scratch.file();
    SpillFile.Extent extent = file.write(batch, batch.length);
    return batches.add(() -> file.read(extent));
  }

  @Override
  public byte[] get(int index) {
    return batches.get(index).get();
  }

  @Override
  public int size() {
    return batches.size();
  }
}
