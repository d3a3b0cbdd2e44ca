package io.halite.storage.bloom;

import static io.halite.storage.bloom.BlockProbe.BLOCK_BYTES;

import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;

/**
 * How large filters must be for a rate of false positives. parquet-java's formula assumes that all
 * blocks are equally full, which at 0.001 gives over twice the rate that was asked for.
 */
public final class FilterSizes {
  private static final int WORDS_PER_BLOCK = 8;
  private static final int MAX_LOAD = 128;

  /** Sizes have this many significant bits, so that a large filter can be halved many times. */
  private static final int SIGNIFICANT_BITS = 5;

  private final double valuesPerBlock;

  public FilterSizes(double falsePositives) {
    double low = 0;
    double high = MAX_LOAD;
    for (int step = 0; step < 24; step++) {
      double load = (low + high) / 2;
      if (rateAt(load) > falsePositives) {
        high = load;
      } else {
        low = load;
      }
    }
    valuesPerBlock = low;
  }

  /** The size for this many distinct values, up to the most that parquet-java reads. */
  public int bytesFor(double values) {
    double most = (double) BlockSplitBloomFilter.UPPER_BOUND_BYTES / BLOCK_BYTES;
    int blocks = (int) Math.max(1, Math.min(most, Math.ceil(values / valuesPerBlock)));
    int unit = Math.max(1, Integer.highestOneBit(blocks) >> (SIGNIFICANT_BITS - 1));
    return (blocks + unit - 1) / unit * unit * BLOCK_BYTES;
  }

  /** A block's count of values is Poisson, and each value sets one bit in each of its words. */
  private static double rateAt(double load) {
    double rate = 0;
    double chance = Math.exp(-load);
    double clear = 1;
    for (int values = 1; values < 3 * load + 32; values++) {
      chance *= load / values;
      clear *= 1 - 1.0 / Integer.SIZE;
      rate += chance * Math.pow(1 - clear, WORDS_PER_BLOCK);
    }
    return rate;
  }
}
