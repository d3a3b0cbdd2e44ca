package io.halite.engine.expr;

import static java.util.stream.Collectors.joining;

import io.halite.engine.expr.Expr.Call;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;

/** Writes expressions for people, and for fingerprints. */
public final class ExprPrinter {
  private static final Map<ScalarFunction, String> INFIX =
      Map.ofEntries(
          Map.entry(Logic.AND, "AND"),
          Map.entry(Logic.OR, "OR"),
          Map.entry(Comparison.EQUAL, "="),
          Map.entry(Comparison.NOT_EQUAL, "<>"),
          Map.entry(Comparison.LESS, "<"),
          Map.entry(Comparison.LESS_OR_EQUAL, "<="),
          Map.entry(Comparison.GREATER, ">"),
          Map.entry(Comparison.GREATER_OR_EQUAL, ">="),
          Map.entry(Comparison.IS_NOT_DISTINCT, "IS NOT DISTINCT FROM"),
          Map.entry(Arithmetic.ADD, "+"),
          Map.entry(Arithmetic.SUBTRACT, "-"),
          Map.entry(Arithmetic.MULTIPLY, "*"),
          Map.entry(Arithmetic.DIVIDE, "/"),
          Map.entry(Arithmetic.MODULO, "%"));

  private final IntFunction<String> names;

  private ExprPrinter(IntFunction<String> names) {
    this.names = names;
  }

  /** Readable SQL. */
  public static String print(Expr expr, IntFunction<String> columnNames) {
    return new ExprPrinter(columnNames).sql(expr);
  }

  public static String print(Expr expr, List<String> columnNames) {
    return print(expr, columnNames::get);
  }

  /** Text that is equal only for equal expressions. Fingerprints hold it, so it never changes. */
  public static String canonical(Expr expr, IntFunction<String> columnNames) {
    String text;
    if (expr instanceof Call call) {
      text =
          call.arguments().stream()
              .map(argument -> canonical(argument, columnNames))
              .collect(joining(",", call.function().name() + "(", ")"));
    } else if (expr instanceof Expr.Literal literal) {
      Object value = literal.value();
      text = value == null ? "NULL" : TextForms.literal(TextForms.format(value, literal.type()));
    } else if (expr instanceof Expr.ColumnRef column) {
      text = Names.quote(columnNames.apply(column.index()));
    } else {
      text = "?" + ((Expr.Parameter) expr).index();
    }
    return text + ":" + expr.type();
  }

  public static String canonical(Expr expr) {
    return canonical(expr, Integer::toString);
  }

  private String sql(Expr expr) {
    if (expr instanceof Expr.ColumnRef column) {
      return names.apply(column.index());
    } else if (expr instanceof Expr.Literal literal) {
      return literal(literal);
    } else if (expr instanceof Expr.Parameter parameter) {
      return parameter.index() == Expr.Parameter.NOW ? "CURRENT_TIMESTAMP" : "?";
    }
    Call call = (Call) expr;
    ScalarFunction function = call.function();
    List<Expr> arguments = call.arguments();
    if (INFIX.containsKey(function)) {
      return arguments.stream()
          .map(argument -> operand(argument, call))
          .collect(joining(" " + INFIX.get(function) + " "));
    } else if (function == NestedFunction.FIELD) {
      return sql(call.argument(0)) + "." + NestedFunction.fieldName(arguments);
    } else if (function == ArrayFunction.ELEMENT || function == NestedFunction.MAP_VALUE) {
      return sql(call.argument(0)) + "[" + sql(call.argument(1)) + "]";
    } else if (function instanceof Cast || function instanceof NestedCast) {
      return (function == Cast.TRY_CAST ? "TRY_CAST(" : "CAST(")
          + sql(call.argument(0))
          + " AS "
          + call.type()
          + ")";
    } else if (function instanceof Let let) {
      return "(" + print(let.body(), index -> "$" + (index + 1)) + ") OF " + list(arguments);
    } else if (function == Comparison.IN) {
      return operand(call.argument(0), call)
          + " IN "
          + list(arguments.subList(1, arguments.size()));
    } else if (function == Logic.NOT || function == Arithmetic.NEGATE) {
      return (function == Logic.NOT ? "NOT " : "-") + operand(call.argument(0), call);
    } else if (isPostfix(function)) {
      return operand(call.argument(0), call) + " " + function.name().replace('_', ' ');
    }
    return function == Logic.CASE ? choice(arguments) : function.title() + list(arguments);
  }

  private String list(List<Expr> exprs) {
    return exprs.stream().map(this::sql).collect(joining(", ", "(", ")"));
  }

  private String choice(List<Expr> arguments) {
    StringBuilder text = new StringBuilder("CASE");
    int last = arguments.size() - 1;
    for (int i = 0; i < last; i += 2) {
      text.append(" WHEN ").append(sql(arguments.get(i)));
      text.append(" THEN ").append(sql(arguments.get(i + 1)));
    }
    return text.append(" ELSE ").append(sql(arguments.get(last))).append(" END").toString();
  }

  private String operand(Expr operand, Call parent) {
    boolean loose = operand instanceof Call call && binding(call) <= binding(parent);
    return loose ? "(" + sql(operand) + ")" : sql(operand);
  }

  private static boolean isPostfix(ScalarFunction function) {
    return function instanceof Logic && function.name().startsWith("IS_");
  }

  /** How tightly a call holds its operands. */
  private static int binding(Call call) {
    ScalarFunction function = call.function();
    if (function == Logic.OR || function == Logic.AND) {
      return function == Logic.OR ? 0 : 1;
    } else if (function == Logic.NOT || function instanceof Comparison || isPostfix(function)) {
      return 2;
    } else if (function == Arithmetic.ADD || function == Arithmetic.SUBTRACT) {
      return 3;
    }
    return function instanceof Arithmetic ? 4 : 5;
  }

  private static String literal(Expr.Literal literal) {
    if (literal.value() == null) {
      return "NULL";
    }
    DataType type = literal.type();
    String text = TextForms.format(literal.value(), type);
    return switch (type.kind()) {
      case BOOLEAN -> literal.equals(Exprs.TRUE) ? "TRUE" : "FALSE";
      case TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL, FLOAT, DOUBLE, ARRAY, MAP, STRUCT -> text;
      case VARCHAR -> TextForms.literal(text);
      case INTERVAL -> "INTERVAL " + TextForms.literal(text);
      case VARBINARY, DATE, TIME, TIMESTAMP, TIMESTAMP_TZ -> type + " " + TextForms.literal(text);
    };
  }
}
