package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Markers;
import io.halite.sql.operator.Operators;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlWindow;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the nodes of expressions. Each node's position spans exactly its own text. */
public final class Nodes {
  static final Set<String> CALLS_WITHOUT_PARENTHESES =
      Set.of(
          "CURRENT_DATE",
          "CURRENT_TIME",
          "CURRENT_TIMESTAMP",
          "LOCALTIME",
          "LOCALTIMESTAMP",
          "CURRENT_USER",
          "SESSION_USER");
  private static final Set<String> CALLS_WITH_UNIT =
      Set.of("TIMESTAMPADD", "TIMESTAMPDIFF", "DATEADD", "DATEDIFF");

  /** Aggregates for which a row with a NULL is not the same as no row. */
  private static final Set<String> SEE_NULLS =
      Set.of(
          "array_agg",
          "list",
          HaliteOperators.ORDERED + "array_agg",
          "sum_lc",
          "first",
          "last",
          HaliteOperators.ORDERED + "first",
          HaliteOperators.ORDERED + "last");

  private static final Set<String> CAN_IGNORE_NULLS =
      Set.of("lag", "lead", "first_value", "last_value", "nth_value");

  private static final int ALLOW_PARTIAL_OPERAND = 7;

  private Nodes() {}

  public static void checkNesting(int depth, SqlParserPos position) {
    if (depth > Limits.NESTING) {
      throw Limits.exceeded("levels of nesting", Limits.NESTING).at(SourceText.place(position));
    }
  }

  public static SqlCall call(SqlOperator operator, SqlParserPos position, SqlNode... operands) {
    return call(operator, position, List.of(operands));
  }

  public static SqlCall call(SqlOperator operator, SqlParserPos position, List<SqlNode> operands) {
    return new SqlBasicCall(operator, operands, position);
  }

  /** One flat call of AND or OR, however many terms there are. */
  public static SqlNode chain(SqlOperator operator, List<SqlNode> terms, SqlParserPos position) {
    return terms.size() == 1 ? terms.get(0) : call(operator, position, terms);
  }

  /** A sign before a number is part of it, so that -2147483648 is an INTEGER. */
  public static SqlNode signed(boolean negative, SqlNode operand, SqlParserPos position) {
    // Calcite's numbers have no negative zero.
    if (operand instanceof SqlNumericLiteral number
        && (number.isExact() || number.getValueAs(BigDecimal.class).signum() != 0)) {
      return negative ? SqlLiteral.createNegative(number, position) : number.clone(position);
    }
    return call(negative ? Operators.NEGATIVE : Operators.POSITIVE, position, operand);
  }

  /** One of the operators that share the precedence of {@code ||}. */
  public static SqlNode infix(String symbol, SqlNode left, SqlNode right, SqlParserPos position) {
    return switch (symbol) {
      case "||" -> call(Operators.CONCAT, position, left, right);
      case "~~", "~~*", "!~~", "!~~*" -> {
        SqlNode match =
            call(symbol.endsWith("*") ? Operators.ILIKE : Operators.LIKE, position, left, right);
        yield symbol.startsWith("!") ? call(Operators.NOT, position, match) : match;
      }
      case "&" -> function("bitand", position, left, right);
      case "|" -> function("bitor", position, left, right);
      case "<<" -> function("shiftleft", position, left, right);
      case ">>" -> function("shiftright", position, left, right);
      default -> {
        SqlNode options = SqlLiteral.createCharString(symbol.endsWith("*") ? "i" : "", position);
        SqlNode match = function("regexp_matches", position, left, right, options);
        yield symbol.startsWith("!") ? call(Operators.NOT, position, match) : match;
      }
    };
  }

  public static SqlNode query(SqlNode node) {
    if (!node.isA(SqlKind.QUERY)) {
      throw SourceText.error(ErrorCode.SYNTAX_ERROR, node.getParserPosition(), "expected a query");
    }
    return node;
  }

  /** A column, or a function such as CURRENT_DATE. */
  public static SqlNode name(SqlIdentifier name) {
    boolean isCall =
        name.isSimple()
            && !name.isComponentQuoted(0)
            && CALLS_WITHOUT_PARENTHESES.contains(name.getSimple().toUpperCase(Locale.ROOT));
    return isCall ? function(name, null, List.of(), name.getParserPosition()) : name;
  }

  public static SqlNode function(String name, SqlParserPos position, SqlNode... arguments) {
    return function(new SqlIdentifier(name, position), null, List.of(arguments), position);
  }

  public static SqlNode function(
      SqlIdentifier name,
      @Nullable SqlLiteral quantifier,
      List<SqlNode> arguments,
      SqlParserPos position) {
    SqlIdentifier bare = PostgresForms.unqualified(name);
    String word = bare.toString().toUpperCase(Locale.ROOT);
    SqlNode elements = PostgresForms.overElements(word, arguments, position);
    if (elements != null) {
      return elements;
    }
    if (arguments.size() == 2 && Names.same(name.toString(), PostgresForms.TEXT_OR_BYTES)) {
      return call(Operators.TEXT_OR_BYTES, position, arguments);
    }
    if (quantifier != null && isOnlyOverWindows(word)) {
      throw Unsupported.error(position, quantifier.toValue() + " in " + word);
    }
    SqlOperator operator = quantifier == null ? conditional(word, arguments.size()) : null;
    if (operator != null) {
      return call(operator, position, arguments);
    }
    List<SqlNode> operands = new ArrayList<>(UnsizedCasts.forRounding(word, arguments));
    if (operands.size() == 3
        && CALLS_WITH_UNIT.contains(word)
        && operands.get(0) instanceof SqlIdentifier unit) {
      operands.set(0, unit(unit));
    } else if (operands.isEmpty() && word.equals("COUNT")) {
      operands.add(SqlIdentifier.star(position));
    }
    operator =
        new SqlUnresolvedFunction(
            bare, null, null, null, null, SqlFunctionCategory.USER_DEFINED_FUNCTION);
    return new SqlBasicCall(operator, operands, position, quantifier);
  }

  /** The functions that are operators, because they evaluate only some of their arguments. */
  private static @Nullable SqlOperator conditional(String name, int arguments) {
    return switch (name) {
      case "COALESCE" -> arguments > 0 ? Operators.COALESCE : null;
      case "IFNULL", "NVL" -> arguments == 2 ? Operators.COALESCE : null;
      case "NULLIF" -> arguments == 2 ? Operators.NULLIF : null;
      case "IF", "IIF" -> arguments == 3 ? Operators.CASE : null;
      case "ROW" -> arguments > 0 ? SqlStdOperatorTable.ROW : null;
      default -> null;
    };
  }

  private static SqlNode unit(SqlIdentifier unit) {
    String name = unit.toString().toLowerCase(Locale.ROOT).replace("sql_tsi_", "");
    return SqlLiteral.createCharString(name, unit.getParserPosition());
  }

  /** FLOOR(time TO unit), or CEIL. */
  public static SqlNode floor(
      SqlIdentifier name, SqlNode time, SqlIdentifier unit, SqlParserPos position) {
    return switch (name.toString().toUpperCase(Locale.ROOT)) {
      case "FLOOR" -> function("date_trunc", position, unit(unit), time);
      case "CEIL", "CEILING" -> function("ceil", position, time, unit(unit));
      default ->
          throw SourceText.error(
              ErrorCode.SYNTAX_ERROR, position, "only FLOOR and CEIL take TO and a unit");
    };
  }

  /** The call inside JDBC's escape, which gives a few names another meaning. */
  public static SqlNode escaped(SqlNode node) {
    if (node instanceof SqlCall call
        && call.getOperator() instanceof SqlUnresolvedFunction function) {
      String name = HaliteOperators.ESCAPED + function.getName();
      if (HaliteOperators.INSTANCE.find(name) != null) {
        return function(
            name, call.getParserPosition(), call.getOperandList().toArray(new SqlNode[0]));
      }
    }
    return node;
  }

  /** IGNORE NULLS or RESPECT NULLS. */
  public static SqlNode withNullTreatment(
      SqlOperator treatment, SqlNode function, SqlParserPos position) {
    String name = ((SqlCall) function).getOperator().getName();
    if (!CAN_IGNORE_NULLS.contains(name.toLowerCase(Locale.ROOT))) {
      throw Unsupported.error(
          position, treatment.getName() + " in " + name.toUpperCase(Locale.ROOT));
    }
    return call(treatment, position, function);
  }

  /** Whether a frame is one of GROUPS, which the grammar writes as ROWS with ALLOW PARTIAL. */
  public static boolean countsGroups(SqlWindow window) {
    return window.getOperandList().get(ALLOW_PARTIAL_OPERAND) != null;
  }

  private static boolean isOnlyOverWindows(String function) {
    SqlOperator operator = HaliteOperators.INSTANCE.find(function);
    return operator != null && operator.requiresOver();
  }

  public static void qualify(SqlSelect select, SqlNode condition) {
    if (select.getQualify() != null) {
      throw Unsupported.error(
          select.getQualify().getParserPosition(), "DISTINCT ON beside QUALIFY");
    }
    select.setQualify(condition);
  }

  /** The count of FETCH FIRST … WITH TIES. */
  public static SqlNode withTies(SqlNode count, SqlNodeList keys, SqlParserPos position) {
    if (keys.isEmpty()) {
      throw SourceText.error(ErrorCode.SYNTAX_ERROR, position, "WITH TIES needs an ORDER BY");
    }
    return call(Markers.WITH_TIES, position, count);
  }

  /** A window with no frame. */
  public static SqlWindow window(SqlNodeList partition, SqlNodeList order, SqlParserPos position) {
    SqlLiteral isRows = SqlLiteral.createBoolean(false, position);
    return SqlWindow.create(null, null, partition, order, isRows, null, null, null, position);
  }

  /** A window function. Its FILTER becomes a CASE, since a RexOver has no place for one. */
  public static SqlNode over(SqlNode function, SqlNode window, SqlParserPos position) {
    SqlNode call = function;
    if (function.getKind() == SqlKind.FILTER) {
      SqlNode condition = ((SqlCall) function).operand(1);
      SqlCall aggregate = ((SqlCall) function).operand(0);
      String word = aggregate.getOperator().getName().toLowerCase(Locale.ROOT);
      if (!(aggregate.getOperator() instanceof SqlUnresolvedFunction)
          || aggregate.operandCount() == 0
          || SEE_NULLS.contains(word)
          || isOnlyOverWindows(word)) {
        throw SourceText.error(ErrorCode.NOT_SUPPORTED, position, "this call cannot have a FILTER");
      }
      SqlNode argument = aggregate.operand(0);
      if (argument instanceof SqlIdentifier name && name.isStar()) {
        argument = SqlLiteral.createBoolean(true, position);
      }
      aggregate.setOperand(
          0, call(Operators.CASE, position, condition, argument, SqlLiteral.createNull(position)));
      // The other arguments must not fail on a row that is left out.
      for (int i = 1; i < aggregate.operandCount(); i++) {
        SqlNode other = aggregate.operand(i);
        if (!Trees.columns(other).isEmpty()) {
          aggregate.setOperand(
              i, call(Operators.CASE, position, condition, other, SqlLiteral.createNull(position)));
        }
      }
      call = aggregate;
    }
    return call(SqlStdOperatorTable.OVER, position, call, window);
  }

  /** Without an alias, anything but a column is named by its text. */
  public static SqlNode selectItem(
      SqlNode value, @Nullable SqlIdentifier alias, SqlParserPos position, SourceText source) {
    if (alias == null && value instanceof SqlIdentifier) {
      return value;
    }
    SqlNode name = alias != null ? alias : new SqlIdentifier(source.slice(position), position);
    return call(SqlStdOperatorTable.AS, position, value, name);
  }

  /** A select item that counts as having been given this alias. */
  public static SqlNode named(SqlNode value, SqlIdentifier alias) {
    return call(SqlStdOperatorTable.AS, SqlParserPos.ZERO, value, alias);
  }

  /**
   * The alias that the user gave a select item. One that was made up stands for no text of its own.
   */
  public static @Nullable String alias(SqlNode item) {
    if (item.getKind() != SqlKind.AS) {
      return null;
    }
    SqlIdentifier alias = ((SqlCall) item).operand(1);
    SqlParserPos position = alias.getParserPosition();
    boolean madeUp = position.getLineNum() == 0 || position.startsAt(item.getParserPosition());
    return madeUp ? null : alias.getSimple();
  }

  public static SqlNodeList groupByAll(SqlParserPos position) {
    return new SqlNodeList(List.of(SqlIdentifier.star(position)), position);
  }

  public static boolean isGroupByAll(SqlNodeList group) {
    return group.size() == 1 && group.get(0) instanceof SqlIdentifier name && name.isStar();
  }
}
