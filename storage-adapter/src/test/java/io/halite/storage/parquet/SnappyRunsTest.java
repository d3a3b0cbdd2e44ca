package io.halite.storage.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

class SnappyRunsTest {
  private final Random random = new Random(1);

  private static byte @Nullable [] decompress(byte[] page, int size) {
    byte[] padded = Arrays.copyOf(page, page.length + LittleEndian.PADDING);
    byte[] target = new byte[size + LittleEndian.PADDING];
    return SnappyRuns.decompress(new ByteInput(padded, 0, page.length), target, size)
        ? Arrays.copyOf(target, size)
        : null;
  }

  /** Noise, and repeats of every short period and of some long ones. */
  private byte[] content(int size) {
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    for (int at = 1; at < size; at += random.nextInt(1 + random.nextInt(300))) {
      int period = 1 + random.nextInt(Math.min(at, random.nextBoolean() ? 12 : 60_000));
      for (int end = Math.min(size, at + random.nextInt(90)); at < end; at++) {
        bytes[at] = bytes[at - period];
      }
    }
    return bytes;
  }

  @Test
  void itReadsWhatTheLibraryWrites() throws IOException {
    for (int round = 0; round < 300; round++) {
      byte[] bytes = content(1 + random.nextInt(round % 30 == 0 ? 200_000 : 2000));
      assertThat(decompress(Snappy.compress(bytes), bytes.length)).isEqualTo(bytes);
    }
    byte[] farCopy = {7, 4, 'a', 'b', 0x13, 2, 0, 0, 0};
    assertThat(decompress(farCopy, 7)).asString().isEqualTo("abababa");
  }

  @Test
  void itRefusesJustTheDamageThatTheLibraryRefuses() throws IOException {
    for (int round = 0; round < 3000; round++) {
      int size = 1 + random.nextInt(127);
      byte[] page = Snappy.compress(content(size));
      page[1 + random.nextInt(page.length - 1)] = (byte) random.nextInt();
      page = Arrays.copyOf(page, page.length - random.nextInt(9) / 8);
      assertThat(decompress(page, size))
          .isEqualTo(Snappy.isValidCompressedBuffer(page) ? Snappy.uncompress(page) : null);
    }
    assertThat(decompress(Snappy.compress(content(100)), 99)).isNull();
  }
}
