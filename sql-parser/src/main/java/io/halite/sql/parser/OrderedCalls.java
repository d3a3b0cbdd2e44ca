package io.halite.sql.parser;

import io.halite.error.ErrorCode;
import io.halite.sql.function.HaliteOperators;
import io.halite.sql.operator.Operators;
import io.halite.sql.text.SourceText;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelectKeyword;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * Turns an aggregate's ORDER BY or WITHIN GROUP into plain arguments, which every later step
 * understands: a direction, as text, and then its key.
 */
public final class OrderedCalls {

  private record Key(SqlNode value, boolean descending, boolean nullsFirst) {}

  private OrderedCalls() {}

  public static SqlNode of(
      SqlIdentifier name,
      @Nullable SqlLiteral quantifier,
      List<SqlNode> arguments,
      SqlNodeList order,
      SqlParserPos position) {
    List<Key> keys = order.stream().map(OrderedCalls::key).toList();
    String word = name.toString().toLowerCase(Locale.ROOT);
    List<SqlNode> operands = new ArrayList<>(arguments);
    String function;
    switch (word) {
      case "percentile_cont", "percentile_disc" -> {
        require(
            arguments.size() == 1 && keys.size() == 1,
            "takes one fraction, and one key to order by",
            name);
        operands.add(0, keys.get(0).value);
        if (keys.get(0).descending) {
          // As a DOUBLE, even zero has a sign.
          SqlNode fraction =
              Nodes.call(Operators.cast(DataType.DOUBLE), position, arguments.get(0));
          operands.set(1, Nodes.signed(true, fraction, position));
        }
        function = word;
      }
      case "mode" -> {
        require(
            arguments.isEmpty() && keys.size() == 1 && !keys.get(0).descending,
            "takes one ascending key WITHIN GROUP",
            name);
        operands.add(keys.get(0).value);
        function = word;
      }
      case "sum", "count", "avg", "min", "max" -> function = word;
      case "array_agg", "list", "first", "last", "string_agg", "listagg", "group_concat" -> {
        boolean isText = Set.of("string_agg", "listagg", "group_concat").contains(word);
        if (isText && operands.size() == 1) {
          operands.add(SqlLiteral.createCharString(",", position));
        }
        require(operands.size() == (isText ? 2 : 1), "has the wrong number of arguments", name);
        for (Key key : keys) {
          require(
              quantifier == null
                  || quantifier.getValue() != SqlSelectKeyword.DISTINCT
                  || Trees.same(key.value, arguments.get(0)),
              "with DISTINCT can be ordered only by its own value",
              name);
          String direction =
              (key.descending ? HaliteOperators.DESCENDING : "ASC")
                  + (key.nullsFirst ? " " + HaliteOperators.NULLS_FIRST : "");
          operands.add(SqlLiteral.createCharString(direction, position));
          operands.add(key.value);
        }
        function =
            HaliteOperators.ORDERED
                + (isText ? "string_agg" : word.equals("list") ? "array_agg" : word);
      }
      default ->
          throw refusal(
              "takes no ORDER BY; ARRAY_AGG, STRING_AGG, FIRST, LAST, PERCENTILE_CONT and"
                  + " PERCENTILE_DISC do",
              name);
    }
    return Nodes.function(
        new SqlIdentifier(function, name.getParserPosition()), quantifier, operands, position);
  }

  private static Key key(SqlNode item) {
    Set<SqlKind> flags = EnumSet.noneOf(SqlKind.class);
    SqlNode value = item;
    while (value.isA(Set.of(SqlKind.DESCENDING, SqlKind.NULLS_FIRST, SqlKind.NULLS_LAST))) {
      flags.add(value.getKind());
      value = ((SqlCall) value).operand(0);
    }
    return new Key(value, flags.contains(SqlKind.DESCENDING), flags.contains(SqlKind.NULLS_FIRST));
  }

  private static void require(boolean condition, String complaint, SqlIdentifier name) {
    if (!condition) {
      throw refusal(complaint, name);
    }
  }

  private static RuntimeException refusal(String complaint, SqlIdentifier name) {
    return ErrorCode.SYNTAX_ERROR
        .error(name.toString().toUpperCase(Locale.ROOT) + " " + complaint)
        .at(SourceText.place(name.getParserPosition()));
  }
}
