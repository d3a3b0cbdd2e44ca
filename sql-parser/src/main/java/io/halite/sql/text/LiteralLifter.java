package io.halite.sql.text;

import io.halite.engine.expr.Expr.Literal;
import io.halite.sql.text.Lexeme.Kind;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Makes the plan cache's key, by taking out of a statement the literals that are a whole operand of
 * a comparison, BETWEEN, IN list or LIKE in a WHERE clause.
 *
 * <p>It does not parse, and it never fails. Analysis checks that each span that it reports is a
 * literal of the parsed query, so a mistake here could cost a cache hit but not a right answer.
 */
public final class LiteralLifter {
  private static final char MARK = '\0';

  // What the text at one level of parentheses is.
  /** FROM, HAVING, a function's arguments: nothing is lifted, except in a query inside. */
  private static final int NEUTRAL = 0;

  /** A select list, GROUP BY or ORDER BY, whose expressions name columns or must match. */
  private static final int FIXED_CLAUSE = 1;

  /** Anywhere inside the parentheses of such a clause. */
  private static final int SEALED = 2;

  private static final int CONDITION = 3;
  private static final int IN_LIST = 4;

  private static final int MODE = 7;
  private static final int AFTER_SELECT = 8;
  private static final int IN_BETWEEN = 16;

  /** The rest of a state counts open CASEs, which a model may hold as dimensions. */
  private static final int ONE_CASE = 32;

  private final String sql;
  private final StringBuilder key;
  private final List<Literal> literals = new ArrayList<>();
  private int[] spans = new int[16];
  private int[] outerStates = new int[8];
  private int depth;
  private int state;
  private int copied;

  private LiteralLifter(String sql) {
    this.sql = sql;
    this.key = new StringBuilder(sql.length());
  }

  public static LiftedSql lift(String sql) {
    return new LiteralLifter(sql).run();
  }

  private LiftedSql run() {
    // Text that holds the mark could pass for another's key, so it gets one that starts with it.
    boolean marked = sql.indexOf(MARK) >= 0;
    Lexeme lexeme = new Lexeme(sql);
    Kind previous = Kind.OTHER;
    Kind kind = lexeme.next(previous);
    state = marked || kind == Kind.CREATE ? SEALED : NEUTRAL;
    int parameters = 0;
    while (kind != Kind.END_OF_TEXT) {
      if (kind != Kind.LITERAL) {
        parameters += kind == Kind.PARAMETER ? 1 : 0;
        previous = enter(kind, previous);
        kind = lexeme.next(previous);
        continue;
      }
      int start = lexeme.start();
      int end = lexeme.end();
      Literal literal = isLifting() ? lexeme.value() : null;
      kind = lexeme.next(Kind.LITERAL);
      if (literal != null && isWholeOperand(previous, kind)) {
        take(literal, start, end);
      }
      previous = Kind.LITERAL;
    }
    String text = copied > 0 ? key.append(sql, copied, sql.length()).toString() : sql;
    return new LiftedSql(
        sql,
        marked ? MARK + sql : text,
        literals,
        Arrays.copyOf(spans, 2 * literals.size()),
        parameters);
  }

  private boolean isLifting() {
    return (state & MODE) >= CONDITION && state < ONE_CASE;
  }

  private boolean isInSelectList() {
    return (state & (MODE | AFTER_SELECT)) == (FIXED_CLAUSE | AFTER_SELECT);
  }

  private boolean isWholeOperand(Kind before, Kind after) {
    if ((state & MODE) == IN_LIST) {
      return (before == Kind.OPEN || before == Kind.COMMA)
          && (after == Kind.CLOSE || after == Kind.COMMA);
    }
    return before.isPredicate()
        ? after.endsCondition()
        : before.startsCondition()
            && (after.isPredicate() || after == Kind.IN || after == Kind.NOT);
  }

  /** Follows the statement's structure, and gives the kind that the next token is preceded by. */
  private Kind enter(Kind kind, Kind previous) {
    if (kind == Kind.OPEN) {
      open(previous);
    } else if (kind == Kind.CLOSE) {
      state = depth > 0 ? outerStates[--depth] : SEALED;
    } else if (state != SEALED) {
      int afterSelect = state & AFTER_SELECT;
      switch (kind) {
        case SELECT -> state = FIXED_CLAUSE | AFTER_SELECT;
        case FROM -> state = previous == Kind.DISTINCT ? state : NEUTRAL | afterSelect;
        // Without a SELECT it is the WHERE of a FILTER.
        case WHERE -> state = afterSelect != 0 ? CONDITION | afterSelect : SEALED;
        // A select list may go on after these words, as in * EXCEPT (a) and WITHIN GROUP (…).
        case FIXED_CLAUSE -> state = isInSelectList() ? state : FIXED_CLAUSE;
        case OTHER_CLAUSE -> state = isInSelectList() ? state : NEUTRAL;
        case CASE -> state += ONE_CASE;
        case END -> state -= state >= ONE_CASE ? ONE_CASE : 0;
        case BETWEEN -> state |= IN_BETWEEN;
        case AND -> {
          boolean inBetween = (state & IN_BETWEEN) != 0;
          state &= ~IN_BETWEEN;
          return inBetween ? Kind.COMPARISON : kind;
        }
        default -> {}
      }
    }
    return kind;
  }

  private void open(Kind previous) {
    if (depth == outerStates.length) {
      outerStates = Arrays.copyOf(outerStates, 2 * depth);
    }
    outerStates[depth++] = state;
    int mode = state & MODE;
    if (mode == FIXED_CLAUSE || mode == SEALED) {
      state = SEALED;
    } else if (isLifting() && previous == Kind.IN) {
      state = IN_LIST;
    } else if (isLifting() && (previous.startsCondition() || previous == Kind.COMMA)) {
      state = mode;
    } else {
      state = NEUTRAL;
    }
  }

  private void take(Literal literal, int start, int end) {
    int slot = 2 * literals.size();
    if (slot == spans.length) {
      spans = Arrays.copyOf(spans, 2 * slot);
    }
    spans[slot] = start;
    spans[slot + 1] = end;
    literals.add(literal);
    mark(key.append(sql, copied, start), literal);
    copied = end;
  }

  /** Adds what stands for a literal in a key. */
  public static void mark(StringBuilder key, Literal literal) {
    DataType type = literal.type();
    key.append(MARK).append((char) type.kind().ordinal());
    key.append((char) type.precision()).append((char) type.scale());
  }
}
