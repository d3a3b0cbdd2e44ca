package io.halite.engine.hash;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.TextVectors;
import io.halite.engine.vector.Vector;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ValueIndexTest {
  @Test
  void manyTextsAreNumberedAsAMapWould() {
    Random random = new Random(1);
    ValueIndex index = new ValueIndex(DataType.VARCHAR, 1);
    Map<Object, Integer> numbers = new HashMap<>();
    for (int batch = 0; batch < 100; batch++) {
      Object[] texts = new Object[1 + random.nextInt(2000)];
      Arrays.setAll(texts, i -> random.nextInt(99) == 0 ? null : text(random.nextInt(60_000)));
      int[] ids = new int[texts.length];

      index.find(inEitherForm(texts, random), true, ids);
      assertThat(ids)
          .isEqualTo(Arrays.stream(texts).mapToInt(t -> numbers.getOrDefault(t, -1)).toArray());

      index.add(inEitherForm(texts, random), ids);
      Arrays.stream(texts).forEach(text -> numbers.putIfAbsent(text, numbers.size()));
      assertThat(ids).isEqualTo(Arrays.stream(texts).mapToInt(numbers::get).toArray());
    }
  }

  /** Of every length that is hashed or compared in its own way, and rarely beyond ASCII. */
  private static String text(int number) {
    return (number % 5000 == 0 ? "é" : "")
        + "u".repeat(number % 23)
        + number
        + "s".repeat(number % 31);
  }

  private static Vector inEitherForm(Object[] texts, Random random) {
    Vector strings = new ObjectVector(texts, texts.length);
    return random.nextBoolean() ? strings : TextVectors.of(strings);
  }

  @Test
  void textsThatUtf8CannotTellApartHaveTheirOwnNumbers() {
    Object[] texts = {"a?", "a\uD83D", null, "", "a\uD83D\uDE00", "a\uDE00"};
    Vector strings = new ObjectVector(texts, texts.length);
    int[] ids = new int[texts.length];
    TextIndex index = new TextIndex();
    index.add(strings, ids);
    assertThat(ids).containsExactly(0, 1, 2, 3, 4, 5);
    assertThat(IntStream.of(ids).mapToObj(index::text).toArray()).isEqualTo(texts);

    ValueIndex values = new ValueIndex(DataType.VARCHAR, 1);
    values.add(strings, ids);
    values.find(strings, /* nullsEqual= */ false, ids);
    assertThat(ids).containsExactly(0, 1, -1, 3, 4, 5);
  }

  /** So many that some have the same hash. */
  @Test
  void packedTextsKeepTheirNumbersThroughAMerge() {
    Object[] texts = new Object[300_000];
    Arrays.setAll(texts, i -> "é😀".repeat(i % 100_000 == 7 ? 90_000 : i % 3) + (i > 0 ? i : ""));
    int[] ids = new int[texts.length];
    TextIndex all = new TextIndex();
    TextIndex half = new TextIndex();

    all.add(new ObjectVector(texts, texts.length), ids);
    assertThat(ids).isEqualTo(Selection.range(0, texts.length));
    half.add(TextVectors.of(new ObjectVector(texts, texts.length / 2)), ids);
    half.find(new ObjectVector(texts, texts.length), ids);
    assertThat(ids)
        .isEqualTo(IntStream.range(0, ids.length).map(i -> i < ids.length / 2 ? i : -1).toArray());
    assertThat(half.addAll(all)).isEqualTo(Selection.range(0, texts.length));
    assertThat(IntStream.range(0, half.size()).mapToObj(half::text).toArray()).isEqualTo(texts);
  }
}
