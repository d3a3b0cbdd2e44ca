package io.halite.sql.parser;

import com.google.common.collect.Lists;
import io.halite.error.ErrorCode;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Operators;
import io.halite.sql.operator.TupleInOperator;
import io.halite.sql.text.SourceText;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds comparisons. Those of tuples, and with the elements of an array, are spelled out. */
public final class Comparisons {
  /** A shorter list is quicker to compare tuple by tuple. */
  private static final int HASHED_TUPLES = 8;

  private Comparisons() {}

  /** Tuples are compared field by field, and the first that differs decides their order. */
  public static SqlNode compare(SqlKind kind, SqlNode left, SqlNode right, SqlParserPos position) {
    if (left.getKind() != SqlKind.ROW || right.getKind() != SqlKind.ROW) {
      return Nodes.call(Operators.comparison(kind), position, left, right);
    }
    List<SqlNode> lefts = ((SqlCall) left).getOperandList();
    List<SqlNode> rights = ((SqlCall) right).getOperandList();
    if (lefts.size() != rights.size()) {
      throw SourceText.error(ErrorCode.SYNTAX_ERROR, position, "the tuples differ in length");
    }
    int last = lefts.size() - 1;
    if (kind.belongsTo(SqlKind.ORDER_COMPARISON)) {
      for (int i = 0; i < last; i++) {
        checkRepeatable(lefts.get(i));
        checkRepeatable(rights.get(i));
      }
      SqlKind strict =
          kind == SqlKind.LESS_THAN || kind == SqlKind.LESS_THAN_OR_EQUAL
              ? SqlKind.LESS_THAN
              : SqlKind.GREATER_THAN;
      SqlNode rest = compare(kind, lefts.get(last), rights.get(last), position);
      for (int i = last - 1; i >= 0; i--) {
        SqlNode tied = compare(SqlKind.EQUALS, lefts.get(i), rights.get(i), position);
        rest =
            Nodes.call(
                Operators.OR,
                position,
                compare(strict, lefts.get(i), rights.get(i), position),
                Nodes.call(Operators.AND, position, tied, rest));
      }
      return rest;
    }
    List<SqlNode> terms = new ArrayList<>();
    for (int i = 0; i <= last; i++) {
      terms.add(compare(kind, lefts.get(i), rights.get(i), position));
    }
    boolean all = kind == SqlKind.EQUALS || kind == SqlKind.IS_NOT_DISTINCT_FROM;
    return Nodes.chain(all ? Operators.AND : Operators.OR, terms, position);
  }

  /** A CASE of pairs of WHEN and THEN, then the ELSE. A subject is compared with each WHEN. */
  public static SqlNode choice(
      @Nullable SqlNode subject, List<SqlNode> branches, SqlParserPos position) {
    List<SqlNode> operands = new ArrayList<>(branches);
    if (subject != null && RandomCalls.differInCopyOf(subject, part -> false)) {
      operands.add(0, subject);
      return Nodes.call(Operators.CASE_OF, position, operands);
    }
    for (int i = 0; subject != null && i < operands.size() - 1; i += 2) {
      SqlNode value = operands.get(i);
      operands.set(i, compare(SqlKind.EQUALS, subject, value, value.getParserPosition()));
    }
    return Nodes.call(Operators.CASE, position, operands);
  }

  public static SqlNode in(SqlNode value, List<SqlNode> candidates, SqlParserPos position) {
    if (candidates.size() == 1 && candidates.get(0).isA(SqlKind.QUERY)) {
      return Nodes.call(SqlStdOperatorTable.IN, position, value, candidates.get(0));
    }
    if (value.getKind() == SqlKind.ROW) {
      int width = ((SqlCall) value).operandCount();
      List<SqlNode> tuples = Lists.asList(value, candidates.toArray(new SqlNode[0]));
      if (candidates.size() >= HASHED_TUPLES
          && width <= Long.SIZE
          && tuples.stream().allMatch(tuple -> isFlat(tuple, width))) {
        List<SqlNode> operands = new ArrayList<>();
        for (int field = 0; field < width; field++) {
          for (SqlNode tuple : tuples) {
            operands.add(((SqlCall) tuple).operand(field));
          }
        }
        return Nodes.call(TupleInOperator.of(width), position, operands);
      }
      return withEach(SqlKind.EQUALS, false, value, candidates, position);
    }
    List<SqlNode> operands = new ArrayList<>(candidates.size() + 1);
    operands.add(value);
    operands.addAll(candidates);
    return Nodes.call(Operators.IN, position, operands);
  }

  private static boolean isFlat(SqlNode tuple, int width) {
    return tuple.getKind() == SqlKind.ROW
        && ((SqlCall) tuple).operandCount() == width
        && ((SqlCall) tuple)
            .getOperandList().stream().noneMatch(field -> field.getKind() == SqlKind.ROW);
  }

  /** A comparison with ALL or with ANY of a query's rows or an array's elements. */
  public static SqlNode quantified(
      SqlKind kind, boolean all, SqlNode value, SqlNode others, SqlParserPos position) {
    if (NestedNodes.isList(others)) {
      return withEach(kind, all, value, ((SqlCall) others).getOperandList(), position);
    }
    boolean isQuery = others.isA(SqlKind.QUERY);
    if (kind == (all ? SqlKind.NOT_EQUALS : SqlKind.EQUALS)) {
      SqlNode in =
          isQuery
              ? in(value, List.of(others), position)
              : Nodes.function(
                  HaliteOperators.OPERATOR + "any",
                  position,
                  others instanceof SqlDynamicParam || others instanceof SqlCharStringLiteral
                      ? Nodes.call(Operators.AS_LIST_OF, position, others, value)
                      : others,
                  value);
      return all ? Nodes.call(Operators.NOT, position, in) : in;
    }
    if (!isQuery) {
      throw Unsupported.error(
          position,
          "other than = ANY and <> ALL, a comparison with an array that is not written out");
    }
    SqlOperator operator = all ? SqlStdOperatorTable.all(kind) : SqlStdOperatorTable.some(kind);
    return Nodes.call(operator, position, value, others);
  }

  private static void checkRepeatable(SqlNode value) {
    if (RandomCalls.differInCopyOf(value, part -> false)) {
      throw Unsupported.error(
          value.getParserPosition(),
          "unless a subquery in FROM selects it, a random value in this comparison");
    }
  }

  private static SqlNode withEach(
      SqlKind kind, boolean all, SqlNode value, List<SqlNode> others, SqlParserPos position) {
    if (others.size() > 1) {
      checkRepeatable(value);
    }
    List<SqlNode> terms =
        others.stream().map(each -> compare(kind, value, each, position)).toList();
    return terms.isEmpty()
        ? SqlLiteral.createBoolean(all, position)
        : Nodes.chain(all ? Operators.AND : Operators.OR, terms, position);
  }
}
