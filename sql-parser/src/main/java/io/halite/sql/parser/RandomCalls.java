package io.halite.sql.parser;

import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Operators;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.SqlUnresolvedFunction;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Calls such as RANDOM(), of which one must not become two, nor two one. */
public final class RandomCalls {
  private RandomCalls() {}

  public static boolean is(SqlNode node) {
    if (!(node instanceof SqlCall call) || call.operandCount() > 0) {
      return false;
    }
    SqlOperator function =
        call.getOperator() instanceof SqlUnresolvedFunction named
            ? HaliteOperators.INSTANCE.find(named.getName())
            : call.getOperator();
    return function != null && !function.isDeterministic();
  }

  /**
   * Whether a copy of the expression could have another value for the same row. Equal aggregates
   * and windows are computed once, and so are the keys that pass the test.
   */
  public static boolean differInCopyOf(SqlNode expression, Predicate<SqlNode> isKey) {
    Predicate<SqlNode> computedOnce =
        isKey.or(part -> part.getKind() == SqlKind.OVER || Trees.isAggregate(part));
    return areIn(expression)
        && Trees.find(expression, computedOnce.or(RandomCalls::is).or(RandomCalls::isQuery))
            .stream()
            .anyMatch(computedOnce.negate().and(RandomCalls::areIn));
  }

  private static boolean isQuery(SqlNode node) {
    return node.isA(SqlKind.QUERY);
  }

  /** In its subqueries too. */
  private static boolean areIn(SqlNode node) {
    List<SqlNode> parts =
        node instanceof SqlCall call
            ? call.getOperandList()
            : node instanceof SqlNodeList list ? list : List.of();
    return is(node) || parts.stream().filter(Objects::nonNull).anyMatch(RandomCalls::areIn);
  }

  /** Respells each select item that is like an earlier one, which Calcite would take it for. */
  public static void setApart(SqlNodeList items) {
    List<SqlNode> earlier = new ArrayList<>();
    for (int i = 0; i < items.size(); i++) {
      SqlNode value = SqlUtil.stripAs(items.get(i));
      if (earlier.stream().anyMatch(other -> Trees.same(other, value))) {
        int number = i;
        items.set(i, Trees.replace(items.get(i), part -> is(part) ? numbered(part, number) : null));
      } else if (areIn(value)) {
        earlier.add(value);
      }
    }
  }

  /** {@code CASE WHEN RANDOM() < n THEN call END}, which no later step folds. n is at least 1. */
  private static SqlNode numbered(SqlNode call, int n) {
    SqlParserPos position = call.getParserPosition();
    SqlNode number = SqlLiteral.createExactNumeric(Integer.toString(n), position);
    return Nodes.call(
        Operators.CASE,
        position,
        Comparisons.compare(
            SqlKind.LESS_THAN, Nodes.function("random", position), number, position),
        call,
        SqlLiteral.createNull(position));
  }
}
