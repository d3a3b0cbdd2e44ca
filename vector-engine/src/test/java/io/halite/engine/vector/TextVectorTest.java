package io.halite.engine.vector;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.kernel.ComparisonKernels;
import io.halite.type.DataType;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TextVectorTest {
  private static List<Object> values(Vector vector) {
    return IntStream.range(0, vector.size()).mapToObj(vector::get).toList();
  }

  @Test
  void bytesAreGatheredAndComparedAsStringsAre() {
    Random random = new Random(1);
    List<String> letters = List.of("a", "?", "é", "\uD83D\uDE00");
    for (int round = 0; round < 300; round++) {
      Object[] texts = new Object[1 + random.nextInt(40)];
      Arrays.setAll(
          texts,
          i ->
              random.nextInt(8) == 0
                  ? null
                  : letters.get(random.nextInt(4)).repeat(random.nextInt(1 + random.nextInt(20))));
      Vector strings = new ObjectVector(texts, texts.length);
      int[] rows = random.ints(random.nextInt(2 * texts.length), 0, texts.length).toArray();
      assertThat(values(TextVectors.of(strings).gather(rows, rows.length)))
          .isEqualTo(values(strings.gather(rows, rows.length)));

      // Half a surrogate pair would be encoded as a question mark.
      for (String constant : List.of("", "a", "éé", "\uD83D")) {
        for (int outcomes = 1; outcomes < 7; outcomes++) {
          Vector other = VectorBuilder.constant(DataType.VARCHAR, constant, texts.length);
          Vector[] asBytes = {other, TextVectors.of(strings)};
          Vector[] asStrings = {other, strings};
          assertThat(values(ComparisonKernels.of(outcomes).apply(asBytes, texts.length)))
              .isEqualTo(values(ComparisonKernels.of(outcomes).apply(asStrings, texts.length)));
        }
      }
    }
  }

  @Test
  void aDifferenceInAnyByteShows() {
    for (int length = 0; length < 50; length++) {
      byte[] text = new byte[length];
      assertThat(TextVector.areSame(text, 0, new byte[3 + length], 3, length)).isTrue();
      for (int at = 0; at < length; at++) {
        byte[] other = new byte[3 + length];
        other[3 + at] = 1;
        assertThat(TextVector.areSame(text, 0, other, 3, length)).isFalse();
      }
    }
  }

  @Test
  void aRowThatRepeatsIsNotCopiedEachTime() {
    Vector one = TextVectors.of(new ObjectVector(new Object[] {"long".repeat(1000)}, 1));
    Vector many = one.gather(new int[100], 100);
    assertThat(many.get(99)).isSameAs(many.get(0));
    assertThat(many).isInstanceOf(ObjectVector.class);
  }
}
