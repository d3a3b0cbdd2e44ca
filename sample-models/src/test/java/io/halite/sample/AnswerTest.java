package io.halite.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.List;
import org.junit.jupiter.api.Test;

class AnswerTest {
  private static Answer answer(Object[]... rows) {
    return new Answer(List.of(rows), 0);
  }

  private static Object[] row(Object... values) {
    return values;
  }

  @Test
  void comparesValuesWhateverTheirJavaClass() {
    Answer ours = answer(row(7, new BigDecimal("2.50"), java.sql.Date.valueOf("2024-02-29"), null));
    Answer theirs = answer(row(BigInteger.valueOf(7), 2.5, LocalDate.of(2024, 2, 29), null));
    assertThat(ours.differenceInOrder(theirs)).isEmpty();
  }

  @Test
  void exactNumbersMustBeEqual() {
    assertThat(answer(row(Long.MAX_VALUE)).differenceInOrder(answer(row(Long.MAX_VALUE - 1))))
        .contains("row 1 is [9223372036854775807], expected [9223372036854775806]");
  }

  @Test
  void doublesMayDifferOnlyInTheirLastDigits() {
    assertThat(answer(row(0.1 + 0.2, Double.NaN)).differenceInOrder(answer(row(0.3, Double.NaN))))
        .isEmpty();
    assertThat(answer(row(0.300001)).differenceInOrder(answer(row(0.3)))).isPresent();
    assertThat(answer(row(Double.POSITIVE_INFINITY)).differenceInOrder(answer(row(1.0))))
        .isPresent();
  }

  @Test
  void nullAndTextAreNotNumbers() {
    assertThat(answer(row(1, null)).differenceInOrder(answer(row(1, 0)))).isPresent();
    assertThat(answer(row("1")).differenceInOrder(answer(row(1)))).isPresent();
  }

  @Test
  void orderCountsOnlyWhenAskedFor() {
    Answer ours = answer(row(0.1 + 0.2, "a"), row(0.3, "b"), row(null, null));
    Answer theirs = answer(row(null, null), row(0.1 + 0.2, "b"), row(0.3, "a"));
    assertThat(ours.differenceInOrder(theirs)).isPresent();
    assertThat(ours.differenceInAnyOrder(theirs)).isEmpty();
  }

  @Test
  void repeatsRowsAndColumnsAreCounted() {
    assertThat(answer(row(1), row(1), row(2)).differenceInAnyOrder(answer(row(1), row(2), row(2))))
        .isPresent();
    assertThat(answer(row(1)).differenceInAnyOrder(answer())).contains("1 rows, expected 0");
    assertThat(answer(row(1)).differenceInAnyOrder(answer(row(1, 1)))).isPresent();
  }
}
