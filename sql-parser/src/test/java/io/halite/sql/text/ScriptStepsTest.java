package io.halite.sql.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.sql.text.Script.Step;
import java.util.List;
import org.junit.jupiter.api.Test;

class ScriptStepsTest {
  private static List<Step> steps(String text) {
    return new Script(null, text).steps();
  }

  @Test
  void splitsAtSemicolonsAndCountsLines() {
    assertThat(steps("\uFEFF-- it's; a comment\nSELECT 1;; SELECT\n2;\n/* a\nb */ SELECT 3\n"))
        .containsExactly(
            new Step("SELECT 1", 2), new Step("SELECT\n2", 2), new Step("SELECT 3", 5));
  }

  @Test
  void semicolonsInQuotesAndCommentsAreText() {
    String sql = "SELECT 'a;''--', \"b;\", `c;`, E'\\';' /* ; */ -- ;\nFROM t";
    assertThat(steps(sql + "; -- the end")).containsExactly(new Step(sql, 1));
  }

  @Test
  void aCommandEndsWithItsLine() {
    assertThat(steps("!set color false\nSELECT 1\n!= 2"))
        .containsExactly(new Step("!set color false", 1), new Step("SELECT 1\n!= 2", 2));
  }

  @Test
  void whatIsLeftOpenStillReachesTheParser() {
    assertThat(steps("SELECT 'a; b")).containsExactly(new Step("SELECT 'a; b", 1));
    assertThat(steps("/* open")).containsExactly(new Step("/* open", 1));
  }
}
