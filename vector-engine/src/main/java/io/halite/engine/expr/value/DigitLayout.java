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
  private static final int MICROSECOND = 6;
  private static final int MILLISECOND = 7;
  private static final int[] WIDTHS = {4, 2, 2, 2, 2, 2, 6, 3};
  private static final int FIRST_YEAR = 1000;
  private static final int LAST_YEAR = 9999;
  private static final String PUNCTUATION = "-/:._ ";
  private static final char DIGIT = '#';

  /** The text, with {@link #DIGIT} for each digit of a field. */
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
          case STRFTIME -> List.of("%Y", "%m", "%d", "%H", "%M", "%S", "%f", "%g");
          case JAVA -> List.of("yyyy", "MM", "dd", "HH", "mm", "ss", "SSSSSS", "SSS");
          case POSTGRES -> List.of("YYYY", "MM", "DD", "HH24", "MI", "SS", "US", "MS");
        };
    StringBuilder template = new StringBuilder();
    int[] starts = new int[spellings.size()];
    Arrays.fill(starts, -1);
    char last = ' ';
    for (int at = 0; at < pattern.length(); last = template.charAt(template.length() - 1)) {
      int field = 0;
      while (field < starts.length && !pattern.startsWith(spellings.get(field), at)) {
        field++;
      }
      if (field == starts.length) {
        if (!isLiteral(pattern.charAt(at), last, dialect)) {
          return null;
        }
        template.append(pattern.charAt(at++));
        continue;
      }
      // A fraction is read for as long as there are digits, so it stands apart, and last.
      boolean pastFraction = starts[MICROSECOND] >= 0 || starts[MILLISECOND] >= 0;
      if (starts[field] >= 0 || pastFraction || (field > SECOND && last != '.')) {
        return null;
      }
      starts[field] = template.length();
      template.append(String.valueOf(DIGIT).repeat(WIDTHS[field]));
      at += spellings.get(field).length();
    }
    return new DigitLayout(template.toString(), starts);
  }

  /** A digit straight after a field could be read as part of it. */
  private static boolean isLiteral(char next, char last, Dialect dialect) {
    return PUNCTUATION.indexOf(next) >= 0
        || (next == '0' && last != DIGIT)
        || ((next == 'T' || next == 'Z') && dialect == Dialect.STRFTIME);
  }

  @Nullable String write(long timestamp) {
    LocalDate date = LocalDate.ofEpochDay(Times.day(timestamp));
    int year = date.getYear();
    if (year < FIRST_YEAR || year > LAST_YEAR) {
      return null;
    }
    int seconds = (int) (Times.timeOfDay(timestamp) / Times.SECOND);
    byte[] text = template.clone();
    int micros = Math.floorMod(timestamp, (int) Times.SECOND);
    write(text, YEAR, year);
    write(text, MONTH, date.getMonthValue());
    write(text, DAY, date.getDayOfMonth());
    write(text, HOUR, seconds / 3600);
    write(text, MINUTE, seconds / 60 % 60);
    write(text, SECOND, seconds % 60);
    write(text, MICROSECOND, micros);
    write(text, MILLISECOND, micros / 1000);
    return new String(text, ISO_8859_1);
  }

  private void write(byte[] text, int field, int value) {
    int start = starts[field];
    int rest = value;
    for (int at = start + WIDTHS[field] - 1; start >= 0 && at >= start; at--, rest /= 10) {
      text[at] = (byte) ('0' + rest % 10);
    }
  }

  @Nullable Long read(String text, int defaultYear) {
    if (!fits(text)) {
      return null;
    }
    int year = read(text, YEAR, defaultYear);
    Long day = TimeParser.epochDay(year, read(text, MONTH, 1), read(text, DAY, 1));
    int hour = read(text, HOUR, 0);
    int minute = read(text, MINUTE, 0);
    int second = read(text, SECOND, 0);
    int micros = read(text, MICROSECOND, 1000 * read(text, MILLISECOND, 0));
    if (day == null || year < FIRST_YEAR || hour > 23 || minute > 59 || second > 59) {
      return null;
    }
    return day * Times.DAY
        + hour * Times.HOUR
        + minute * Times.MINUTE
        + second * Times.SECOND
        + micros;
  }

  private int read(String text, int field, int absent) {
    int start = starts[field];
    if (start < 0) {
      return absent;
    }
    int value = 0;
    for (int at = start; at < start + WIDTHS[field]; at++) {
      value = 10 * value + text.charAt(at) - '0';
    }
    return value;
  }

  private boolean fits(String text) {
    if (text.length() != template.length) {
      return false;
    }
    for (int i = 0; i < template.length; i++) {
      char next = text.charAt(i);
      if (template[i] == DIGIT ? next < '0' || next > '9' : next != template[i]) {
        return false;
      }
    }
    return true;
  }
}
