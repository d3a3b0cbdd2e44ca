package io.halite.engine.join;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import java.util.BitSet;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeyBitsTest {
  private static final int BITS = 1024;

  @Test
  void everyLoopPassesJustTheKeys() {
    Random random = new Random(1);
    for (long low : new long[] {0, -500, Long.MIN_VALUE, Long.MAX_VALUE - BITS}) {
      for (int keys : new int[] {1, 20, 600}) {
        BitSet bits = new BitSet();
        random.ints(keys, 0, BITS).forEach(bits::set);
        bits.set(BITS - 1);
        Sieve sieve =
            new KeyBits(
                bits.toLongArray(), low, values -> Sieve.Sifted.of(values, Selection.all(0)));
        // Most are out of range, and some of those wrap around onto a key.
        long[] entries = random.longs(3000, -2 * BITS, 3 * BITS).map(n -> low + n).toArray();
        Vector dictionary = new LongVector(entries, null, entries.length);
        for (int batch = 0; batch < 20; batch++) {
          int[] codes = random.ints(1 + random.nextInt(400), 0, entries.length).toArray();
          Vector coded = new DictionaryVector(codes, dictionary, codes.length);
          Selection passed = sieve.sift(random.nextBoolean() ? coded : coded.flatten()).passed();
          assertThat(IntStream.range(0, passed.count()).map(passed::row).toArray())
              .isEqualTo(
                  IntStream.range(0, codes.length)
                      .filter(row -> has(bits, entries[codes[row]] - low))
                      .toArray());
        }
      }
    }
  }

  private static boolean has(BitSet bits, long offset) {
    return offset >= 0 && bits.get((int) offset);
  }
}
