package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.parser.generated.Token;
import io.halite.sql.text.SourceText;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Refuses by name the SQL of other systems that Halite does not have. */
public final class Unsupported {
  /** How many tokens the grammar may have read past a phrase, having taken it for names. */
  private static final int REACH = 3;

  private static final List<String> PHRASES =
      List.of(
          "ASOF ANTI",
          "ASOF FULL",
          "ASOF RIGHT",
          "ASOF SEMI",
          "AT (",
          "COLLATE",
          "CONNECT BY",
          "CROSS APPLY",
          "CYCLE",
          "FOR UPDATE",
          "INTO",
          "LIKE ALL",
          "LIKE ANY",
          "LATERAL VIEW",
          "MATCH_CONDITION",
          "MATCH_RECOGNIZE",
          "MINUS SELECT",
          "OUTER APPLY",
          "OVERLAPS",
          "POSITIONAL JOIN",
          "RIGHT ANTI",
          "RIGHT SEMI",
          "SEARCH BREADTH",
          "SEARCH DEPTH",
          "SELECT TOP",
          "BETWEEN SYMMETRIC",
          "TABLESAMPLE",
          "USING SAMPLE",
          "WITH ORDINALITY",
          "->");

  private Unsupported() {}

  public static HaliteException error(SqlParserPos position, String what) {
    return error(position, what, "");
  }

  static HaliteException error(SqlParserPos position, String what, String hint) {
    return SourceText.error(ErrorCode.NOT_SUPPORTED, position, what + " is not supported" + hint);
  }

  /** The refusal of a phrase that starts at or just before the token where parsing failed. */
  @SuppressWarnings("ReferenceEquality") // A token is a place in the text.
  static @Nullable HaliteException near(Token start, Token failed) {
    Deque<Token> recent = new ArrayDeque<>();
    for (Token token = start.next;
        token != null && recent.peekFirst() != failed;
        token = token.next) {
      recent.addFirst(token);
      if (recent.size() > REACH + 1) {
        recent.removeLast();
      }
    }
    for (Token token : recent) {
      for (String phrase : PHRASES) {
        if (startsWith(token, phrase)) {
          return error(Tokens.position(token), phrase.replace(" (", "(…)"));
        }
      }
    }
    return null;
  }

  private static boolean startsWith(Token first, String phrase) {
    Token token = first;
    for (String word : phrase.split(" ", -1)) {
      if (token == null || !token.image.equalsIgnoreCase(word)) {
        return false;
      }
      token = token.next;
    }
    return true;
  }
}
