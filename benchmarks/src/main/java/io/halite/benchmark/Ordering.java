package io.halite.benchmark;

import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The outermost ORDER BY and LIMIT of a query's text.
 *
 * @param limit where LIMIT starts, or the text's length
 */
record Ordering(String sql, boolean isOrdered, int limit) {
  private static final Pattern TOKEN =
      Pattern.compile("(?i)'[^']*'|\"[^\"]*\"|[()]|\\b(order\\s+by)\\b|\\b(limit)\\b");

  static Ordering of(String sql) {
    boolean isOrdered = false;
    int limit = sql.length();
    int depth = 0;
    for (Matcher token = TOKEN.matcher(sql); token.find(); ) {
      if (token.group().equals("(")) {
        depth++;
      } else if (token.group().equals(")")) {
        depth--;
      } else if (depth == 0 && token.group(1) != null) {
        isOrdered = true;
      } else if (depth == 0 && token.group(2) != null) {
        limit = token.start();
      }
    }
    return new Ordering(sql, isOrdered, limit);
  }

  boolean isLimited() {
    return limit < sql.length();
  }

  /** The query, further ordered by each of its columns. */
  String breakingTies(int columns) {
    return sql.substring(0, limit)
        + IntStream.rangeClosed(1, columns).mapToObj(ordinal -> ", " + ordinal).collect(joining())
        + " "
        + sql.substring(limit);
  }
}
