package io.halite.engine.expr.value;

import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Objects;

/** Writes dates and times as DuckDB does. */
public final class TimeText {
  private static final DigitLayout WHOLE_SECONDS =
      Objects.requireNonNull(DigitLayout.of("%Y-%m-%d %H:%M:%S", TimeFormat.Dialect.STRFTIME));

  private TimeText() {}

  public static String date(long days) {
    LocalDate date = LocalDate.ofEpochDay(days);
    int year = date.getYear();
    StringBuilder text = new StringBuilder(10);
    pad(text, year > 0 ? year : 1 - year, 4).append('-');
    pad(text, date.getMonthValue(), 2).append('-');
    return pad(text, date.getDayOfMonth(), 2).append(year > 0 ? "" : " (BC)").toString();
  }

  /** Hours, minutes and seconds of a length that is not negative. */
  public static String time(long micros) {
    StringBuilder text = new StringBuilder(15);
    pad(text, micros / Times.HOUR, 2).append(':');
    pad(text, micros / Times.MINUTE % 60, 2).append(':');
    pad(text, micros / Times.SECOND % 60, 2);
    if (micros % Times.SECOND != 0) {
      pad(text.append('.'), micros % Times.SECOND, 6);
      while (text.charAt(text.length() - 1) == '0') {
        text.setLength(text.length() - 1);
      }
    }
    return text.toString();
  }

  public static String timestamp(long micros) {
    String plain = micros % Times.SECOND == 0 ? WHOLE_SECONDS.write(micros) : null;
    return plain != null ? plain : date(Times.day(micros)) + ' ' + time(Times.timeOfDay(micros));
  }

  public static String instant(long micros, ZoneId zone) {
    return timestamp(Times.toLocal(micros, zone.getRules()))
        + offset(Times.offsetAt(micros, zone.getRules()));
  }

  /** Such as +00, -08 or +05:45. */
  public static String offset(ZoneOffset offset) {
    String id = offset.getTotalSeconds() == 0 ? "+00:00" : offset.getId();
    return id.endsWith(":00") ? id.substring(0, id.length() - 3) : id;
  }

  private static StringBuilder pad(StringBuilder text, long value, int width) {
    for (int digits = width - 1; digits > 0 && value < Decimals.power(digits); digits--) {
      text.append('0');
    }
    return text.append(value);
  }
}
