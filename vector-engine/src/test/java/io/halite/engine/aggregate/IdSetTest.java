package io.halite.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class IdSetTest {
  /** From dense to one id in a container, and from one part to more than may wait. */
  @Test
  void holdsWhatItWasGivenInAnyMixOfIdsStatesAndSets() {
    Random random = new Random(1);
    for (int span : new int[] {10, 3000, 200_000, Integer.MAX_VALUE}) {
      for (int parts : new int[] {1, 2, 30, 3500}) {
        IntStream.Builder all = IntStream.builder();
        IdSet set = new IdSet();
        for (int part = 0; part < parts; part++) {
          int way = parts == 1 ? 0 : random.nextInt(3);
          IdSet other = way == 2 ? set : new IdSet();
          for (int left = 1 + random.nextInt(60_000 / parts); left > 0; left--) {
            int id = random.nextInt(span) * (random.nextBoolean() ? 1 : -1);
            all.add(id);
            other.add(id);
          }
          if (way == 0) {
            set.add(other.state());
          } else if (way == 1) {
            set.add(other);
          }
        }
        int[] expected = all.build().distinct().sorted().toArray();
        assertThat(set.count()).isEqualTo(expected.length);
        IdSet copy = new IdSet();
        copy.add(set.state());
        int[] actual = copy.bitmap().toArray();
        Arrays.sort(actual);
        assertThat(actual).isEqualTo(expected);
      }
    }
  }
}
