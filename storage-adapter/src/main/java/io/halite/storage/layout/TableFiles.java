package io.halite.storage.layout;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.CacheShare;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import io.halite.storage.file.RangedFile;
import io.halite.storage.file.WeighedCache;
import io.halite.storage.parquet.BufferPool;
import io.halite.storage.parquet.RowGroups;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Opens the files that are read in parts, and keeps their footers: those of table indexes, and of
 * cubes that are not cached. A file that fails is marked.
 */
public final class TableFiles {
  private final IndexFiles files;
  private final BufferPool buffers = new BufferPool();

  /** A file's path is never used again. */
  private final WeighedCache<String, RowGroups> footers =
      new WeighedCache<>((path, groups) -> groups.heapBytes());

  private final Sweeper<String> sweeper;

  /** It keeps no footer until it is given a pool. */
  public TableFiles(IndexFiles files) {
    this.files = files;
    sweeper = new Sweeper<>(files.folder(), footers.entries(), path -> path);
  }

  public IndexFiles indexFiles() {
    return files;
  }

  public void keepWithin(MemoryPool pool) {
    pool.share(CacheShare.INDEX_FOOTERS, footers);
    pool.share(CacheShare.INDEX_PAGES, buffers);
  }

  RowGroups rowGroups(DataFile file, LayoutShape shape) {
    RowGroups known = footers.entries().getIfPresent(file.path());
    if (known != null) {
      return known;
    }
    RowGroups loaded =
        footers
            .entries()
            .get(
                file.path(),
                path -> {
                  try (RangedFile bytes = RangedFile.open(files.folder(), file)) {
                    return new RowGroups(bytes, shape.types());
                  } catch (HaliteException e) {
                    throw files.failure(file, e);
                  }
                });
    sweeper.afterLoad();
    return loaded;
  }

  /** The rows of a row group that its Bloom filters, page index and dictionaries leave. */
  Cursor<Chunk> open(
      DataFile file,
      RowGroups groups,
      RowGroups.Part part,
      Map<Integer, ValueSet> constraints,
      Execution execution) {
    try {
      RangedFile bytes = RangedFile.open(files.folder(), file);
      return new Watched(file, groups.open(bytes, part, constraints, buffers, execution));
    } catch (HaliteException e) {
      throw files.failure(file, e);
    }
  }

  private final class Watched implements Cursor<Chunk> {
    private final DataFile file;
    private final Cursor<Chunk> chunks;

    Watched(DataFile file, Cursor<Chunk> chunks) {
      this.file = file;
      this.chunks = chunks;
    }

    @Override
    public @Nullable Chunk next() {
      try {
        Chunk chunk = chunks.next();
        return chunk == null ? null : watched(chunk);
      } catch (HaliteException e) {
        throw files.failure(file, e);
      }
    }

    private Chunk watched(Chunk chunk) {
      return new Chunk() {
        @Override
        public int size() {
          return chunk.size();
        }

        @Override
        public Vector read(int column, Selection rows) {
          try {
            return chunk.read(column, rows);
          } catch (HaliteException e) {
            throw files.failure(file, e);
          }
        }
      };
    }

    @Override
    public void close() {
      chunks.close();
    }
  }
}
