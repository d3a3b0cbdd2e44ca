package io.halite.differential;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A whole query.
 *
 * @param marked SQL in which {@code «»} surround a literal that may be a parameter, and {@code ‹›}
 *     a divisor that may be zero
 */
record Query(String marked, List<Object> parameters, boolean ordered) {
  private static final Pattern LITERAL = Pattern.compile("«(?:'([^']*)'|(-?[0-9.]{1,9}))»");

  static Query of(String marked, boolean prepared, boolean ordered) {
    List<Object> parameters = new ArrayList<>();
    String text =
        !prepared
            ? marked
            : LITERAL
                .matcher(marked)
                .replaceAll(
                    found -> {
                      parameters.add(
                          found.group(1) != null ? found.group(1) : number(found.group(2)));
                      return "?";
                    });
    return new Query(withoutParameters(text), parameters, ordered);
  }

  private static Object number(String digits) {
    return digits.contains(".") ? new BigDecimal(digits) : (Object) Integer.valueOf(digits);
  }

  static String withoutParameters(String marked) {
    return marked.replace("«", "").replace("»", "");
  }

  static String plain(String marked) {
    return withoutParameters(marked).replace("‹", "").replace("›", "");
  }

  String sql() {
    return plain(marked);
  }

  /** For a DuckDB whose macro {@code nonzero} makes division by zero an error, as it is here. */
  String withCheckedDivisors() {
    return marked.replace("‹", "nonzero(").replace("›", ")");
  }
}
