package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.util.SqlShuttle;
import org.apache.calcite.util.Litmus;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Searches and rewrites expressions whose names are not yet resolved. Subqueries are left alone.
 */
public final class Trees {
  private Trees() {}

  /**
   * The expression with some parts replaced, outermost first. The function sees calls and column
   * references, and gives null to look inside a call or keep the part.
   */
  public static SqlNode replace(SqlNode expression, Function<SqlNode, @Nullable SqlNode> function) {
    SqlShuttle shuttle =
        new SqlShuttle() {
          @Override
          public SqlNode visit(SqlIdentifier name) {
            return name.isStar() ? name : Util.first(function.apply(name), name);
          }

          @Override
          public @Nullable SqlNode visit(SqlCall call) {
            SqlNode replacement = function.apply(call);
            if (replacement != null || call.isA(SqlKind.QUERY)) {
              return Util.first(replacement, call);
            }
            CallCopyingArgHandler copy = new CallCopyingArgHandler(call, false);
            List<SqlNode> operands = call.getOperandList();
            for (int i = 0; i < operands.size(); i++) {
              if (!isLabel(call, i)) {
                copy.visitChild(this, call, i, operands.get(i));
              }
            }
            return copy.result();
          }
        };
    return Util.first(expression.accept(shuttle), expression);
  }

  /** Whether an operand names an alias or a window, and so no column. */
  private static boolean isLabel(SqlCall call, int index) {
    return switch (call.getKind()) {
      case AS -> index > 0;
      case OVER -> index > 0 && call.operand(index) instanceof SqlIdentifier;
      case WINDOW -> index < 2;
      default -> false;
    };
  }

  /** Applies a rule to each expression in a SELECT's clauses, from one of its operands on. */
  public static void replaceClauses(SqlSelect select, int first, UnaryOperator<SqlNode> rule) {
    for (int i = first; i < select.operandCount(); i++) {
      SqlNode clause = select.getOperandList().get(i);
      if (clause instanceof SqlNodeList list) {
        for (int j = 0; j < list.size(); j++) {
          list.set(j, rule.apply(list.get(j)));
        }
      } else if (clause != null) {
        select.setOperand(i, rule.apply(clause));
      }
    }
  }

  /** The outermost calls and column references that pass a test. */
  public static List<SqlNode> find(SqlNode expression, Predicate<SqlNode> test) {
    List<SqlNode> found = new ArrayList<>();
    replace(expression, node -> test.test(node) && found.add(node) ? node : null);
    return found;
  }

  public static List<SqlNode> columns(SqlNode expression) {
    return find(expression, node -> node instanceof SqlIdentifier);
  }

  public static boolean isAggregate(SqlNode node) {
    if (!(node instanceof SqlCall call)) {
      return false;
    }
    if (!(call.getOperator() instanceof SqlUnresolvedFunction function)) {
      return call.getOperator().isAggregator() || call.getKind() == SqlKind.FILTER;
    }
    SqlOperator found = HaliteOperators.INSTANCE.find(function.getName());
    return found != null && found.isAggregator();
  }

  /** Whether there is an aggregate or a window function in it. */
  public static boolean hasAggregate(SqlNode expression) {
    return !find(expression, Trees::isAggregate).isEmpty();
  }

  /** Whether two expressions read alike, but for case and for a table name that one leaves out. */
  public static boolean same(SqlNode left, SqlNode right) {
    if (left instanceof SqlIdentifier a && right instanceof SqlIdentifier b) {
      for (int i = 1; i <= Math.min(a.names.size(), b.names.size()); i++) {
        if (!Names.same(a.names.get(a.names.size() - i), b.names.get(b.names.size() - i))) {
          return false;
        }
      }
      return true;
    }
    if (left instanceof SqlCall a && right instanceof SqlCall b && !isOpaque(a)) {
      boolean same =
          a.getOperator().getName().equalsIgnoreCase(b.getOperator().getName())
              && a.operandCount() == b.operandCount()
              && isDistinct(a) == isDistinct(b);
      for (int i = 0; same && i < a.operandCount(); i++) {
        same = same(a.operand(i), b.operand(i));
      }
      return same;
    }
    return left.equalsDeep(right, Litmus.IGNORE);
  }

  private static boolean isDistinct(SqlCall call) {
    SqlLiteral quantifier = call.getFunctionQuantifier();
    return quantifier != null && quantifier.getValue() == SqlSelectKeyword.DISTINCT;
  }

  private static boolean isOpaque(SqlCall call) {
    return call.isA(SqlKind.QUERY) || call.getKind() == SqlKind.WINDOW;
  }

  /** The select item that a number in GROUP BY or ORDER BY stands for. */
  public static SqlNode byOrdinal(List<SqlNode> items, SqlNumericLiteral ordinal) {
    double position = ordinal.getValueAs(Double.class);
    if (!ordinal.isInteger() || position < 1 || position > items.size()) {
      throw SourceText.error(
          ErrorCode.INVALID_COLUMN_REFERENCE,
          ordinal.getParserPosition(),
          "position "
              + ordinal.toValue()
              + " is not in the select list, which has 1 to "
              + items.size());
    }
    return items.get((int) position - 1);
  }

  /**
   * Replaces the expressions of a GROUP BY, from inside ROLLUP, CUBE, GROUPING SETS and tuples too.
   */
  public static SqlNode replaceGroupKeys(SqlNode item, Function<SqlNode, SqlNode> function) {
    if (item instanceof SqlNodeList list) {
      return new SqlNodeList(
          list.stream().map(each -> replaceGroupKeys(each, function)).toList(),
          list.getParserPosition());
    }
    return switch (item.getKind()) {
      case ROLLUP, CUBE, GROUPING_SETS, GROUP_BY_DISTINCT, ROW -> {
        SqlCall call = (SqlCall) item;
        yield Nodes.call(
            call.getOperator(),
            call.getParserPosition(),
            call.getOperandList().stream().map(each -> replaceGroupKeys(each, function)).toList());
      }
      default -> function.apply(item);
    };
  }
}
