package io.halite.engine.memory;

import io.halite.error.ErrorCode;
import java.util.Locale;

/**
 * The heap that one structure holds. Its owner states the whole size as that grows, and spills when
 * refused. One thread uses it at a time.
 */
public final class Reservation implements AutoCloseable {
  /** Work on a piece this small is never refused, so that every statement can go on. */
  public static final long ALWAYS_GRANTED = 256 << 10;

  /** What could as well be on disk leaves the rest of the pool for reading spilled rows back. */
  private static final double KEEPING = 0.75;

  /** To spill less than this part of the pool frees too little to be worth it. */
  private static final int SMALL = 32;

  /** How far past the heap's usual share an overdraft may go. */
  private static final double OVERDRAFT = 1.2;

  private final Scratch scratch;
  private long held;

  Reservation(Scratch scratch) {
    this.scratch = scratch;
  }

  /** Asks for memory that only saves a trip to the disk. */
  public boolean tryKeep(long bytes) {
    return bytes <= held || grow(bytes, bytes <= scratch.pool().heapLimit() / SMALL ? 1 : KEEPING);
  }

  /** Asks for memory to work in, for which the alternative is to cut the work smaller. */
  public boolean tryWork(long bytes) {
    if (bytes <= held || grow(bytes, 1)) {
      return true;
    }
    if (bytes <= ALWAYS_GRANTED) {
      set(bytes);
    }
    return bytes <= held;
  }

  /** Takes memory for what cannot be cut smaller, or fails the statement. */
  public void require(long bytes, String what, String remedy) {
    if (!tryWork(bytes)) {
      MemoryPool pool = scratch.pool();
      throw ErrorCode.OUT_OF_MEMORY.error(
          String.format(
              Locale.ROOT,
              "%s needs %,.1f MB or more at once, and cannot spill to disk. Statements share at"
                  + " most %,.1f MB, the lesser of memory_limit and half the free Java heap. Raise"
                  + " memory_limit or -Xmx, or %s",
              what,
              bytes / 1e6,
              pool.heapLimit() / 1e6,
              remedy));
    }
  }

  /**
   * Takes memory past the limit if need be, so that others spill, but never more than the heap has.
   */
  public void overdraw(long bytes, String what, String remedy) {
    if (bytes <= held || JvmHeap.INSTANCE.hasRoom(bytes - held, OVERDRAFT)) {
      set(bytes);
    } else {
      require(bytes, what, remedy);
    }
  }

  /** Records what is held, whether or not the pool has room for it. */
  public void set(long bytes) {
    if (bytes != held) {
      scratch.add(bytes - held);
      held = bytes;
    }
  }

  /** Gives everything back. It may be used again. */
  @Override
  public void close() {
    set(0);
  }

  /** Takes a little extra, so that steady growth seldom reaches the pool. */
  private boolean grow(long bytes, double fraction) {
    long wanted = bytes + bytes / 16;
    if (!scratch.tryReserve(wanted - held, fraction)) {
      return false;
    }
    held = wanted;
    return true;
  }
}
