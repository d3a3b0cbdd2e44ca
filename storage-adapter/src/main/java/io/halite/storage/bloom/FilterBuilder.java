package io.halite.storage.bloom;

import static io.halite.storage.bloom.BlockProbe.BLOCK_BYTES;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;

/** Fills a filter that has room for every row, and then shrinks it to the distinct values. */
public final class FilterBuilder {
  private final byte[] bits;
  private final BlockSplitBloomFilter filter;

  public FilterBuilder(int bytes) {
    bits = new byte[bytes];
    filter = new BlockSplitBloomFilter(bits);
  }

  public void add(long hash) {
    filter.insertHash(hash);
  }

  /** The filter's bytes, halved for as long as the half is large enough. */
  public byte[] finish(FilterSizes sizes) {
    int needed = sizes.bytesFor(distinctValues());
    int length = bits.length;
    while (length % (2 * BLOCK_BYTES) == 0 && length / 2 >= needed) {
      length /= 2;
      // Blocks are chosen by the hash's high bits, so each two neighbours become one.
      for (int i = 0; i < length; i++) {
        int from = 2 * i - i % BLOCK_BYTES;
        bits[i] = (byte) (bits[from] | bits[from + BLOCK_BYTES]);
      }
    }
    return length == bits.length ? bits : Arrays.copyOf(bits, length);
  }

  /** An estimate from the share of bits that are still clear. */
  private double distinctValues() {
    ByteBuffer words = ByteBuffer.wrap(bits);
    long set = 0;
    for (int i = 0; i < bits.length; i += Long.BYTES) {
      set += Long.bitCount(words.getLong(i));
    }
    double share = (double) set / bits.length / Byte.SIZE;
    return -Math.log1p(-share) * Integer.SIZE * bits.length / BLOCK_BYTES;
  }
}
