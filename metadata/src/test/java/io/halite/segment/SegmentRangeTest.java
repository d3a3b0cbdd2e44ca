package io.halite.segment;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import org.junit.jupiter.api.Test;

class SegmentRangeTest {
  @Test
  void theLastMomentBefore1970IsIn1969() {
    assertThat(Granularity.DAY.rangeOf(-1)).hasToString("1969-12-31_1970-01-01");
    assertThat(Granularity.MONTH.rangeOf(-1)).hasToString("1969-12-01_1970-01-01");
    assertThat(Granularity.YEAR.rangeOf(0)).hasToString("1970-01-01_1971-01-01");
  }

  @Test
  void everyTimeHasARange() {
    for (Granularity granularity : Granularity.values()) {
      for (long time : new long[] {Long.MIN_VALUE, -1, 0, Long.MAX_VALUE}) {
        assertThat(granularity.rangeOf(time).contains(time)).isTrue();
      }
    }
  }

  @Test
  void neighboursDoNotOverlapAndOnlyEverythingHoldsTheNulls() {
    SegmentRange year = SegmentRange.ofDays(LocalDate.of(1970, 1, 1), LocalDate.of(1971, 1, 1));
    assertThat(year.overlaps(Granularity.DAY.rangeOf(-1))).isFalse();
    assertThat(year.encloses(Granularity.DAY.rangeOf(0))).isTrue();
    assertThat(year.overlaps(SegmentRange.NULLS)).isFalse();
    assertThat(SegmentRange.NULLS.contains(0)).isFalse();
    assertThat(SegmentRange.NULLS.overlaps(SegmentRange.NULLS)).isTrue();
    assertThat(SegmentRange.ALL.encloses(SegmentRange.NULLS)).isTrue();
  }
}
