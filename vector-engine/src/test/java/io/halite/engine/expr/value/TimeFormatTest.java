package io.halite.engine.expr.value;

import static org.assertj.core.api.Assertions.assertThat;

import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.TimeKernels;
import io.halite.engine.expr.value.TimeFormat.Dialect;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The short ways to write and read times give what java.time does. */
class TimeFormatTest {
  /** A literal at the end of a pattern keeps it from being a {@link DigitLayout}. */
  private static final String GENERAL = "!";

  private static final List<String> BETWEEN =
      List.of("", "", "-", "/", ":", ".", " ", "  ", "_", ":00");
  private static final List<ZoneId> ZONES =
      List.of(ZoneOffset.UTC, ZoneOffset.MAX, ZoneOffset.MIN, ZoneId.of("America/New_York"));

  private final Random random = new Random(1);

  @ParameterizedTest
  @CsvSource({
    "STRFTIME, %Y %m %d %H %M %S, %f %g",
    "JAVA, yyyy MM dd HH mm ss, SSSSSS SSS",
    "POSTGRES, YYYY MM DD HH24 MI SS, US MS"
  })
  void digitsAreWrittenAndReadAsByTheGeneralFormatter(
      Dialect dialect, String spellings, String fractions) {
    List<String> fields = Arrays.asList(spellings.split(" ", -1));
    for (int round = 0; round < 1000; round++) {
      Collections.shuffle(fields, random);
      StringBuilder built = new StringBuilder();
      for (String field : fields.subList(0, 1 + random.nextInt(fields.size()))) {
        built.append(built.isEmpty() ? "" : pick(BETWEEN)).append(field);
      }
      if (round % 3 == 0) {
        built.append('.').append(pick(List.of(fractions.split(" ", -1))));
      }
      built.append(round % 5 > 0 ? "" : dialect == Dialect.STRFTIME ? "Z" : ":00");
      String pattern = built.toString();
      assertThat(DigitLayout.of(pattern, dialect)).as(pattern).isNotNull();
      TimeFormat writer = TimeFormat.forWriting(pattern, dialect);
      TimeFormat generalWriter = TimeFormat.forWriting(pattern + GENERAL, dialect);
      TimeFormat reader = TimeFormat.forReading(pattern, dialect);
      TimeFormat generalReader = TimeFormat.forReading(pattern + GENERAL, dialect);
      for (int i = 0; i < 20; i++) {
        long instant = instant();
        ZoneId zone = pick(ZONES);
        char[] written = writer.format(instant, zone).toCharArray();
        assertThat(new String(written) + GENERAL).isEqualTo(generalWriter.format(instant, zone));
        if (i % 2 == 0) {
          written[random.nextInt(written.length)] = "0123469-+x".charAt(random.nextInt(10));
        }
        String text = new String(written);
        assertThat(reader.parse(text))
            .as("%s as %s", text, pattern)
            .isEqualTo(generalReader.parse(text + GENERAL));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({
    "STRFTIME, %Y-%m, true",
    "STRFTIME, %a %-d %B %G %V %U %j %y, true",
    "STRFTIME, %d %p, false",
    "STRFTIME, %d %z, false",
    "STRFTIME, %d %Z, false",
    "JAVA, G yyyy QQQ w EEEE, true",
    "JAVA, yyyy[ HH], false",
    "JAVA, yyyy B, false",
    "JAVA, yyyy zzz, false",
    "POSTGRES, FMDDth Month IYYY J, true",
    "POSTGRES, DD SSSS, false"
  })
  void datesAreWrittenOnceADay(Dialect dialect, String pattern, boolean byDay) {
    TimeFormat format = TimeFormat.forWriting(pattern, dialect);
    assertThat(format.dayWriter() != null).isEqualTo(byDay);
    for (ZoneId zone : ZONES) {
      Kernel kernel = TimeKernels.format(format, zone);
      List<Vector> results = new ArrayList<>();
      List<String> expected = new ArrayList<>();
      for (int batch = 0; batch < (byDay && zone.equals(ZoneOffset.UTC) ? 40 : 1); batch++) {
        VectorBuilder instants = new VectorBuilder(DataType.TIMESTAMP, 0);
        for (int row = 0; row < 1000; row++) {
          Long instant = row % 50 == 0 ? null : instant();
          instants.add(instant);
          expected.add(instant == null ? null : format.format(instant, zone));
        }
        results.add(kernel.apply(new Vector[] {instants.build()}, instants.size()));
      }
      for (int row = 0; row < expected.size(); row++) {
        assertThat(results.get(row / 1000).get(row % 1000)).isEqualTo(expected.get(row));
      }
    }
  }

  @Test
  void aTimestampIsItsDateAndItsTime() {
    for (int round = 0; round < 10_000; round++) {
      long time = instant() / Times.SECOND * Times.SECOND;
      assertThat(TimeText.timestamp(time))
          .isEqualTo(TimeText.date(Times.day(time)) + ' ' + TimeText.time(Times.timeOfDay(time)));
    }
  }

  private long instant() {
    long year = pick(List.of(0L, 1L, 1000L, 1970L, 2000L, 10_000L));
    long newYear = Times.midnight(Times.makeDate(year, 1, 1));
    return switch (random.nextInt(10)) {
      case 0 -> pick(List.of(Long.MIN_VALUE, Long.MAX_VALUE, newYear, newYear - 1));
      case 1 -> random.nextLong();
      case 2 -> newYear + random.nextLong() % Times.DAY;
      default -> newYear + random.nextLong() % (100_000 * Times.DAY);
    };
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
