package io.halite.planner.advise;

import static java.util.stream.Collectors.joining;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.ExprPrinter;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.NestedFunction;
import io.halite.engine.expr.PatternFunction;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.TextFunction;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeFormat;
import io.halite.engine.summary.QuantileSketch;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.sql.parser.Tokens;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Writes the planner's expressions as SQL again. Analysis has added casts and conversions that the
 * user never wrote, so there are several spellings, and the caller takes the first that means the
 * same.
 */
final class SqlText {
  private enum Style {
    /** Without the casts that analysis would add again. */
    BARE,
    CASTS,
    /** With a cast on each number too. */
    TYPED
  }

  private final Style style;
  private final IntFunction<String> columns;

  private SqlText(Style style, IntFunction<String> columns) {
    this.style = style;
    this.columns = columns;
  }

  /** The plainest first. */
  static List<String> spellings(Expr expression, IntFunction<String> columns) {
    return Arrays.stream(Style.values())
        .map(style -> new SqlText(style, columns).write(expression))
        .distinct()
        .toList();
  }

  static List<String> spellings(AggregateCall call, IntFunction<String> columns) {
    List<String> texts = new ArrayList<>();
    for (Style style : Style.values()) {
      SqlText text = new SqlText(style, columns);
      // Any percentile can be read from the sketch, but the function does not go without one.
      AggregateCall written =
          call.function() instanceof QuantileSketch
              ? new AggregateCall(
                  call.function(),
                  Lists.concat(call.arguments(), List.of(Exprs.literal(0.5, DataType.DOUBLE))),
                  call.filter(),
                  false)
              : call;
      texts.add(Calls.print(written, text::operand));
    }
    return texts.stream().distinct().toList();
  }

  static boolean isStorable(Expr expression) {
    return Exprs.isDeterministic(expression)
        && !Exprs.contains(expression, Expr.Parameter.class::isInstance);
  }

  /** Whether it has no literal but 0, 1, NULL, and the units and zones of functions of time. */
  static boolean isImpersonal(Expr expression) {
    if (expression instanceof Expr.Literal literal) {
      return literal.value() == null
          || TextForms.format(literal.value(), literal.type()).matches("[01](\\.0*)?|true|false");
    }
    if (!(expression instanceof Call call)) {
      return true;
    }
    boolean hasSettings =
        List.of(
                TimeFunction.EXTRACT,
                TimeFunction.DATE_TRUNC,
                TimeFunction.TO_LOCAL,
                TimeFunction.FROM_LOCAL)
            .contains(call.function());
    return call.arguments().stream()
        .allMatch(
            argument ->
                isImpersonal(argument)
                    || (hasSettings && Exprs.valueOf(argument) instanceof String));
  }

  private String operand(Expr expression) {
    return write(bare(expression));
  }

  private Expr bare(Expr expression) {
    return style == Style.BARE && expression instanceof Call call && isImplicit(call)
        ? bare(call.argument(0))
        : expression;
  }

  private static boolean isImplicit(Call call) {
    return call.function() == Cast.CAST
        && (call.type().kind() == TypeKind.TIMESTAMP
            || (call.argument(0).type().isExact()
                && (call.type().isExact() || call.type().isFloating())));
  }

  /**
   * Each part that the printer would not write as SQL stands in as a column with that text for a
   * name.
   */
  private String write(Expr expression) {
    List<String> texts = new ArrayList<>();
    return ExprPrinter.print(respelled(expression, texts), texts);
  }

  private Expr respelled(Expr expression, List<String> texts) {
    String own = ownSpelling(expression);
    if (own == null) {
      return Exprs.mapArguments(expression, argument -> respelled(bare(argument), texts));
    }
    texts.add(own);
    return Exprs.column(texts.size() - 1, expression.type());
  }

  private @Nullable String ownSpelling(Expr expression) {
    if (expression instanceof Expr.ColumnRef column) {
      return columns.apply(column.index());
    }
    if (expression instanceof Expr.Literal literal) {
      boolean typed =
          style == Style.TYPED
              && (literal.value() == null
                  || literal.type().isExact()
                  || literal.type().isFloating());
      return typed
          ? "CAST(" + ExprPrinter.print(literal, columns) + " AS " + literal.type() + ")"
          : null;
    }
    if (!(expression instanceof Call call)) {
      return null;
    }
    if (call.function() == TimeFunction.EXTRACT
        && Exprs.valueOf(call.argument(0)) instanceof String field) {
      return "EXTRACT("
          + field.toUpperCase(Locale.ROOT)
          + " FROM "
          + operand(call.argument(1))
          + ")";
    }
    // The model's own zone is implied.
    if (call.function() == TimeFunction.TO_LOCAL || call.function() == TimeFunction.FROM_LOCAL) {
      return write(call.argument(0));
    }
    if (call.function() == NestedFunction.FIELD) {
      return write(call.argument(0))
          + "."
          + Tokens.quoteIfNeeded(NestedFunction.fieldName(call.arguments()));
    }
    if (call.function() == Arithmetic.INTEGER_DIVIDE) {
      return "((" + operand(call.argument(0)) + ") // (" + operand(call.argument(1)) + "))";
    }
    if (call.function() == TimeFunction.FORMAT_TIME
        && Exprs.valueOf(call.argument(2)) instanceof String dialect) {
      String function =
          switch (TimeFormat.Dialect.valueOf(dialect)) {
            case STRFTIME -> "STRFTIME";
            case JAVA -> "DATE_FORMAT";
            case POSTGRES -> "TO_CHAR";
          };
      return function + "(" + operand(call.argument(0)) + ", " + write(call.argument(1)) + ")";
    }
    if (call.function() == TextFunction.APPEND) {
      return call.arguments().stream()
          .map(part -> "(" + write(part) + ")")
          .collect(joining(" || ", "(", ")"));
    }
    if (call.function() == PatternFunction.LIKE) {
      String escape =
          call.argument(2).equals(Exprs.literal("")) ? "" : " ESCAPE " + write(call.argument(2));
      return "(" + write(call.argument(0)) + " LIKE " + write(call.argument(1)) + escape + ")";
    }
    return null;
  }
}
