package io.halite.engine.expr.value;

import io.halite.error.ErrorCode;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** RE2/J writes every counted repeat out, so a few nested ones would fill the heap. */
final class RegexSize {
  private static final long MOST_ITEMS = 1_000_000;

  /** Quoted text, an escape, a class, a counted repeat or one character. */
  private static final Pattern ITEM =
      Pattern.compile(
          "(?s)\\\\Q.*?(?:\\\\E|\\z)|\\\\[pPx]\\{[^}]*+}?|\\\\."
              + "|\\[\\^?]?(?:\\[:\\^?\\w++:]|\\\\.|[^]])*+]?"
              + "|\\{(\\d{1,4})(?:,(\\d{1,4})?)?}|.");

  private RegexSize() {}

  static void check(String expression) {
    Deque<Long> groupStarts = new ArrayDeque<>();
    long size = 0;
    long repeated = 0;
    for (Matcher item = ITEM.matcher(expression); item.find(); ) {
      String text = item.group();
      long before = size;
      if (item.group(1) != null) {
        long times = Math.max(1, Long.parseLong(item.group(item.group(2) == null ? 1 : 2)));
        size += repeated * (times - 1);
        repeated *= times;
      } else {
        size += text.startsWith("\\Q") ? text.length() : 1;
        if (text.equals("(")) {
          groupStarts.push(before);
        }
        repeated = text.equals(")") && !groupStarts.isEmpty() ? size - groupStarts.pop() : 1;
      }
      if (size > MOST_ITEMS) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "a regular expression has at most "
                + MOST_ITEMS
                + " items, with its repeats written out");
      }
    }
  }
}
