package io.halite.storage.text;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import java.time.Month;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites the dates that people and spreadsheets write in ISO form. Their validity is not checked.
 */
final class DateSpellings {
  /** How to take {@code 01/02/2024}. */
  enum Order {
    UNKNOWN,
    DMY,
    MDY,
    /** No spelling but ISO's is a date. */
    NONE
  }

  private static final String CLOCK =
      "(?:,?["
          + " T](?<hour>\\d\\d?)(?<minutes>:\\d\\d(?::\\d\\d(?:\\.\\d{1,9})?)?)(?:\\h?(?<half>[AP]M))?(?<zone>Z|"
          + " ?[-+][\\d:]{2,5})?)?";
  private static final Pattern NUMERIC =
      compile("(?<day>\\d\\d?)(?<mark>[-/.])(?<month>\\d\\d?)\\k<mark>(?<year>\\d{4})");
  private static final Pattern DAY_AND_NAME =
      compile("(?<day>\\d\\d?)[- ](?<month>[a-z]{3,9})\\.?(?:-|,? )(?<year>\\d{4})");
  private static final Pattern NAME_AND_DAY =
      compile("(?<month>[a-z]{3,9})\\.? (?<day>\\d\\d?),? (?<year>\\d{4})");
  private static final Pattern SHORT_YEAR =
      compile("(?:[0-3]?\\d/[0-3]?\\d/|[0-3]\\d\\.[01]\\d\\.|[0-3]?\\d-(?<month>[a-z]{3})-)\\d\\d");

  private DateSpellings() {}

  /** Null if the text has none of the spellings, or needs an order that is not known. */
  static @Nullable String toIso(String text, Order order) {
    if (order == Order.NONE) {
      return null;
    }
    Matcher date = NUMERIC.matcher(text);
    if (date.matches()) {
      int first = Integer.parseInt(date.group("day"));
      int second = Integer.parseInt(date.group("month"));
      // Those who write points put the day first, unless they say otherwise.
      if (order == Order.DMY || (order == Order.UNKNOWN && date.group("mark").equals("."))) {
        return iso(date, second, first);
      }
      return order == Order.MDY ? iso(date, first, second) : null;
    }
    if (date.usePattern(DAY_AND_NAME).matches() || date.usePattern(NAME_AND_DAY).matches()) {
      return iso(date, month(date.group("month")), Integer.parseInt(date.group("day")));
    }
    return null;
  }

  /**
   * Whether it looks like a date whose year has two digits, which leaves order and century open.
   */
  static boolean hasShortYear(String text) {
    Matcher date = SHORT_YEAR.matcher(text);
    return date.matches() && (date.group("month") == null || month(date.group("month")) > 0);
  }

  private static @Nullable String iso(Matcher date, int month, int day) {
    String iso = date.group("year") + "-" + month + "-" + day;
    if (date.group("hour") == null) {
      return iso;
    }
    int hour = Integer.parseInt(date.group("hour"));
    String half = date.group("half");
    if (half != null) {
      if (hour > 12) {
        return null;
      }
      hour = hour % 12 + (Ascii.equalsIgnoreCase(half, "PM") ? 12 : 0);
    }
    return iso + " " + hour + date.group("minutes") + Strings.nullToEmpty(date.group("zone"));
  }

  /** From 1, or 0 if the text starts no month's name. */
  private static int month(String name) {
    String start = Ascii.toUpperCase(name);
    for (Month month : Month.values()) {
      if (month.name().startsWith(start)) {
        return month.getValue();
      }
    }
    return 0;
  }

  private static Pattern compile(String date) {
    return Pattern.compile(date + CLOCK, Pattern.CASE_INSENSITIVE);
  }
}
