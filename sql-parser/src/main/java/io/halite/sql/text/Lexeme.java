package io.halite.sql.text;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.TextForms;
import io.halite.type.DataType;
import org.jspecify.annotations.Nullable;

/**
 * A cursor over SQL's tokens that allocates nothing, and knows only what {@link LiteralLifter} and
 * {@code Outline} need.
 */
public final class Lexeme {
  public enum Kind {
    COMPARISON,
    BETWEEN,
    WHERE,
    NOT,
    OPEN,
    AND,
    OR,
    CLOSE,
    FIXED_CLAUSE,
    OTHER_CLAUSE,
    ESCAPE,
    END_OF_TEXT,
    IN,
    COMMA,
    SELECT,
    FROM,
    DISTINCT,
    CASE,
    END,
    CREATE,
    /** A dot or AS, after which any word is a name. */
    BEFORE_NAME,
    LITERAL,
    PARAMETER,
    OTHER;

    boolean isPredicate() {
      return this == COMPARISON || this == BETWEEN;
    }

    boolean startsCondition() {
      return ordinal() >= WHERE.ordinal() && ordinal() <= OR.ordinal();
    }

    boolean endsCondition() {
      return ordinal() >= AND.ordinal() && ordinal() <= END_OF_TEXT.ordinal();
    }
  }

  private final String sql;
  private int start;
  private int end;

  /** Where the current literal's opening quote is, or -1 for a number. */
  private int quote;

  private DataType quotedType = DataType.VARCHAR;

  public Lexeme(String sql) {
    this(sql, 0);
  }

  Lexeme(String sql, int from) {
    this.sql = sql;
    this.end = from;
  }

  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  private char at(int index) {
    return index < sql.length() ? sql.charAt(index) : ' ';
  }

  public Kind next(Kind previous) {
    skipBlanks();
    start = end;
    if (start == sql.length()) {
      return Kind.END_OF_TEXT;
    }
    char c = sql.charAt(end++);
    if (isWordStart(c)) {
      return word(previous);
    }
    if (isDigit(c) || (c == '.' && isDigit(at(end)))) {
      return number();
    }
    return switch (c) {
      case '\'' -> quoted(start, DataType.VARCHAR);
      case '"', '`' -> {
        end = after(c == '"' ? "\"" : "`", end);
        yield Kind.OTHER;
      }
      case '-', '+' -> expectsOperand(previous) && isDigit(at(end)) ? number() : Kind.OTHER;
      case '=', '<', '>', '!' -> Kind.COMPARISON;
      case '(' -> Kind.OPEN;
      case ')' -> Kind.CLOSE;
      case ',' -> Kind.COMMA;
      case '.' -> Kind.BEFORE_NAME;
      case '?' -> Kind.PARAMETER;
      case ';' -> Kind.OTHER_CLAUSE;
      default -> Kind.OTHER;
    };
  }

  private static boolean expectsOperand(Kind previous) {
    return previous.isPredicate() || previous.startsCondition() || previous == Kind.COMMA;
  }

  private void skipBlanks() {
    while (end < sql.length()) {
      char c = sql.charAt(end);
      if (c <= ' ') {
        end++;
      } else if (c == '-' && at(end + 1) == '-') {
        while (end < sql.length() && at(end) != '\n' && at(end) != '\r') {
          end++;
        }
      } else if (c == '/' && at(end + 1) == '*') {
        end = after("*/", end + 2);
      } else {
        return;
      }
    }
  }

  private int after(String closer, int from) {
    int found = sql.indexOf(closer, from);
    return found < 0 ? sql.length() : found + closer.length();
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isWordStart(char c) {
    return (char) ((c | 0x20) - 'a') < 26 || c == '_' || c >= 0xAA;
  }

  private Kind word(Kind previous) {
    boolean letters = true;
    for (char c = at(end); isWordStart(c) || isDigit(c) || c == '$'; c = at(++end)) {
      letters &= c != '_';
    }
    if (end == start + 1 && at(end) == '\'') {
      return prefixedText();
    }
    if (!letters || previous == Kind.BEFORE_NAME) {
      return Kind.OTHER;
    }
    return switch (sql.charAt(start) | 0x20) {
      case 'a' -> is("and") ? Kind.AND : is("as") ? Kind.BEFORE_NAME : Kind.OTHER;
      case 'b' -> is("between") ? Kind.BETWEEN : Kind.OTHER;
      case 'c' -> is("case") ? Kind.CASE : is("create") ? Kind.CREATE : Kind.OTHER;
      case 'd' -> is("date") ? typed(DataType.DATE) : is("distinct") ? Kind.DISTINCT : Kind.OTHER;
      case 'e' ->
          is("end") ? Kind.END : is("escape") ? Kind.ESCAPE : when("except", Kind.OTHER_CLAUSE);
      case 'f' -> is("from") ? Kind.FROM : when("fetch", Kind.OTHER_CLAUSE);
      case 'g' -> when("group", Kind.FIXED_CLAUSE);
      case 'h' -> when("having", Kind.OTHER_CLAUSE);
      case 'i' ->
          is("in") ? Kind.IN : is("ilike") ? Kind.COMPARISON : when("intersect", Kind.OTHER_CLAUSE);
      case 'l' -> is("like") ? Kind.COMPARISON : when("limit", Kind.OTHER_CLAUSE);
      case 'n' -> when("not", Kind.NOT);
      case 'o' ->
          is("or") ? Kind.OR : is("order") ? Kind.FIXED_CLAUSE : when("offset", Kind.OTHER_CLAUSE);
      case 'q' -> when("qualify", Kind.FIXED_CLAUSE);
      case 's' -> when("select", Kind.SELECT);
      case 't' -> is("timestamp") ? typed(DataType.TIMESTAMP) : Kind.OTHER;
      case 'u' -> when("union", Kind.OTHER_CLAUSE);
      case 'w' -> is("where") ? Kind.WHERE : when("window", Kind.FIXED_CLAUSE);
      default -> Kind.OTHER;
    };
  }

  private Kind when(String keyword, Kind kind) {
    return is(keyword) ? kind : Kind.OTHER;
  }

  private boolean is(String keyword) {
    if (end - start != keyword.length()) {
      return false;
    }
    for (int i = 1; i < keyword.length(); i++) {
      if ((sql.charAt(start + i) | 0x20) != keyword.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  /** Skips x'..', N'..' and E'..', in the last of which a backslash hides a quote. */
  private Kind prefixedText() {
    boolean escapes = (sql.charAt(start) | 0x20) == 'e';
    int i = end + 1;
    while (i < sql.length() && (at(i) != '\'' || at(i + 1) == '\'')) {
      i += at(i) == '\'' || (escapes && at(i) == '\\') ? 2 : 1;
    }
    end = Math.min(i + 1, sql.length());
    return Kind.OTHER;
  }

  private Kind typed(DataType type) {
    skipBlanks();
    return at(end) == '\'' ? quoted(end, type) : Kind.OTHER;
  }

  private Kind quoted(int opening, DataType type) {
    quote = opening;
    quotedType = type;
    end = opening;
    do {
      int closing = sql.indexOf('\'', end + 1);
      if (closing < 0) {
        end = sql.length();
        return Kind.OTHER;
      }
      end = closing + 1;
    } while (at(end) == '\'');
    return Kind.LITERAL;
  }

  private Kind number() {
    quote = -1;
    for (char c = at(end); isDigit(c) || c == '.' || isWordStart(c); c = at(end)) {
      boolean signedExponent = (c | 0x20) == 'e' && (at(end + 1) == '-' || at(end + 1) == '+');
      end += signedExponent ? 2 : 1;
    }
    return Kind.LITERAL;
  }

  /** The current literal, or null if it is invalid or too unusual to lift. */
  @Nullable Literal value() {
    if (quote < 0) {
      return numberValue();
    }
    String written = sql.substring(quote + 1, end - 1);
    String text = sql.indexOf('\'', quote + 1) == end - 1 ? written : written.replace("''", "'");
    Object value =
        quotedType.equals(DataType.VARCHAR) ? text : TextForms.tryParse(text, quotedType);
    return value == null ? null : new Literal(value, quotedType);
  }

  private @Nullable Literal numberValue() {
    char sign = sql.charAt(start);
    long unscaled = 0;
    int digits = 0;
    int point = -1;
    for (int i = sign == '-' || sign == '+' ? start + 1 : start; i < end; i++) {
      char c = sql.charAt(i);
      if (c == '.' && point < 0) {
        point = digits;
      } else if (isDigit(c)) {
        unscaled = 10 * unscaled + (c - '0');
        digits++;
      } else {
        return (c | 0x20) == 'e' && isDigit(at(end - 1)) ? doubleValue() : null;
      }
    }
    // Ids that are hashes have one digit more. Those past a BIGINT have wrapped below zero.
    boolean isLongestBigint =
        digits == DataType.BIGINT.precision() && point < 0 && unscaled > Integer.MAX_VALUE;
    if ((digits > DataType.MAX_LONG_PRECISION && !isLongestBigint) || point == digits) {
      return null;
    }
    long value = sign == '-' ? -unscaled : unscaled;
    if (point >= 0) {
      return new Literal(value, DataType.decimal(digits, digits - point));
    }
    return new Literal(value, value == (int) value ? DataType.INTEGER : DataType.BIGINT);
  }

  private @Nullable Literal doubleValue() {
    return TextForms.tryParse(sql.substring(start, end), DataType.DOUBLE) instanceof Double value
            && Double.isFinite(value)
        ? new Literal(value, DataType.DOUBLE)
        : null;
  }
}
