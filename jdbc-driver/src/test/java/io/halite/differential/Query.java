package io.halite.differential;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Lists;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A whole query.
 *
 * @param marked SQL in which {@code «»} surround a literal that may be a parameter, {@code ‹›} a
 *     divisor that may be zero, {@code ⟦⟧} a comparison with the rows of a subquery, {@code ⌊⌋} a
 *     scalar subquery, {@code ⟪⟫} a block's FROM and WHERE, and {@code ⟨⟩} each conjunct of that
 *     WHERE
 * @param prepared whether those literals are parameters, where a script can write their values
 */
record Query(String marked, boolean prepared, boolean ordered) {
  /** Ends a subquery that is used as a value. */
  static final String VALUE = " /* value */";

  private static final CharMatcher MARKS = CharMatcher.anyOf("«»‹›⟦⟧⌊⌋⟪⟫⟨⟩");
  private static final Pattern QUANTIFIED = Pattern.compile("⟦([^⟦⟧]*)⟧");
  private static final Pattern END_OF_JOIN =
      Pattern.compile("( LEFT| RIGHT| FULL)? JOIN | WHERE |⟫");
  private static final Pattern LITERAL = Pattern.compile("«(?:'([^']*)'|(-?[0-9.]{1,9}))»");

  static String withoutParameters(String marked) {
    return marked.replace("«", "").replace("»", "");
  }

  static String plain(String marked) {
    return MARKS.removeFrom(marked);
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

  /**
   * For a DuckDB whose macro {@code nonzero} makes division by zero an error, as it is here. Its
   * macro {@code remainder} looks at the divisor first, which it would skip if a whole batch had
   * NULL to divide.
   */
  Query withCheckedDivisors() {
    String calls = asCalls(marked, " % ‹", "remainder", ", ‹");
    return new Query(calls.replace("‹", "nonzero(").replace("›", ")"), false, ordered);
  }

  /** No scalar subquery is a constant, beside whose NULL DuckDB would skip the other operand. */
  Query withVaryingScalars() {
    String sql = marked.replace("⌊", "[").replace("⌋", "][1 + (RANDOM() > 2)::INT]");
    return new Query(sql, prepared, ordered);
  }

  /** What is cast to one decimal place keeps its value, in a type that has room for six. */
  Query withScaleOfCastsKept() {
    String cast = " AS DECIMAL(30,1))";
    return new Query(marked.replace(cast, cast + "::DECIMAL(30,6)"), prepared, ordered);
  }

  /** For a DuckDB whose macros {@code scaled_floor} and the like give six decimal places. */
  Query withScaleKept() {
    return new Query(
        marked.replaceAll("\\b(FLOOR|CEIL|ROUND)\\(", "scaled_$1("), prepared, ordered);
  }

  /** The same, and each SUM has six decimal places too. */
  Query withScaleOfSumsKept() {
    StringBuilder sql = new StringBuilder(withScaleKept().marked);
    for (int at = sql.lastIndexOf("SUM("); at >= 0; at = sql.lastIndexOf("SUM(", at)) {
      int end = afterParentheses(sql, at);
      while (sql.indexOf(" FILTER (", end) == end || sql.indexOf(" OVER (", end) == end) {
        end = afterParentheses(sql, end);
      }
      sql.insert(end, " + 0.000000)").insert(at, '(');
    }
    return new Query(sql.toString(), prepared, ordered);
  }

  /** Just past the next pair of parentheses. */
  private static int afterParentheses(StringBuilder sql, int start) {
    int at = sql.indexOf("(", start) + 1;
    for (int depth = 1; depth > 0; at++) {
      depth += nesting(sql.charAt(at));
    }
    return at;
  }

  private static int nesting(char character) {
    return character == '(' ? 1 : character == ')' ? -1 : 0;
  }

  /** With the same values in a type that DuckDB's arithmetic does not stop at 18 digits. */
  Query withWideDecimals() {
    return new Query(
        marked.replaceAll("\\w+\\.(amount|cost)\\b", "CAST($0 AS DECIMAL(28,4))"),
        prepared,
        ordered);
  }

  /** Each IN, ANY and ALL says in so many words what it is when its subquery has no rows. */
  Query withEmptinessTested() {
    String sql = marked;
    while (sql.contains("⟦")) {
      sql =
          QUANTIFIED
              .matcher(sql)
              .replaceAll(test -> Matcher.quoteReplacement(withEmptinessTested(test.group(1))));
    }
    return new Query(sql, prepared, ordered);
  }

  private static String withEmptinessTested(String test) {
    int start = opening(test, test.length() - 1);
    boolean holdsOfNone =
        test.startsWith(" NOT IN ", start - 8) || test.startsWith(" ALL ", start - 5);
    return "("
        + test
        + (holdsOfNone ? " OR NOT" : " AND")
        + " EXISTS "
        + test.substring(start)
        + ")";
  }

  /**
   * Each OR gives a value. Within a filter's, DuckDB skips {@code y} in {@code NULL AND y}, which
   * Halite and PostgreSQL evaluate.
   */
  Query withDisjunctionsAsValues() {
    return new Query(asCalls(marked, " OR ", "or_else", ", "), prepared, ordered);
  }

  /** Makes each {@code (a operator b)} into {@code function(a separator b)}. */
  private static String asCalls(String text, String operator, String function, String separator) {
    StringBuilder sql = new StringBuilder(text);
    for (int at = sql.indexOf(operator); at >= 0; at = sql.indexOf(operator, at + 1)) {
      sql.replace(at, at + operator.length(), separator);
      sql.insert(opening(sql, at), function);
    }
    return sql.toString();
  }

  /** Where the parenthesis opens that is still open just before {@code end}. */
  private static int opening(CharSequence sql, int end) {
    int at = end;
    for (int depth = 1; depth > 0; ) {
      at--;
      depth -= nesting(sql.charAt(at));
    }
    return at;
  }

  /** Each subquery by itself. A correlated one is then not valid. */
  List<Query> subqueries() {
    return pairs(marked, '(', ')').stream()
        .filter(part -> part.startsWith("(SELECT "))
        .map(part -> new Query(part.endsWith(VALUE + ")") ? "SELECT " + part : part, false, false))
        .toList();
  }

  /**
   * Each subquery, in full, for each row of each block that passes the conjuncts without one. That
   * is valid only with the block whose columns it reads.
   */
  List<Query> subqueriesForEachRow() {
    List<Query> found = new ArrayList<>();
    for (String block : pairs(marked, '⟪', '⟫')) {
      String rows = withoutSubqueryConjuncts(block);
      for (Query part : subqueries()) {
        String all = "SELECT (SELECT LIST(part) FROM (" + part.marked + ") part) ";
        found.add(new Query(all + rows, false, false));
      }
    }
    return found;
  }

  /** Each join with those before it, which Halite makes even if a later one leaves no row. */
  List<Query> joins() {
    List<Query> found = new ArrayList<>();
    for (String block : pairs(marked, '⟪', '⟫')) {
      for (MatchResult end : END_OF_JOIN.matcher(block).results().toList()) {
        String joins = block.substring(0, end.start());
        if (depth(joins) == 0) {
          found.add(new Query("SELECT COUNT(*) " + joins, false, false));
        }
      }
    }
    return found;
  }

  private static String withoutSubqueryConjuncts(String block) {
    String rows = block;
    // From the outermost conjuncts in; those of a subquery in FROM decide its rows, and stay.
    for (String conjunct : Lists.reverse(pairs(block, '⟨', '⟩'))) {
      int at = rows.lastIndexOf(conjunct);
      if (at >= 0 && conjunct.contains("(SELECT ") && depth(rows.substring(0, at)) == 0) {
        rows = rows.substring(0, at) + "TRUE" + rows.substring(at + conjunct.length());
      }
    }
    return rows;
  }

  private static int depth(String sql) {
    return sql.chars().map(character -> nesting((char) character)).sum();
  }

  /** Each part from an opening mark to its closing one, after the parts within it. */
  private static List<String> pairs(String sql, char open, char close) {
    List<String> found = new ArrayList<>();
    Deque<Integer> opened = new ArrayDeque<>();
    for (int i = 0; i < sql.length(); i++) {
      if (sql.charAt(i) == open) {
        opened.push(i);
      } else if (sql.charAt(i) == close) {
        found.add(sql.substring(opened.pop(), i + 1));
      }
    }
    return found;
  }
}
