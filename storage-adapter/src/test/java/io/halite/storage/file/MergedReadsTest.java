package io.halite.storage.file;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Range;
import io.halite.engine.exec.Execution;
import io.halite.engine.memory.MemoryPool;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class MergedReadsTest {
  private static final int MB = 1 << 20;
  private static final byte[] FILE = new byte[12 * MB];

  static {
    new Random(1).nextBytes(FILE);
  }

  private final List<Range<Long>> requests = new ArrayList<>();
  private final MergedReads reads =
      new MergedReads(
          new ByteRanges() {
            @Override
            public void read(long position, ByteBuffer target) {
              requests.add(range(position, position + target.remaining()));
              target.put(FILE, (int) position, target.remaining());
            }

            @Override
            public void close() {}
          },
          FILE.length);

  @Test
  void neighboursComeInOneRequestAndWhatIsNotReadInNone() {
    reads.expect(
        () ->
            List.of(
                range(5000, 9000), range(0, 1000), range(2 * MB, 3 * MB), range(9 * MB, 10 * MB)),
        Execution.singleThreaded());
    check(5000, 4000);
    check(2 * MB, 100);
    check(0, 1000);
    check(2 * MB + 100, MB - 100);
    assertThat(requests).containsExactly(range(0, 9000), range(2 * MB, 3 * MB));
  }

  @Test
  void aFooterComesWithItsLength() {
    check(FILE.length - 8, 8);
    check(FILE.length - 5008, 5000);
    assertThat(requests).hasSize(1);
  }

  @Test
  void readsInOrderLookFurtherAhead() {
    for (int position = 0; position < FILE.length; position += MB / 8) {
      check(position, MB / 8);
    }
    assertThat(requests).hasSizeLessThan(10);
  }

  @Test
  void withNoMemoryItFetchesOnlyWhatIsRead() {
    reads.expect(
        () -> List.of(range(0, 4 * MB)),
        new Execution(Runnable::run, 1, 1024, new MemoryPool(MB, null)));
    check(100, 200);
    assertThat(requests).containsExactly(range(100, 300));
  }

  @Test
  void anyReadGivesTheFilesBytes() {
    Random random = new Random(2);
    for (int round = 0; round < 10; round++) {
      List<Range<Long>> expected = new ArrayList<>();
      for (int i = random.nextInt(6); i > 0; i--) {
        long from = random.nextInt(FILE.length);
        expected.add(range(from, from + random.nextInt(5 * MB)));
      }
      reads.expect(() -> expected, Execution.singleThreaded());
      for (int i = 0; i < 10; i++) {
        int position = random.nextInt(FILE.length);
        check(position, random.nextInt(Math.min(FILE.length - position, 1 << random.nextInt(24))));
      }
    }
  }

  private void check(int position, int length) {
    byte[] bytes = new byte[length];
    reads.read(position, ByteBuffer.wrap(bytes));
    assertThat(Arrays.mismatch(bytes, 0, length, FILE, position, position + length)).isEqualTo(-1);
  }

  private static Range<Long> range(long from, long to) {
    return Range.closedOpen(from, to);
  }
}
