package io.halite.sql.parser;

import io.halite.sql.function.HaliteOperators;
import io.halite.table.Names;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/** Builds the nodes that make and take apart lists, structs and maps. Each is a call by name. */
public final class NestedNodes {
  private static final String LIST = HaliteOperators.OPERATOR + "list";

  private NestedNodes() {}

  /** The name is folded, so that GROUP BY takes two spellings of it for one expression. */
  public static SqlNode field(SqlNode value, String name, SqlParserPos position) {
    return operator(".", position, value, text(Names.fold(name)));
  }

  /** Whether it is a {@link #field} of its first operand. */
  public static boolean isField(SqlNode node) {
    return node instanceof SqlCall call
        && call.getOperator().getName().equalsIgnoreCase(HaliteOperators.OPERATOR + ".");
  }

  public static SqlNode subscript(SqlNode value, SqlNode index, SqlParserPos position) {
    return operator("[]", position, value, index);
  }

  public static SqlNode slice(
      SqlNode value, @Nullable SqlNode first, @Nullable SqlNode last, SqlParserPos position) {
    return operator(
        "[:]",
        position,
        value,
        Util.first(first, SqlLiteral.createExactNumeric("1", SqlParserPos.ZERO)),
        Util.first(last, SqlLiteral.createExactNumeric("-1", SqlParserPos.ZERO)));
  }

  public static SqlNode list(List<SqlNode> elements, SqlParserPos position) {
    return Nodes.function(LIST, position, elements.toArray(SqlNode[]::new));
  }

  /** Whether it is a list that is written out, whose operands are its elements. */
  static boolean isList(SqlNode node) {
    return node instanceof SqlCall call && call.getOperator().getName().equals(LIST);
  }

  /** Of each field's name, as {@link #text}, and then its value. */
  public static SqlNode struct(List<SqlNode> namesAndValues, SqlParserPos position) {
    return Nodes.function("named_struct", position, namesAndValues.toArray(SqlNode[]::new));
  }

  public static SqlNode map(List<SqlNode> keysAndValues, SqlParserPos position) {
    return operator("map", position, keysAndValues.toArray(SqlNode[]::new));
  }

  public static SqlNode text(String name) {
    return SqlLiteral.createCharString(name, SqlParserPos.ZERO);
  }

  /** The name that a value gives its field when it has no other: that of its column. */
  public static String fieldName(SqlNode value, int position) {
    return value instanceof SqlIdentifier column ? Util.last(column.names) : "col" + position;
  }

  private static SqlNode operator(String symbol, SqlParserPos position, SqlNode... operands) {
    return Nodes.function(HaliteOperators.OPERATOR + symbol, position, operands);
  }
}
