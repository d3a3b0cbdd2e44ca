package io.halite.engine.sort;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.vector.ObjectVector;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextOrderTest {
  /** Each is a set of pieces, of which the texts are made. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "a b c d",
        "\0 a \u00fe \u00ff \u0100 \uffff \ud83d\ude00",
        "\u4e00 \u4e01 \ud83d\ude00",
        "a-long-shared-part/ a-long-shared-part- b",
        "aaaaaaaaa aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaab"
      })
  void givesTheOrderOfCodePoints(String alphabet) {
    String[] pieces = alphabet.split(" ", -1);
    Random random = new Random(1);
    Set<String> distinct = new HashSet<>();
    for (int i = 0; i < 3000; i++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(14), 0, pieces.length).forEach(p -> text.append(pieces[p]));
      distinct.add(text.toString());
    }
    List<String> texts = new ArrayList<>(distinct);
    texts.add(7, null);

    int[] order = TextOrder.of(new ObjectVector(texts.toArray(), texts.size()), Slices.ONE);
    List<String> sorted = Arrays.stream(order).mapToObj(texts::get).toList();
    texts.sort(
        Comparator.nullsLast(
            (a, b) -> Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray())));
    assertThat(sorted).isEqualTo(texts);
  }
}
