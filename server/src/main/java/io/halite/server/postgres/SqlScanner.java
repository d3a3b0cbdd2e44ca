package io.halite.server.postgres;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A cursor over the tokens of a client's SQL, by PostgreSQL's rules. It never fails. */
final class SqlScanner {
  enum Kind {
    WORD,
    NUMBER,
    QUOTED_NAME,
    TEXT,
    /** Text between two marks such as {@code $$}. */
    DOLLAR_TEXT,
    PARAMETER,
    /** One that holds another, which Halite's own parser would end too soon. */
    NESTED_COMMENT,
    SYMBOL,
    END
  }

  private static final Pattern DOLLAR_MARK = Pattern.compile("\\$(?:[\\p{L}_][\\p{L}\\d_]*+)?\\$");

  private final String text;
  private Kind kind = Kind.END;
  private int start;
  private int end;
  private boolean isClosed;

  SqlScanner(String text) {
    this.text = text;
    advance();
  }

  Kind kind() {
    return kind;
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  String image() {
    return text.substring(start, end);
  }

  boolean at(String word) {
    return end - start == word.length() && text.regionMatches(true, start, word, 0, word.length());
  }

  /** Whether the token is one of these characters. */
  boolean atSymbol(String symbols) {
    return kind == Kind.SYMBOL && symbols.indexOf(text.charAt(start)) >= 0;
  }

  /** Reads these words or symbols if they all come next, and otherwise nothing. */
  boolean accept(String... words) {
    int first = start;
    for (String word : words) {
      if (!at(word)) {
        end = first;
        advance();
        return false;
      }
      advance();
    }
    return true;
  }

  /** What is between the marks of a {@link Kind#DOLLAR_TEXT}. */
  String dollarContent() {
    int mark = text.indexOf('$', start + 1) + 1 - start;
    return text.substring(start + mark, end - mark);
  }

  /** Whether a {@link Kind#TEXT} has its closing quote. */
  boolean isClosedText() {
    return isClosed;
  }

  void advance() {
    do {
      while (end < text.length() && text.charAt(end) <= ' ') {
        end++;
      }
      start = end;
    } while (skipsComment());
    kind = start == text.length() ? Kind.END : end > start ? Kind.NESTED_COMMENT : token();
  }

  private char peek(int index) {
    return index < text.length() ? text.charAt(index) : ' ';
  }

  /** False if there is none, or if it is nested, when it is read as a token. */
  private boolean skipsComment() {
    if (text.startsWith("--", start)) {
      while (end < text.length() && peek(end) != '\n' && peek(end) != '\r') {
        end++;
      }
      return true;
    }
    if (!text.startsWith("/*", start)) {
      return false;
    }
    int opened = 0;
    int closed = 0;
    do {
      int opens = text.startsWith("/*", end) ? 1 : 0;
      int closes = text.startsWith("*/", end) ? 1 : 0;
      opened += opens;
      closed += closes;
      end += 1 + opens + closes;
    } while (closed < opened && end < text.length());
    if (closed < opened) {
      // It is left as a symbol, for the parser to say that it is not closed.
      end = start;
      return false;
    }
    return opened == 1;
  }

  private Kind token() {
    char first = text.charAt(end++);
    if (first == '\'' || first == '"' || first == '`') {
      skipQuoted(first, false);
      return first == '\'' ? Kind.TEXT : Kind.QUOTED_NAME;
    }
    if ((first == 'E' || first == 'e') && peek(end) == '\'') {
      end++;
      skipQuoted('\'', true);
      return Kind.TEXT;
    }
    if (first == '$') {
      return afterDollar();
    }
    if (isWordPart(first)) {
      while (isWordPart(peek(end)) || (isDigit(first) && peek(end) == '.')) {
        end++;
      }
      return isDigit(first) ? Kind.NUMBER : Kind.WORD;
    }
    if (text.startsWith("/*", start)) {
      end = text.length();
    }
    return Kind.SYMBOL;
  }

  private void skipQuoted(char quote, boolean escapes) {
    while (end < text.length() && (peek(end) != quote || peek(end + 1) == quote)) {
      end += peek(end) == quote || (escapes && peek(end) == '\\') ? 2 : 1;
    }
    isClosed = end < text.length();
    end = Math.min(end + 1, text.length());
  }

  private Kind afterDollar() {
    while (isDigit(peek(end))) {
      end++;
    }
    if (end > start + 1) {
      return Kind.PARAMETER;
    }
    Matcher mark = DOLLAR_MARK.matcher(text).region(start, text.length());
    if (!mark.lookingAt()) {
      return Kind.SYMBOL;
    }
    int closing = text.indexOf(mark.group(), mark.end());
    end = closing < 0 ? text.length() : closing + mark.group().length();
    return closing < 0 ? Kind.SYMBOL : Kind.DOLLAR_TEXT;
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordPart(char c) {
    return (char) ((c | 0x20) - 'a') < 26
        || isDigit(c)
        || c == '_'
        || c == '$'
        || c > Byte.MAX_VALUE;
  }
}
