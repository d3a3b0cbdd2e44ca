package io.halite.session;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.type.DataType;
import java.lang.reflect.Constructor;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;

class PlanKeyTest {
  /** Its equality is written by hand, and a part left out would give one user another's plan. */
  @Test
  void everyPartOfAKeyCounts() throws ReflectiveOperationException {
    Object[] some = {"a", List.of(), true, ZoneOffset.UTC, "main", null, 1L};
    Object[] others = {
      "b", List.of(DataType.DATE), false, ZoneOffset.ofHours(1), "other", "ann", 2L
    };
    Constructor<?> key = PlanCache.Key.class.getDeclaredConstructors()[0];
    assertThat(key.newInstance(some))
        .isEqualTo(key.newInstance(some))
        .hasSameHashCodeAs(key.newInstance(some));
    for (int i = 0; i < some.length; i++) {
      Object[] changed = some.clone();
      changed[i] = others[i];
      assertThat(key.newInstance(changed)).isNotEqualTo(key.newInstance(some));
    }
  }
}
