package io.halite.server.postgres;

import io.halite.sql.parser.PostgresForms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Qualifies the types that hold less in Halite's SQL than in PostgreSQL's, so that a cast to one
 * has PostgreSQL's meaning, also in a view that outlasts the connection.
 */
final class TypeWords {
  private static final Pattern TEXT_FOLLOWS = Pattern.compile("\\s*+'");

  private final String source;

  /** For each open bracket, whether it is a CAST's. */
  private final Deque<Boolean> brackets = new ArrayDeque<>();

  private boolean afterCast;
  private boolean afterColon;
  private boolean beforeType;

  /** Of a literal such as {@code NUMERIC '1.5'}, whose text is the next token. */
  private @Nullable String literalType;

  TypeWords(String source) {
    this.source = source;
  }

  /** What to write in a token's place, or null to keep it. It must see each token in turn. */
  @Nullable String respelling(SqlScanner token) {
    String respelling = null;
    if (literalType != null) {
      respelling = token.image() + "::" + literalType;
      literalType = null;
    } else if (token.at("NUMERIC") || token.at("DECIMAL") || token.at("DEC") || token.at("FLOAT")) {
      String qualified = PostgresForms.CATALOG + "." + token.image();
      if (beforeType) {
        respelling = qualified;
      } else if (TEXT_FOLLOWS.matcher(source).region(token.end(), source.length()).lookingAt()) {
        literalType = qualified;
        respelling = "";
      }
    }
    follow(token);
    return respelling;
  }

  private void follow(SqlScanner token) {
    if (token.atSymbol("(")) {
      brackets.push(afterCast);
    } else if (token.atSymbol(")")) {
      brackets.poll();
    }
    boolean isColon = token.atSymbol(":");
    beforeType =
        (isColon && afterColon) || (token.at("AS") && Boolean.TRUE.equals(brackets.peek()));
    afterColon = isColon;
    afterCast = token.at("CAST");
  }
}
