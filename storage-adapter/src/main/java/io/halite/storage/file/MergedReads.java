package io.halite.storage.file;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.Reservation;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes few requests of a store in which each costs as much as many bytes do. Expected ranges that
 * lie close together are fetched as one block when the first is read, and any other read looks
 * ahead.
 */
final class MergedReads implements ByteRanges {
  /** About what a network carries in the time of one more request. */
  private static final int MAX_GAP = 256 << 10;

  private static final int MAX_BLOCK = 4 << 20;
  private static final int FIRST_WINDOW = 64 << 10;

  private static final class Block {
    final long start;
    long end;

    /** Of the expected bytes in it. Once they have all been read, it is let go. */
    long unread;

    byte @Nullable [] bytes;

    Block(long start, long end) {
      this.start = start;
      this.end = end;
    }
  }

  private final ByteRanges store;
  private final long size;
  private final NavigableMap<Long, Block> expected = new TreeMap<>();
  private Block window = new Block(-1, -1);
  private @Nullable Reservation memory;
  private long held;

  MergedReads(ByteRanges store, long size) {
    this.store = store;
    this.size = size;
  }

  @Override
  public void expect(Supplier<List<Range<Long>>> ranges, Execution execution) {
    release();
    memory = execution.newReservation();
    Block last = null;
    for (Range<Long> range : ImmutableRangeSet.unionOf(ranges.get()).asRanges()) {
      long end = Math.min(size, range.upperEndpoint());
      for (long from = range.lowerEndpoint(); from < end; from += MAX_BLOCK) {
        long to = Math.min(end, from + MAX_BLOCK);
        if (last == null || from - last.end > MAX_GAP || to - last.start > MAX_BLOCK) {
          last = new Block(from, to);
          expected.put(from, last);
        }
        last.end = to;
        last.unread += to - from;
      }
    }
  }

  @Override
  public void read(long position, ByteBuffer target) {
    for (long next = position; target.hasRemaining(); ) {
      Map.Entry<Long, Block> before = expected.floorEntry(next);
      Block block =
          before != null && next < before.getValue().end
              ? fetch(before.getValue())
              : lookAhead(next, target.remaining());
      byte[] bytes = block == null ? null : block.bytes;
      if (block == null || bytes == null) {
        store.read(next, target);
        return;
      }
      int count = (int) Math.min(target.remaining(), block.end - next);
      target.put(bytes, (int) (next - block.start), count);
      next += count;
      block.unread -= count;
      if (block.unread <= 0 && memory != null && expected.remove(block.start, block)) {
        held -= bytes.length;
        memory.set(held);
      }
    }
  }

  @Override
  public void close() {
    release();
    store.close();
  }

  /** Leaves the block empty if there is no room for it. */
  private Block fetch(Block block) {
    if (block.bytes == null && memory != null && memory.tryKeep(held + block.end - block.start)) {
      held += block.end - block.start;
      fill(block);
    }
    return block;
  }

  /** The window doubles while reads follow one another. Null if this one is as large. */
  private @Nullable Block lookAhead(long position, int wanted) {
    if (position >= window.start && position < window.end) {
      return window;
    }
    long length =
        position == window.end
            ? Math.min(MAX_BLOCK, 2 * (window.end - window.start))
            : FIRST_WINDOW;
    if (wanted > MAX_BLOCK || position + wanted > size) {
      return null;
    }
    length = Math.max(length, wanted);
    // Near the end it takes in what comes before instead, which is where a footer is.
    long end = Math.min(size, position + length);
    window =
        fill(
            new Block(
                end == size ? Math.max(0, Math.min(position, end - FIRST_WINDOW)) : position, end));
    return window;
  }

  private Block fill(Block block) {
    byte[] bytes = new byte[(int) (block.end - block.start)];
    store.read(block.start, ByteBuffer.wrap(bytes));
    block.bytes = bytes;
    return block;
  }

  private void release() {
    expected.clear();
    held = 0;
    if (memory != null) {
      memory.close();
    }
  }
}
