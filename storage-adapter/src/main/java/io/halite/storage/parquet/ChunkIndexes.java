package io.halite.storage.parquet;

import io.halite.storage.file.RangedFile;
import java.io.ByteArrayInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/**
 * Where a file keeps a column chunk's Bloom filter and page index. An absent one's start is zero.
 *
 * @param ordered whether the writer is trusted to have compared values as SQL does
 */
record ChunkIndexes(
    long bloomStart,
    long offsetsStart,
    int offsetsLength,
    long boundsStart,
    int boundsLength,
    boolean ordered) {
  static final ChunkIndexes NONE = new ChunkIndexes(0, 0, 0, 0, 0, false);

  /** A writer that has mismeasured a chunk is not trusted with its pages either. */
  static ChunkIndexes of(ColumnChunk chunk, boolean ordered, boolean mismeasured) {
    long bloom = chunk.meta_data.bloom_filter_offset;
    return bloom == 0 && chunk.offset_index_offset == 0
        ? NONE
        : new ChunkIndexes(
            bloom,
            chunk.offset_index_offset,
            chunk.offset_index_length,
            mismeasured ? 0 : chunk.column_index_offset,
            chunk.column_index_length,
            ordered);
  }

  /** Null if the range is absent, or lies outside the file. */
  static @Nullable ByteArrayInputStream read(RangedFile file, long start, int length) {
    return start <= 0 || length <= 0 || length > file.size() - start
        ? null
        : new ByteArrayInputStream(file.read(start, length));
  }
}
