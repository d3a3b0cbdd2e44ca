package io.halite.differential;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * A whole query.
 *
 * @param marked SQL in which {@code «»} surround a literal that may be a parameter, and {@code ‹›}
 *     a divisor that may be zero
 * @param prepared whether those literals are parameters, where a script can write their values
 */
record Query(String marked, boolean prepared, boolean ordered) {
  /** Ends a subquery that is used as a value. */
  static final String VALUE = " /* value */";

  private static final Pattern LITERAL = Pattern.compile("«(?:'([^']*)'|(-?[0-9.]{1,9}))»");

  static String withoutParameters(String marked) {
    return marked.replace("«", "").replace("»", "");
  }

  static String plain(String marked) {
    return withoutParameters(marked).replace("‹", "").replace("›", "");
  }

  String sql() {
    return plain(prepared ? LITERAL.matcher(marked).replaceAll("?") : marked);
  }

  List<Object> parameters() {
    return prepared ? LITERAL.matcher(marked).results().map(Query::value).toList() : List.of();
  }

  private static Object value(MatchResult literal) {
    String digits = literal.group(2);
    if (digits == null) {
      return literal.group(1);
    }
    return digits.contains(".") ? new BigDecimal(digits) : (Object) Integer.valueOf(digits);
  }

  /** For a DuckDB whose macro {@code nonzero} makes division by zero an error, as it is here. */
  Query withCheckedDivisors() {
    return new Query(marked.replace("‹", "nonzero(").replace("›", ")"), false, ordered);
  }

  /** For a DuckDB whose macros {@code scaled_floor} and the like give six decimal places. */
  Query withScaleKept() {
    return new Query(
        marked.replaceAll("\\b(FLOOR|CEIL|ROUND)\\(", "scaled_$1("), prepared, ordered);
  }

  /** Each subquery by itself. A correlated one is then not valid. */
  List<Query> subqueries() {
    List<Query> found = new ArrayList<>();
    Deque<Integer> opened = new ArrayDeque<>();
    for (int i = 0; i < marked.length(); i++) {
      if (marked.charAt(i) == '(') {
        opened.push(i);
      } else if (marked.charAt(i) == ')') {
        int start = opened.pop();
        if (marked.startsWith("(SELECT ", start)) {
          String prefix = marked.startsWith(VALUE, i - VALUE.length()) ? "SELECT " : "";
          found.add(new Query(prefix + marked.substring(start, i + 1), false, false));
        }
      }
    }
    return found;
  }
}
