package io.halite.storage.layout;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.segment.DataFile;
import java.util.concurrent.atomic.AtomicLong;

/**
 * How much has been read of the files that are not cached. Decoding a whole file costs many times
 * what reading a query's part of it does, so a file displaces others only once such reads have cost
 * more. Then a cube that is larger than the cache does not churn it.
 */
final class PartialReads {
  static final int READS_PER_LOAD = 64;

  /** Opening a file is about as much work as reading this many rows. */
  private static final int ROWS_PER_OPEN = 1 << 15;

  private static final int REMEMBERED_FILES = 1 << 12;

  private final Cache<String, AtomicLong> rowsRead =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED_FILES).build();

  private final Cache<String, Size> measured =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(REMEMBERED_FILES).build();

  /**
   * What a file takes in the cache, and how much of that is heap.
   *
   * @param readsToReturn what it must earn even where there is room; 0 before its first load
   */
  record Size(long bytes, long heapBytes, int readsToReturn) {}

  /** A guess until the file has been decoded once, and far too low for many distinct texts. */
  Size decodedSize(DataFile file, LayoutShape shape) {
    Size known = measured.getIfPresent(file.path());
    int measures = shape.types().size() - shape.dimensions();
    long perRow = (long) Short.BYTES * shape.dimensions() + (long) Long.BYTES * measures;
    return known != null ? known : new Size(Math.max(file.bytes(), file.rows() * perRow), 0, 0);
  }

  /** Each load doubles the price of the next, since the file's own queries may be what evict it. */
  void remember(DataFile file, DecodedFile decoded) {
    Size before = measured.getIfPresent(file.path());
    int reads = before == null ? 1 : Math.min(READS_PER_LOAD, 2 * before.readsToReturn);
    measured.put(file.path(), new Size(decoded.bytes(), decoded.heapBytes(), reads));
  }

  void count(DataFile file, long rows) {
    rowsRead.get(file.path(), path -> new AtomicLong()).addAndGet(ROWS_PER_OPEN + rows);
  }

  boolean has(DataFile file) {
    return rowsRead.getIfPresent(file.path()) != null;
  }

  /** Whether so many reads of it have earned a load. If so, it must earn the next one afresh. */
  boolean spend(DataFile file, int reads) {
    AtomicLong rows = rowsRead.getIfPresent(file.path());
    boolean earned = rows != null && rows.get() >= reads * file.rows();
    if (earned) {
      rowsRead.invalidate(file.path());
    }
    return earned;
  }
}
