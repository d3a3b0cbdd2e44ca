package io.halite.engine.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.halite.type.Bytes;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.roaringbitmap.RoaringBitmap;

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

  /** Lists, bits and runs, under headers with and without offsets, at both ends of the ids. */
  @ParameterizedTest
  @CsvSource({"0, 1", "7, 3", "32766, 4", "65525, 11"})
  void unitesCrowdedStatesAsTheLibraryDoes(long firstKey, int keys) {
    Random random = new Random(keys);
    List<Bytes> states = new ArrayList<>();
    RoaringBitmap expected = new RoaringBitmap();
    for (int state = 0; state < 40; state++) {
      RoaringBitmap ids = new RoaringBitmap();
      for (int key = 0; key < keys; key++) {
        long base = (firstKey + key) << Short.SIZE;
        // No state has the second key, and the first state has none at all of the third.
        if (key == 1 || (key == 2 && state == 0)) {
          continue;
        }
        if (state % 3 == 0 && random.nextInt(3) == 0) {
          ids.add(base + 100L * state, base + 100L * state + 70);
          ids.add(base + 65_500, base + 65_536);
        } else {
          int count = state < 2 ? 4096 + state : 1 + random.nextInt(2500);
          random.ints(0, 65_536).distinct().limit(count).forEach(id -> ids.add((int) base + id));
        }
      }
      expected.or(ids);
      states.add(stored(ids));
    }
    assertThat(CrowdedUnion.of(states, bytes(states))).isEqualTo(expected);
    IdSet set = new IdSet();
    states.forEach(set::add);
    assertThat(set.count()).isEqualTo(expected.getLongCardinality());
    assertThat(set.state()).isEqualTo(stored(expected));
  }

  @Test
  void leavesScatteredAndDamagedStatesToTheLibrary() {
    Bytes whole = stored(RoaringBitmap.bitmapOf(new Random(1).ints(4000, 0, 1 << 17).toArray()));
    List<Bytes> states = new ArrayList<>(Collections.nCopies(20, whole));
    assertThat(CrowdedUnion.of(states, bytes(states))).isNotNull();
    states.set(9, stored(RoaringBitmap.bitmapOf(-1)));
    assertThat(CrowdedUnion.of(states, bytes(states))).as("scattered").isNull();
    byte[] disordered = whole.array().clone();
    disordered[8] = 1;
    states.set(9, new Bytes(disordered));
    assertThat(CrowdedUnion.of(states, bytes(states))).as("one key twice").isNull();
    states.set(9, new Bytes(Arrays.copyOf(whole.array(), whole.array().length - 1)));
    assertThatThrownBy(() -> count(states)).isInstanceOf(IndexOutOfBoundsException.class);
    states.set(9, new Bytes(new byte[16]));
    assertThatThrownBy(() -> count(states)).isInstanceOf(UncheckedIOException.class);
  }

  private static long count(List<Bytes> states) {
    IdSet set = new IdSet();
    states.forEach(set::add);
    return set.count();
  }

  private static long bytes(List<Bytes> states) {
    return states.stream().mapToLong(state -> state.array().length).sum();
  }

  private static Bytes stored(RoaringBitmap ids) {
    ids.runOptimize();
    ByteBuffer buffer = ByteBuffer.allocate(ids.serializedSizeInBytes());
    ids.serialize(buffer);
    return new Bytes(buffer.array());
  }
}
