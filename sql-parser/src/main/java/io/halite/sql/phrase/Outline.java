package io.halite.sql.phrase;

import io.halite.sql.text.Lexeme;
import io.halite.sql.text.Lexeme.Kind;
import io.halite.sql.text.LiftedSql;
import io.halite.sql.text.LiteralLifter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The text of a statement of this form, cut into phrases:
 *
 * <pre>
 * SELECT item, … FROM tables [WHERE condition AND …] [GROUP BY key, …] [ORDER BY order, …] [limit]
 * </pre>
 *
 * <p>It does not parse. Each phrase must later pass for what it is by itself, so a cut in the wrong
 * place costs only time.
 */
final class Outline {
  private static final int MOST_PHRASES = 64;
  private static final int MOST_CHARACTERS = 16_000;

  /**
   * One of the conditions that AND joins.
   *
   * @param shape its part of the {@link LiftedSql#key}
   * @param firstLiteral how many literals were lifted before it
   */
  record Condition(String text, String shape, int firstLiteral) {}

  /** An item of ORDER BY, and what follows it, such as DESC. */
  record Order(String subject, String direction) {}

  /** In the order of the text. */
  private enum Clause {
    SELECT,
    FROM,
    WHERE,
    GROUP,
    ORDER,
    LIMIT
  }

  final List<String> items = new ArrayList<>();
  final List<Condition> conditions = new ArrayList<>();
  final List<String> keys = new ArrayList<>();
  final List<Order> orders = new ArrayList<>();
  String tables = "";
  String limit = "";

  private final LiftedSql lifted;
  private final String sql;
  private final Lexeme lexeme;
  private Clause clause = Clause.SELECT;
  private int start;
  private int directionStart;
  private int literals;
  private boolean inBetween;

  private Outline(LiftedSql lifted) {
    this.lifted = lifted;
    this.sql = lifted.sql();
    this.lexeme = new Lexeme(sql);
  }

  /** Null if the statement has another form, a parameter, or a comment, which could be a hint. */
  static @Nullable Outline of(LiftedSql lifted) {
    Outline outline = new Outline(lifted);
    return lifted.parameterCount() == 0 && isBare(lifted.sql()) && outline.read() ? outline : null;
  }

  private static boolean isBare(String sql) {
    if (sql.length() > MOST_CHARACTERS) {
      return false;
    }
    char before = ' ';
    for (int i = 0; i < sql.length(); i++) {
      char c = sql.charAt(i);
      if ((c < ' ' && c != '\n' && c != '\r' && c != '\t')
          || (before == '-' && c == '-')
          || (before == '/' && c == '*')) {
        return false;
      }
      before = c;
    }
    return true;
  }

  private boolean read() {
    Kind kind = lexeme.next(Kind.OTHER);
    if (kind != Kind.SELECT) {
      return false;
    }
    start = lexeme.end();
    int depth = 0;
    while (true) {
      Kind previous = kind;
      kind = lexeme.next(previous);
      if (kind == Kind.OPEN || kind == Kind.CASE) {
        depth++;
      } else if (kind == Kind.CLOSE || kind == Kind.END) {
        if (--depth < 0) {
          return false;
        }
      } else if (kind == Kind.END_OF_TEXT) {
        return depth == 0 && finish();
      } else if (depth == 0 && kind == Kind.OTHER_CLAUSE && isWord(";")) {
        return finish() && lexeme.next(kind) == Kind.END_OF_TEXT;
      } else if (depth == 0 && !follow(kind, previous)) {
        return false;
      }
    }
  }

  /** Takes a token outside all parentheses. False if the form has no place for it. */
  private boolean follow(Kind kind, Kind previous) {
    switch (kind) {
      case COMMA -> {
        if (clause == Clause.SELECT || clause == Clause.GROUP || clause == Clause.ORDER) {
          cut();
        }
      }
      case BETWEEN -> inBetween = true;
      case AND -> {
        if (clause == Clause.WHERE && !inBetween) {
          cut();
        }
        inBetween = false;
      }
      case OTHER -> {
        if (clause == Clause.ORDER
            && directionStart <= start
            && (isWord("asc") || isWord("desc") || isWord("nulls"))) {
          directionStart = lexeme.start();
        }
      }
      case OR -> {
        return clause != Clause.WHERE;
      }
      case FROM -> {
        return previous == Kind.DISTINCT || enter(Clause.FROM);
      }
      case WHERE -> {
        return enter(Clause.WHERE);
      }
      case FIXED_CLAUSE -> {
        boolean entered =
            isWord("group") ? enter(Clause.GROUP) : isWord("order") && enter(Clause.ORDER);
        lexeme.next(kind);
        start = lexeme.end();
        return entered && isWord("by");
      }
      case OTHER_CLAUSE -> {
        return (isWord("limit") || isWord("offset") || isWord("fetch"))
            && (clause == Clause.LIMIT || enter(Clause.LIMIT));
      }
      case SELECT -> {
        return false;
      }
      default -> {}
    }
    return true;
  }

  private boolean isWord(String word) {
    return lexeme.end() - lexeme.start() == word.length()
        && sql.regionMatches(true, lexeme.start(), word, 0, word.length());
  }

  private boolean enter(Clause next) {
    if (next.compareTo(clause) <= 0) {
      return false;
    }
    cut();
    clause = next;
    start = next == Clause.LIMIT ? lexeme.start() : lexeme.end();
    return true;
  }

  private boolean finish() {
    cut();
    return !tables.isEmpty()
        && literals == lifted.literals().size()
        && items.size() + conditions.size() + keys.size() + orders.size() <= MOST_PHRASES;
  }

  /** Ends a phrase before the current token. */
  private void cut() {
    int end = lexeme.start();
    String text = sql.substring(start, end).trim();
    switch (clause) {
      case SELECT -> items.add(text);
      case FROM -> tables = text;
      case WHERE -> conditions.add(condition(text, end));
      case GROUP -> keys.add(text);
      case ORDER ->
          orders.add(
              directionStart > start
                  ? new Order(
                      sql.substring(start, directionStart).trim(),
                      sql.substring(directionStart, end).trim())
                  : new Order(text, ""));
      case LIMIT -> limit = text;
    }
    start = lexeme.end();
  }

  private Condition condition(String text, int end) {
    int first = literals;
    int[] spans = lifted.spans();
    StringBuilder shape = new StringBuilder(text.length());
    int copied = sql.indexOf(text, start);
    int last = copied + text.length();
    while (2 * literals < spans.length
        && spans[2 * literals] >= copied
        && spans[2 * literals + 1] <= end) {
      shape.append(sql, copied, spans[2 * literals]);
      LiteralLifter.mark(shape, lifted.literals().get(literals));
      copied = spans[2 * literals++ + 1];
    }
    return new Condition(text, shape.append(sql, copied, last).toString(), first);
  }
}
