package io.halite.storage.bloom;

import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;

/**
 * Tests a hash against the one block of a filter that can hold it, so that the rest of the filter
 * need not be read. Each thread has its own.
 */
public final class BlockProbe {
  public static final int BLOCK_BYTES = 32;

  private final byte[] block = new byte[BLOCK_BYTES];
  private final BlockSplitBloomFilter filter = new BlockSplitBloomFilter(block);

  /** Where the hash's block starts, in a filter of this many bytes. */
  public static int offset(long hash, int filterBytes) {
    return (int) (((hash >>> Integer.SIZE) * (filterBytes / BLOCK_BYTES)) >>> Integer.SIZE)
        * BLOCK_BYTES;
  }

  /** False only if the hash was never added to the block that starts at this offset. */
  public boolean mayHold(byte[] bytes, int offset, long hash) {
    System.arraycopy(bytes, offset, block, 0, BLOCK_BYTES);
    return filter.findHash(hash);
  }
}
