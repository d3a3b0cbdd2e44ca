package io.halite.error;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NearMissTest {
  private static final List<String> NAMES = List.of("country", "county", "city", "sold_at");

  @Test
  void findsTheClosestName() {
    assertThat(NearMiss.closest("CTIY", NAMES)).contains("city");
    assertThat(NearMiss.closest("cuonty", NAMES)).contains("county");
    assertThat(NearMiss.hint("soldat", NAMES)).isEqualTo("; did you mean \"sold_at\"?");
  }

  @Test
  void offersNothingFarFetched() {
    assertThat(NearMiss.hint("revenue", NAMES)).isEmpty();
    assertThat(NearMiss.hint("", NAMES)).isEmpty();
  }
}
