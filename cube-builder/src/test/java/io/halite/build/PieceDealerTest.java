package io.halite.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.build.ScanSchedule.Piece;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PieceDealerTest {
  @Test
  void aThreadKeepsToItsFileAndThenHelpsWithTheLongest() {
    PieceDealer dealer = new PieceDealer(pieces("aabbbbccd"));
    Supplier<Piece> first = dealer.newHand();
    Supplier<Piece> second = dealer.newHand();
    Supplier<Piece> third = dealer.newHand();

    assertThat(Stream.of(first, second, third, first, first, first, third, third, second))
        .extracting(hand -> hand.get().file().location())
        .containsExactly("a", "b", "c", "a", "d", "b", "c", "b", "b");
  }

  private static List<Piece> pieces(String files) {
    return files
        .chars()
        .mapToObj(Character::toString)
        .map(name -> new Piece(new SourceFile(name, FileVersion.writtenOnce(name, 1)), null))
        .toList();
  }
}
