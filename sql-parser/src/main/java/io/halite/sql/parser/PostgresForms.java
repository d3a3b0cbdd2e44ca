package io.halite.sql.parser;

import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Operators;
import io.halite.sql.parser.generated.Token;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.List;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Builds the nodes of the forms in which PostgreSQL's clients ask about its catalog. */
public final class PostgresForms {
  public static final String CATALOG = "pg_catalog";

  /** Takes a literal that has no cast, and the same with its bytes as Halite escapes them. */
  public static final String TEXT_OR_BYTES = CATALOG + ".text_or_bytes";

  /** Start the names of the functions that a cast to REGCLASS or its kind calls. */
  public static final String REFERENCE = HaliteOperators.OPERATOR + "reg";

  /** End the names of those that give the object's number, or its name, whatever they are given. */
  public static final String AS_OID = ":oid";

  public static final String AS_TEXT = ":text";

  private PostgresForms() {}

  /** The name without a leading {@code pg_catalog}. */
  static SqlIdentifier unqualified(SqlIdentifier name) {
    return name.names.size() == 2 && Names.same(name.names.get(0), CATALOG)
        ? name.getComponent(1)
        : name;
  }

  /** {@code left OPERATOR(pg_catalog.symbol) right}. */
  public static SqlNode operator(Token symbol, SqlNode left, SqlNode right, SqlParserPos position) {
    return switch (symbol.image) {
      case "=" -> Comparisons.compare(SqlKind.EQUALS, left, right, position);
      case "<>", "!=" -> Comparisons.compare(SqlKind.NOT_EQUALS, left, right, position);
      case "||", "~", "~*", "!~", "!~*" -> Nodes.infix(symbol.image, left, right, position);
      case "~~", "~~*", "!~~", "!~~*" -> {
        // PostgreSQL's own LIKE has a default escape, which its JDBC driver's patterns rely on.
        SqlOperator like = symbol.image.endsWith("*") ? Operators.ILIKE : Operators.LIKE;
        SqlNode match = Nodes.call(like, position, left, right, NestedNodes.text("\\"));
        yield symbol.image.startsWith("!") ? Nodes.call(Operators.NOT, position, match) : match;
      }
      default -> throw Unsupported.error(Tokens.position(symbol), "OPERATOR(" + symbol.image + ")");
    };
  }

  /** A function that has a row for each element of a list, as an UNNEST; null for any other. */
  static @Nullable SqlNode overElements(
      String function, List<SqlNode> arguments, SqlParserPos position) {
    String list =
        switch (function) {
          case "GENERATE_SUBSCRIPTS" -> "subscripts";
          case "INFORMATION_SCHEMA._PG_EXPANDARRAY" -> "numbered";
          default -> null;
        };
    return list == null
        ? null
        : Nodes.function(
            "unnest",
            position,
            Nodes.function(
                HaliteOperators.OPERATOR + list, position, arguments.toArray(SqlNode[]::new)));
  }

  /**
   * A cast to or from a type that refers to an object; null for any other. There is no such type
   * here, so a name becomes the object's number and a number its name, unless a further cast says
   * which is wanted.
   */
  static @Nullable SqlNode reference(
      SqlNode value, DataType type, String typeName, SqlParserPos position) {
    String name = Names.fold(typeName);
    if (name.startsWith("reg") && !type.isNested()) {
      return Nodes.function(HaliteOperators.OPERATOR + name, position, value);
    }
    if (value instanceof SqlCall call
        && call.getOperator().getName().startsWith(REFERENCE)
        && !call.getOperator().getName().endsWith(AS_OID)
        && !call.getOperator().getName().endsWith(AS_TEXT)) {
      String function = call.getOperator().getName() + (type.isInteger() ? AS_OID : AS_TEXT);
      SqlNode operand = call.operand(0);
      return Nodes.call(
          Operators.cast(type), position, Nodes.function(function, position, operand));
    }
    return null;
  }
}
