package io.halite.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class OrderingTest {
  @Test
  void seesOnlyTheOutermostClauses() {
    Ordering inner =
        Ordering.of(
            "SELECT 'order by', RANK() OVER (ORDER BY a) FROM (SELECT a FROM t ORDER BY a LIMIT 1)");
    assertThat(inner.isOrdered()).isFalse();
    assertThat(inner.isLimited()).isFalse();
    assertThat(Ordering.of("SELECT '(' FROM t order\nby 1").isOrdered()).isTrue();
  }

  @Test
  void breaksTiesBeforeTheLimit() {
    assertThat(Ordering.of("SELECT a, b FROM t ORDER BY b DESC LIMIT 5").breakingTies(2))
        .isEqualTo("SELECT a, b FROM t ORDER BY b DESC , 1, 2 LIMIT 5");
  }
}
