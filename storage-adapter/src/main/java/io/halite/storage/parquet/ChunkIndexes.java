package io.halite.storage.parquet;

import io.halite.storage.file.RangedFile;
import java.io.ByteArrayInputStream;
import org.apache.parquet.format.ColumnChunk;
import org.jspecify.annotations.Nullable;

/**
 * Where a file keeps a column chunk's Bloom filter and page index. An absent one's start is zero.
 */
record ChunkIndexes(
    long bloomStart,
    long offsetsStart,
    int offsetsLength,
    long boundsStart,
    int boundsLength,
    Trust trust) {
  static final ChunkIndexes NONE = new ChunkIndexes(0, 0, 0, 0, 0, new Trust(false, false, false));

  static ChunkIndexes of(ColumnChunk chunk, Trust trust) {
    long bloom = chunk.meta_data.bloom_filter_offset;
    return !trust.indexes() || (bloom == 0 && chunk.offset_index_offset == 0)
        ? NONE
        : new ChunkIndexes(
            bloom,
            chunk.offset_index_offset,
            chunk.offset_index_length,
            trust.bounds() || trust.nullCounts() ? chunk.column_index_offset : 0,
            chunk.column_index_length,
            trust);
  }

  /** Null if the range is absent, or lies outside the file. */
  static @Nullable ByteArrayInputStream read(RangedFile file, long start, int length) {
    return start <= 0 || length <= 0 || length > file.size() - start
        ? null
        : new ByteArrayInputStream(file.read(start, length));
  }
}
