package io.halite.engine.tablet;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.value.Progression;
import io.halite.engine.plan.SeriesSource;
import io.halite.engine.plan.TabletSource.DivisibleFile;
import io.halite.type.DataType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TabletsTest {
  /** Its slices are the series of their splits' numbers, which start at {@code first}. */
  private static DivisibleFile file(long first, List<Long> splitRows, int leastSplits) {
    return new DivisibleFile(
        "file",
        splitRows,
        leastSplits,
        (from, to) ->
            new SeriesSource(
                new Progression(
                    DataType.BIGINT, first + from, first + to, false, 1L, ZoneOffset.UTC)));
  }

  private static List<Tablet> tablets(Long... rows) {
    return Tablet.cut(List.of(file(0, List.of(rows), 1)), 0);
  }

  @Test
  void everySplitIsInOneTabletAndInOrder() {
    Random random = new Random(1);
    for (int trial = 0; trial < 300; trial++) {
      List<DivisibleFile> files = new ArrayList<>();
      long splits = 0;
      for (int left = random.nextInt(6); left > 0; left--) {
        List<Long> rows = random.longs(1 + random.nextInt(9), 0, 50).boxed().toList();
        files.add(file(splits, rows, trial % 2 == 0 ? 1 : 3));
        splits += rows.size();
      }
      long mostRows = random.nextInt(200);
      List<Tablet> tablets = Tablet.cut(files, mostRows);
      List<Long> seen = new ArrayList<>();
      for (Tablet tablet : tablets) {
        int before = seen.size();
        tablet.slices().stream()
            .map(slice -> ((SeriesSource) slice).series())
            .forEach(slice -> LongStream.range(slice.start(), slice.stop()).forEach(seen::add));
        assertThat(seen.size()).isGreaterThan(before);
        if (trial % 2 == 0 && seen.size() > before + 1) {
          assertThat(tablet.rows()).isLessThanOrEqualTo(mostRows);
        }
      }
      assertThat(seen).isEqualTo(LongStream.range(0, splits).boxed().toList());
      assertThat(tablets.stream().mapToLong(Tablet::rows).sum()).isEqualTo(Tablet.rows(files));
    }
  }

  @Test
  void theShareMustHoldOfTabletsAndOfRows() {
    Quorum smallOnes = new Quorum(tablets(1L, 1L, 1L, 97L), 75);
    List.of(0, 1, 2).forEach(smallOnes::add);
    assertThat(smallOnes.isMet()).isFalse();

    Quorum largeOne = new Quorum(tablets(1L, 1L, 1L, 97L), 75);
    List.of(3, 0).forEach(largeOne::add);
    assertThat(largeOne.isMet()).isFalse();
    largeOne.add(1);
    assertThat(largeOne.isMet()).isTrue();
    assertThat(largeOne.percent()).isEqualTo(75);
  }

  @Test
  void aShareIsNeverRoundedUp() {
    Quorum quorum = new Quorum(tablets(1L, 1L, 1L), 60);
    List.of(0, 1).forEach(quorum::add);
    assertThat(quorum.percent()).isEqualTo(66.66);
  }

  @Test
  void aTreeNarrowsEvenlyToItsRoot() {
    assertThat(Tree.widths(1000, 1)).isEmpty();
    assertThat(Tree.widths(100, 2)).containsExactly(10);
    assertThat(Tree.widths(1000, 3)).containsExactly(100, 10);
    assertThat(Tree.widths(8, 8)).containsExactly(4, 2);
    assertThat(Tree.widths(2, 3)).isEmpty();
    assertThat(Tree.widths(256, Tree.AUTO)).isEmpty();
    assertThat(Tree.widths(10_000, Tree.AUTO)).containsExactly(100);
    assertThat(Tree.widths(1_000_000, Tree.AUTO)).containsExactly(10_000, 100);
  }
}
