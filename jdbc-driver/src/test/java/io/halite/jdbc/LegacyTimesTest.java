package io.halite.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.Date;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.TimeZone;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LegacyTimesTest {
  /** Among them are zones that have skipped or repeated a midnight, and a whole day. */
  @ParameterizedTest
  @ValueSource(
      strings = {"UTC", "America/Sao_Paulo", "America/Havana", "Pacific/Apia", "Asia/Amman"})
  @SuppressWarnings("JavaUtilDate") // JDBC's class.
  void aPlainDateIsTheOnlyMidnightOfItsDay(String name) {
    ZoneId zone = ZoneId.of(name);
    TimeZone legacy = TimeZone.getTimeZone(zone);
    int plain = 0;
    for (long day = 0; day < 20_000; day++) {
      Date date = LegacyTimes.plainDate(day, legacy);
      if (date != null) {
        plain++;
        var midnight = LocalDate.ofEpochDay(day).atStartOfDay();
        var offsets = zone.getRules().getValidOffsets(midnight);
        if (offsets.size() != 1
            || date.getTime() != midnight.toInstant(offsets.get(0)).toEpochMilli()) {
          throw new AssertionError(midnight + " is not at " + date.getTime());
        }
      }
    }
    assertThat(plain).isGreaterThan(19_500);
    assertThat(LegacyTimes.plainDate(-1, legacy)).isNull();
  }
}
