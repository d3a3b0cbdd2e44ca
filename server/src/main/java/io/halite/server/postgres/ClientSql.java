package io.halite.server.postgres;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of a client's statements, in Halite's spelling.
 *
 * @param source all that the client sent, with any other statements
 * @param verb the first token, in upper case
 * @param parameters for each {@code ?}, the client's parameter that it stands for, from 0
 * @param anchors from offsets in {@code sql} at which copying resumed, to those in {@code source}
 */
record ClientSql(
    String source,
    String sql,
    String verb,
    List<Integer> parameters,
    NavigableMap<Integer, Integer> anchors) {

  private static final Set<String> QUERIES =
      Set.of("SELECT", "WITH", "FROM", "VALUES", "TABLE", "(");
  private static final Set<String> LISTINGS = Set.of("SHOW", "DESCRIBE");
  private static final Set<String> REPORTS = Set.of("EXPLAIN", "VERIFY", "ADVISE");
  private static final Set<String> BEFORE_KIND =
      Set.of("OR", "REPLACE", "FORCE", "EXTERNAL", "ADVISED");
  private static final Set<String> NAMING_KIND =
      Set.of("CREATE", "DROP", "ALTER", "BUILD", "REFRESH");

  boolean isQuery() {
    return QUERIES.contains(verb);
  }

  /** Whether the engine knows its columns without running it. */
  boolean isDescribable() {
    return isQuery() || REPORTS.contains(verb);
  }

  /** Whether it gives rows and changes nothing. */
  boolean onlyReads() {
    return LISTINGS.contains(verb) || (isDescribable() && !appliesAdvice());
  }

  private boolean appliesAdvice() {
    if (!verb.equals("ADVISE")) {
      return false;
    }
    SqlScanner words = new SqlScanner(sql);
    while (words.kind() != SqlScanner.Kind.END && !words.at("FOR") && !words.at("APPLY")) {
      words.advance();
    }
    return words.at("APPLY");
  }

  /**
   * Whether a change could lose something, or alter who sees what or how, were it to outlive a
   * rollback.
   */
  boolean cannotBeLeftBehind() {
    return switch (verb) {
      case "DROP", "ALTER", "THAW", "GRANT", "REVOKE", "ADVISE", "SET" -> true;
      case "CREATE" -> new CommandWords(this).acceptAny("OR", "USER", "GROUP", "ROW") != null;
      default -> false;
    };
  }

  /** Such as CREATE TABLE. */
  String tag() {
    if (!NAMING_KIND.contains(verb)) {
      return verb;
    }
    SqlScanner words = new SqlScanner(sql);
    do {
      words.advance();
    } while (BEFORE_KIND.stream().anyMatch(words::at));
    return verb + " " + words.image().toUpperCase(Locale.ROOT);
  }

  /** The statement that starts at a token of this one, such as a cursor's query. */
  ClientSql from(SqlScanner token) {
    // Blanks keep the places of errors.
    String rest = " ".repeat(token.start()) + sql.substring(token.start());
    return new ClientSql(source, rest, token.image().toUpperCase(Locale.ROOT), parameters, anchors);
  }

  /** The character of the source, from 1, that a place in {@code sql} came from. */
  int position(int line, int column) {
    Matcher breaks = Pattern.compile("\r\n?|\n").matcher(sql);
    int offset = 0;
    for (int i = 1; i < line; i++) {
      offset = breaks.find() ? breaks.end() : sql.length();
    }
    offset = Math.min(offset + Math.max(0, column - 1), sql.length());
    Map.Entry<Integer, Integer> anchor = requireNonNull(anchors.floorEntry(offset));
    int original = Math.min(anchor.getValue() + offset - anchor.getKey(), source.length());
    return source.codePointCount(0, original) + 1;
  }
}
