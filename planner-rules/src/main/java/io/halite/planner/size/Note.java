package io.halite.planner.size;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Something in the data that a model's author may want to act on.
 *
 * @param subjects the names of the dimensions, or of the partition column
 * @param rows those that it is about: of the layouts that would be spared, or of the flat table
 * @param bytes of the layouts that would be spared
 */
public record Note(Kind kind, List<String> subjects, long rows, @Nullable Long bytes, String text) {
  /** What was noticed. */
  public enum Kind {
    HIERARCHY,
    JOINT,
    STRAY_DATES
  }

  static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }
}
