package io.halite.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.snappy.SnappyCompressor;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SnappyTest {
  /** Returns null if the input is refused. Both arrays have just the padding that is promised. */
  private static byte[] decompress(byte[] compressed, int length, int size) {
    byte[] source = Arrays.copyOf(compressed, length + LittleEndian.PADDING);
    byte[] target = new byte[size + LittleEndian.PADDING];
    int produced = Snappy.decompress(new ByteInput(source, 0, length), target, size);
    return produced == size ? Arrays.copyOf(target, size) : null;
  }

  @Test
  void undoesTheLibrarysCompressionOfRepeatsOfAnyPeriod() {
    Random random = new Random(7);
    SnappyCompressor compressor = new SnappyCompressor();
    for (int trial = 0; trial < 2000; trial++) {
      byte[] data = new byte[random.nextInt(1 << random.nextInt(18))];
      random.nextBytes(data);
      int position = 1;
      while (trial % 10 > 0 && position < data.length) {
        int period = 1 + random.nextInt(Math.min(position, 1 << random.nextInt(15)));
        for (int left = random.nextInt(100); left > 0 && position < data.length; left--) {
          data[position] = data[position - period];
          position++;
        }
        position += random.nextInt(1 << random.nextInt(10));
      }
      byte[] packed = new byte[compressor.maxCompressedLength(data.length)];
      int length = compressor.compress(data, 0, data.length, packed, 0, packed.length);
      assertThat(Arrays.equals(decompress(packed, length, data.length), data))
          .as("trial %d", trial)
          .isTrue();
    }
  }

  @Test
  void readsTheLongFormsThatCompressorsSeldomWrite() {
    byte[] packed = {7, (byte) 0xFC, 1, 0, 0, 0, 'a', 'b', 0x13, 2, 0, 0, 0};
    assertThat(decompress(packed, packed.length, 7))
        .containsExactly('a', 'b', 'a', 'b', 'a', 'b', 'a');
  }

  @Test
  void refusesAWrongSizeAZeroOffsetAndAShortInput() {
    assertThat(decompress(new byte[] {1, 0, 'a'}, 3, 2)).isNull();
    assertThat(decompress(new byte[] {5, 0, 'a', 1, 0}, 5, 5)).isNull();
    assertThat(decompress(new byte[] {2, 4, 'a'}, 3, 2)).isNull();
  }
}
