package io.halite.storage.text;

import static io.halite.storage.text.PlainNumbers.DECLINED;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.TextVector;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and timestamps from 1900 to 2099 as programs write them: {@code 2024-01-31}, perhaps
 * with {@code 10:00:00}, a fraction, and UTC's offset. It gives what {@link Spelling#parse} would
 * without a pattern, or declines. Texts must have {@link TextVector#PADDING}.
 */
final class PlainTimes {
  private static final int DATE_LENGTH = "yyyy-mm-dd".length();
  private static final int SECONDS_LENGTH = "yyyy-mm-dd hh:mm:ss".length();
  private static final int FRACTION_DIGITS = 6;

  // Each pattern, and which of its bytes are not digits.
  private static final long MONTH = pattern("0000-00-");
  private static final long MONTH_MARKS = 0xFF00_00FF_0000_0000L;
  private static final long CLOCK = pattern("00:00:00");
  private static final long CLOCK_MARKS = 0x0000_FF00_00FF_0000L;
  private static final long LONG_UTC = pattern("  +00:00") >>> 16;
  private static final long SHORT_UTC = pattern("     +00") >>> 40;

  private static final int FIRST_YEAR = 1900;
  private static final int MONTHS = 200 * 12;
  private static final int[] MONTH_STARTS = new int[MONTHS + 1];

  static {
    Arrays.setAll(
        MONTH_STARTS, i -> (int) LocalDate.of(FIRST_YEAR + i / 12, 1 + i % 12, 1).toEpochDay());
  }

  private PlainTimes() {}

  /** Returns how many are {@link PlainNumbers#DECLINED}, as NULLs are. */
  static int read(Fields fields, DataType type, long[] values) {
    boolean isDate = type.kind() == TypeKind.DATE;
    byte[] text = fields.text();
    int declined = 0;
    for (int i = 0; i < values.length; i++) {
      int start = fields.start(i);
      int end = fields.end(i);
      if (isDate) {
        values[i] = end - start == DATE_LENGTH ? day(text, start) : DECLINED;
      } else {
        values[i] = micros(text, start, end);
      }
      declined += values[i] == DECLINED ? 1 : 0;
    }
    return declined;
  }

  /** The type that the text shows, or null if it is declined. */
  static @Nullable DataType type(byte[] text, int start, int end) {
    if (micros(text, start, end) == DECLINED) {
      return null;
    }
    if (end - start == DATE_LENGTH) {
      return DataType.DATE;
    }
    return offsetLength(text, end) > 0 ? DataType.TIMESTAMP_TZ : DataType.TIMESTAMP;
  }

  private static long micros(byte[] text, int start, int end) {
    int length = end - start;
    long day = length == DATE_LENGTH || length >= SECONDS_LENGTH ? day(text, start) : DECLINED;
    if (day == DECLINED) {
      return DECLINED;
    }
    long time = length == DATE_LENGTH ? 0 : clock(text, start + DATE_LENGTH);
    long fraction = length > SECONDS_LENGTH ? fraction(text, start + SECONDS_LENGTH, end) : 0;
    return (time | fraction) < 0 ? DECLINED : day * Times.DAY + time + fraction;
  }

  private static long day(byte[] text, int start) {
    long word = TextVector.word(text, start) ^ MONTH;
    long last = Digits.word(text, start + Long.BYTES, 2);
    long pairs = Digits.pairs(word);
    int month = pair(pairs, 5) - 1;
    int months = (pair(pairs, 0) * 100 + pair(pairs, 2) - FIRST_YEAR) * 12 + month;
    int day = pair(Digits.pairs(last), 6) - 1;
    if ((Digits.others(word) | Digits.others(last) | (word & MONTH_MARKS)) != 0
        || (month | months | day) < 0
        || month >= 12
        || months >= MONTHS) {
      return DECLINED;
    }
    int days = MONTH_STARTS[months] + day;
    return days < MONTH_STARTS[months + 1] ? days : DECLINED;
  }

  /** Of a separator and a time to the second; or -1. */
  private static long clock(byte[] text, int start) {
    long word = TextVector.word(text, start + 1) ^ CLOCK;
    long pairs = Digits.pairs(word);
    int hour = pair(pairs, 0);
    int minute = pair(pairs, 3);
    int second = pair(pairs, 6);
    boolean valid =
        (text[start] == ' ' || text[start] == 'T')
            && (Digits.others(word) | (word & CLOCK_MARKS)) == 0
            && hour < 24
            && minute < 60
            && second < 60;
    return valid ? hour * Times.HOUR + minute * Times.MINUTE + second * Times.SECOND : -1;
  }

  /** Of all that follows the seconds; or -1. */
  private static long fraction(byte[] text, int start, int end) {
    int length = end - offsetLength(text, end) - start;
    if (length == 0) {
      return 0;
    }
    int count = length - 1;
    if (text[start] != '.' || count < 1 || count > FRACTION_DIGITS) {
      return -1;
    }
    long word = Digits.word(text, start + 1, count);
    return Digits.others(word) == 0
        ? Digits.value(word) * Decimals.power(FRACTION_DIGITS - count)
        : -1;
  }

  /** The length of {@code Z}, {@code +00} or {@code +00:00} at the end of a timestamp, or 0. */
  private static int offsetLength(byte[] text, int end) {
    long last = TextVector.word(text, end - Long.BYTES);
    if (last >>> 56 == 'Z') {
      return 1;
    }
    return last >>> 40 == SHORT_UTC ? 3 : last >>> 16 == LONG_UTC ? 6 : 0;
  }

  private static int pair(long pairs, int position) {
    return (int) (pairs >>> (Byte.SIZE * position)) & 0xFF;
  }

  private static long pattern(String eightCharacters) {
    return TextVector.word(eightCharacters.getBytes(US_ASCII), 0);
  }
}
