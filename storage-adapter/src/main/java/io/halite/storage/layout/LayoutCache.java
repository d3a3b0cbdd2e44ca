package io.halite.storage.layout;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Policy;
import com.google.common.base.Suppliers;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import com.google.common.primitives.Ints;
import io.halite.engine.memory.MemoryPool;
import io.halite.error.ErrorCode;
import io.halite.segment.DataFile;
import java.nio.file.Path;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.arrow.memory.AllocationListener;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Decoded layout files, up to a limit. The cache and each reader hold a reference to a file, and
 * the last to let go frees it; so eviction never pulls memory from under a query, and a file larger
 * than the limit lives just as long as it is read.
 */
public final class LayoutCache implements AutoCloseable {
  /** Weights are in units of this many bytes, so that any file's fits an int. */
  private static final int UNIT = 1024;

  /** A file that would displace others may take at most this part of the cache. */
  private static final int FILES_PER_CACHE = 4;

  /** Merged dictionaries may take this part of the limit, and of the heap's. */
  private static final int MERGED_SHARE = 32;

  private static final int BATCHES_IN_SMALL_FILE = 8;

  private final PartialReads partialReads = new PartialReads();
  private final MergedDictionaries merged = new MergedDictionaries();
  private final IndexFiles reader;
  private final MemoryPool pool;
  private final Interner<SortedDictionary> dictionaries = Interners.newWeakInterner();
  private final Cache<Key, DecodedFile> files;
  private final Sweeper<Key> sweeper;

  /** Loading Arrow's classes takes a while, which a database with no cube need not spend. */
  private final Supplier<BufferAllocator> allocator =
      Suppliers.memoize(
          () -> new RootAllocator(AllocationListener.NOOP, Long.MAX_VALUE, size -> size));

  private volatile boolean closed;

  private record Key(String path, long checksum, LayoutShape shape) {
    @Override
    @SuppressWarnings("ReferenceEquality") // Usually one object, which spares comparing types.
    public boolean equals(Object other) {
      return other instanceof Key key
          && checksum == key.checksum
          && path.equals(key.path)
          && (shape == key.shape
              || (shape.dimensions() == key.shape.dimensions()
                  && shape.types().equals(key.shape.types())));
    }

    /** Hashing the shape's types would cost more than the rest of a look-up. */
    @Override
    public int hashCode() {
      return path.hashCode();
    }
  }

  /** It keeps nothing until it is given a limit. */
  public LayoutCache(IndexFiles reader, MemoryPool pool) {
    this.pool = pool;
    this.reader = reader;
    files =
        Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(0)
            .<Key, DecodedFile>weigher((key, file) -> Ints.saturatedCast(file.bytes() / UNIT + 1))
            .<Key, DecodedFile>removalListener(
                (key, file, cause) -> {
                  if (file != null) {
                    merged.clear();
                    pool.countCachedHeap(-file.heapBytes());
                    file.release();
                  }
                })
            .build();
    sweeper = new Sweeper<>(reader.folder(), files, Key::path);
  }

  public IndexFiles indexFiles() {
    return reader;
  }

  public Path folder() {
    return reader.folder();
  }

  public void setLimit(long bytes) {
    long forMerged = Math.min(bytes, pool.heapLimit()) / MERGED_SHARE;
    merged.setLimit(forMerged);
    files.policy().eviction().orElseThrow().setMaximum((bytes - forMerged) / UNIT);
  }

  public long allocatedBytes() {
    return allocator.get().getAllocatedMemory();
  }

  @Override
  public void close() {
    closed = true;
    files.invalidateAll();
  }

  /**
   * Whether to decode a file that is not cached, given the bytes that a query is yet to add. Even
   * with room, a large file waits for its second query, since a short-lived process asks only one.
   */
  boolean admits(DataFile file, LayoutShape shape, long promisedBytes, int batchSize) {
    if (file.blockChecksums() == null) {
      return true;
    }
    Policy.Eviction<Key, DecodedFile> eviction = files.policy().eviction().orElseThrow();
    long limit = eviction.getMaximum() * UNIT;
    PartialReads.Size size = partialReads.decodedSize(file, shape);
    long room = limit - eviction.weightedSize().orElseThrow() * UNIT - promisedBytes;
    if (size.bytes() <= room && size.heapBytes() <= pool.roomForCachedHeap()) {
      return size.readsToReturn() > 0
          ? partialReads.spend(file, size.readsToReturn())
          : file.rows() <= (long) BATCHES_IN_SMALL_FILE * batchSize || partialReads.has(file);
    }
    return size.bytes() <= limit / FILES_PER_CACHE
        && partialReads.spend(file, PartialReads.READS_PER_LOAD);
  }

  MergedDictionaries merged() {
    return merged;
  }

  PartialReads partialReads() {
    return partialReads;
  }

  /** The file if it is decoded already. The caller releases it. */
  @Nullable DecodedFile acquireIfCached(DataFile file, LayoutShape shape) {
    DecodedFile decoded = files.getIfPresent(new Key(file.path(), file.checksum(), shape));
    return decoded != null && decoded.retain() ? decoded : null;
  }

  /** The file, decoded now if need be. The caller releases it. */
  DecodedFile acquire(DataFile file, LayoutShape shape) {
    Key key = new Key(file.path(), file.checksum(), shape);
    while (!closed) {
      boolean[] loadedHere = {false};
      DecodedFile decoded =
          files.get(
              key,
              absent -> {
                DecodedFile loaded =
                    DecodedFile.load(reader, file, shape, allocator.get(), dictionaries);
                // Before the cache has it, since the cache may evict it at once.
                loadedHere[0] = loaded.retain();
                pool.countCachedHeap(loaded.heapBytes());
                return loaded;
              });
      if (closed) {
        files.invalidate(key);
      }
      if (loadedHere[0]) {
        partialReads.remember(file, decoded);
        sweeper.afterLoad();
        trimHeap();
      }
      if (loadedHere[0] || decoded.retain()) {
        return decoded;
      }
    }
    throw ErrorCode.CONNECTION_CLOSED.error("the database is closed");
  }

  /** Text and bitmaps stay on the heap, which may be far smaller than the limit. */
  private void trimHeap() {
    while (pool.roomForCachedHeap() < 0) {
      Set<Key> coldest = files.policy().eviction().orElseThrow().coldest(1).keySet();
      if (coldest.isEmpty()) {
        return;
      }
      files.invalidateAll(coldest);
    }
  }
}
