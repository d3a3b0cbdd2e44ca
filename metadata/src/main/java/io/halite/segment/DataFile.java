package io.halite.segment;

import io.halite.type.Bounds;
import java.io.Serializable;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A sorted Parquet file of a layout. It is written once, and its path is never used again.
 *
 * @param path relative to the database folder, with forward slashes
 * @param checksum of all the file's bytes
 * @param shard which of {@code shardCount} hash buckets its rows are in; 0 of 1 if not sharded
 * @param bounds one for each column
 * @param blockChecksums of each block of the file, so that a part can be read alone
 */
public record DataFile(
    String path,
    long rows,
    long bytes,
    long checksum,
    int shard,
    int shardCount,
    List<Bounds> bounds,
    @Nullable String blockChecksums)
    implements Serializable {

  public DataFile {
    bounds = List.copyOf(bounds);
  }

  /** A file that is only read whole. */
  public DataFile(
      String path,
      long rows,
      long bytes,
      long checksum,
      int shard,
      int shardCount,
      List<Bounds> bounds) {
    this(path, rows, bytes, checksum, shard, shardCount, bounds, null);
  }

  /** The same bytes somewhere else. */
  public DataFile at(String otherPath) {
    return new DataFile(
        otherPath, rows, bytes, checksum, shard, shardCount, bounds, blockChecksums);
  }

  public static long totalRows(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::rows).sum();
  }

  public static long totalBytes(Collection<DataFile> files) {
    return files.stream().mapToLong(DataFile::bytes).sum();
  }
}
