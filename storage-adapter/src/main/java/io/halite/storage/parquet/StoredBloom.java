package io.halite.storage.parquet;

import static io.halite.storage.bloom.BlockProbe.BLOCK_BYTES;

import io.halite.engine.expr.ValueSet;
import io.halite.storage.bloom.BlockProbe;
import io.halite.storage.bloom.Points;
import io.halite.storage.file.RangedFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BloomFilterHeader;

/** Asks the Bloom filter that a file has for a column chunk. It reads only the blocks it needs. */
final class StoredBloom {
  /** Writers aim at one false positive in a hundred, so more values would match anyway. */
  private static final int MAX_POINTS = 256;

  /** One read of this many bytes has the header, and all of a small filter. */
  private static final int FIRST_READ = 4096;

  private StoredBloom() {}

  /** Whether the filter proves that no row is in the set. One of an unknown kind proves nothing. */
  static boolean excludes(
      RangedFile file, Footer.ChunkInfo chunk, ColumnType column, ValueSet wanted) {
    long start = chunk.indexes().bloomStart();
    if (start <= 0 || (wanted.hasNull() && chunk.bounds().mayHaveNull())) {
      return false;
    }
    List<Object> points = Points.of(wanted.intersect(ValueSet.within(chunk.bounds())), MAX_POINTS);
    if (points == null) {
      return false;
    }
    List<Long> hashes = new ArrayList<>();
    StoredHashes stored = new StoredHashes(column);
    for (Object point : points) {
      if (!stored.list(point, hashes::add)) {
        return false;
      }
    }
    try {
      return !mayHoldAny(file, start, hashes);
    } catch (IOException undecodable) {
      return false;
    }
  }

  private static boolean mayHoldAny(RangedFile file, long start, List<Long> hashes)
      throws IOException {
    int length = (int) Math.min(FIRST_READ, file.size() - start);
    ByteArrayInputStream head = ChunkIndexes.read(file, start, length);
    if (head == null) {
      return true;
    }
    BloomFilterHeader header = Thrift.read(new BloomFilterHeader(), head);
    byte[] first = head.readAllBytes();
    long bits = start + length - first.length;
    if (!header.algorithm.isSetBLOCK()
        || !header.hash.isSetXXHASH()
        || !header.compression.isSetUNCOMPRESSED()
        || header.numBytes <= 0
        || header.numBytes % BLOCK_BYTES != 0
        || header.numBytes > file.size() - bits) {
      return true;
    }
    BlockProbe probe = new BlockProbe();
    for (long hash : hashes) {
      int offset = BlockProbe.offset(hash, header.numBytes);
      if (offset <= first.length - BLOCK_BYTES
          ? probe.mayHold(first, offset, hash)
          : probe.mayHold(file.read(bits + offset, BLOCK_BYTES), 0, hash)) {
        return true;
      }
    }
    return false;
  }
}
