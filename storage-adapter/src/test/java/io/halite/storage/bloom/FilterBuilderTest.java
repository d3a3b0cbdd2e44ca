package io.halite.storage.bloom;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.LongStream;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterBuilderTest {
  private static final int ABSENT = 1_000_000;

  @ParameterizedTest
  @CsvSource({"0.1, 50000", "0.001, 120000", "0.001, 3000", "0.0001, 40000"})
  void aFilterHoldsItsValuesAtItsRateAndShrinksToThem(double rate, int distinct) {
    int rows = 120_000;
    FilterSizes sizes = new FilterSizes(rate);
    Hasher hasher = new Hasher();
    FilterBuilder builder = new FilterBuilder(sizes.bytesFor(rows));
    for (int row = 0; row < rows; row++) {
      builder.add(hasher.ofLong(row % distinct));
    }
    byte[] bits = builder.finish(sizes);
    assertThat(bits.length).isLessThanOrEqualTo(2 * sizes.bytesFor(distinct));

    BlockSplitBloomFilter whole = new BlockSplitBloomFilter(bits);
    assertThat(LongStream.range(0, distinct).allMatch(value -> whole.findHash(whole.hash(value))))
        .isTrue();
    BlockProbe probe = new BlockProbe();
    long found =
        LongStream.range(0, distinct + ABSENT)
            .map(hasher::ofLong)
            .filter(hash -> probe.mayHold(bits, BlockProbe.offset(hash, bits.length), hash))
            .count();
    assertThat(found - distinct).isBetween(0L, (long) (1.2 * rate * ABSENT));
  }
}
