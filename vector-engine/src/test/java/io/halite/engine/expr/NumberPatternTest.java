package io.halite.engine.expr;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.value.NumberPattern;
import java.math.BigDecimal;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumberPatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -0.1 | 99.99 | '  -.10'
          -0.1 | FM9.99 | -.1
          -0.1 | FM90.99 | -0.1
          0.1 | 0.9 | ' 0.1'
          0 | 999 | '   0'
          12 | 9990999.9 | '    0012.0'
          12 | FM9990999.9 | 0012.
          -485 | 999 | -485
          485 | 9 9 9 | ' 4 8 5'
          1485 | 9G999 | ' 1,485'
          485 | 9,999 | '   485'
          1234567.895 | FM999,999,990.00 | 1,234,567.90
          148.5 | FM999.990 | 148.500
          1000 | 999.9 | ' ###.#'
          -485 | 999S | 485-
          12 | S999 | ' +12'
          485 | 999MI | '485 '
          -485 | 9SG99 | 4-85
          -485 | 999PR | <485>
          485.8 | "Pre:"999" Post:" .999 | 'Pre: 485 Post: .800'
          12.45 | 99V9 | ' 125'
          0.0004859 | 9.99EEEE | ' 4.86e-04'
          """)
  void writesAsPostgreSqlDoes(BigDecimal number, String pattern, String expected) {
    assertThat(new NumberPattern(pattern).format(number)).isEqualTo(expected);
  }
}
