package io.halite.engine.expr.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.halite.engine.expr.value.TimeFormat.Dialect;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A time pattern of only punctuation and padded numbers, such as {@code %d/%m/%Y %H:%M}. Each digit
 * has a fixed place, so it needs none of java.time's machinery. It handles four-digit years, and
 * gives null for all that it leaves to the general formatter.
 */
final class DigitLayout {
  private static final int YEAR = 0;
  private static final int MONTH = 1;
  private static final int DAY = 2;
  private static final int HOUR = 3;
  private static final int MINUTE = 4;
  private static final int SECOND = 5;
  private static final int FIRST_YEAR = 1000;
  private static final int LAST_YEAR = 9999;
  private static final String PUNCTUATION = "-/:._ ";

  /** The text, with a zero for each digit. */
  private final byte[] template;

  /** Where each field starts, or -1. */
  private final int[] starts;

  private DigitLayout(String template, int[] starts) {
    this.template = template.getBytes(ISO_8859_1);
    this.starts = starts;
  }

  static @Nullable DigitLayout of(String pattern, Dialect dialect) {
    List<String> spellings =
        switch (dialect) {
          case STRFTIME -> List.of("%Y", "%m", "%d", "%H", "%M", "%S");
          case JAVA -> List.of("yyyy", "MM", "dd", "HH", "mm", "ss");
          case POSTGRES -> List.of("YYYY", "MM", "DD", "HH24", "MI", "SS");
        };
    StringBuilder template = new StringBuilder();
    int[] starts = new int[spellings.size()];
    Arrays.fill(starts, -1);
    for (int at = 0; at < pattern.length(); ) {
      int field = 0;
      while (field < starts.length && !pattern.startsWith(spellings.get(field), at)) {
        field++;
      }
      char next = pattern.charAt(at);
      if (field < starts.length && starts[field] < 0) {
        starts[field] = template.length();
        template.append(field == YEAR ? "0000" : "00");
        at += spellings.get(field).length();
      } else if (PUNCTUATION.indexOf(next) >= 0 || (next == 'T' && dialect == Dialect.STRFTIME)) {
        template.append(next);
        at++;
      } else {
        return null;
      }
    }
    return new DigitLayout(template.toString(), starts);
  }

  @Nullable String write(long timestamp) {
    LocalDate date = LocalDate.ofEpochDay(Times.day(timestamp));
    int year = date.getYear();
    if (year < FIRST_YEAR || year > LAST_YEAR) {
      return null;
    }
    int seconds = (int) (Times.timeOfDay(timestamp) / Times.SECOND);
    byte[] text = template.clone();
    if (starts[YEAR] >= 0) {
      writePair(text, starts[YEAR], year / 100);
      writePair(text, starts[YEAR] + 2, year % 100);
    }
    writePair(text, starts[MONTH], date.getMonthValue());
    writePair(text, starts[DAY], date.getDayOfMonth());
    writePair(text, starts[HOUR], seconds / 3600);
    writePair(text, starts[MINUTE], seconds / 60 % 60);
    writePair(text, starts[SECOND], seconds % 60);
    return new String(text, ISO_8859_1);
  }

  private static void writePair(byte[] text, int start, int value) {
    if (start >= 0) {
      text[start] = (byte) ('0' + value / 10);
      text[start + 1] = (byte) ('0' + value % 10);
    }
  }

  @Nullable Long read(String text, int defaultYear) {
    if (!fits(text)) {
      return null;
    }
    int year =
        starts[YEAR] < 0
            ? defaultYear
            : 100 * readPair(text, starts[YEAR], 0) + readPair(text, starts[YEAR] + 2, 0);
    Long day =
        TimeParser.epochDay(year, readPair(text, starts[MONTH], 1), readPair(text, starts[DAY], 1));
    int hour = readPair(text, starts[HOUR], 0);
    int minute = readPair(text, starts[MINUTE], 0);
    int second = readPair(text, starts[SECOND], 0);
    if (day == null || year < FIRST_YEAR || hour > 23 || minute > 59 || second > 59) {
      return null;
    }
    return day * Times.DAY + hour * Times.HOUR + minute * Times.MINUTE + second * Times.SECOND;
  }

  private boolean fits(String text) {
    if (text.length() != template.length) {
      return false;
    }
    for (int i = 0; i < template.length; i++) {
      char next = text.charAt(i);
      if (template[i] == '0' ? next < '0' || next > '9' : next != template[i]) {
        return false;
      }
    }
    return true;
  }

  private static int readPair(String text, int start, int absent) {
    return start < 0 ? absent : 10 * (text.charAt(start) - '0') + text.charAt(start + 1) - '0';
  }
}
