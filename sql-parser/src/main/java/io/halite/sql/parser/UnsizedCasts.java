package io.halite.sql.parser;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.NumberText;
import io.halite.error.HaliteException;
import io.halite.sql.operator.Operators;
import io.halite.sql.operator.UnsizedNumeric;
import io.halite.sql.text.SourceText;
import io.halite.table.Names;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Casts to {@code pg_catalog.numeric} and {@code pg_catalog.float}, as PostgreSQL means them. */
final class UnsizedCasts {
  /** Rounding to more digits than these could show those that were dropped before it. */
  private static final BigDecimal MOST_ROUNDED =
      BigDecimal.valueOf(UnsizedNumeric.ROUNDING_SCALE - 3);

  private static final Splitter ELEMENTS = Splitter.on(CharMatcher.anyOf("{}[],\""));

  private UnsizedCasts() {}

  /** Null for any other type, or a list of lists. */
  static @Nullable SqlNode of(SqlNode value, DataType type, String name, SqlParserPos position) {
    boolean isList = type.kind() == TypeKind.ARRAY;
    DataType scalar = isList ? type.element() : type;
    if (Names.same(name, "float") && scalar.isFloating()) {
      scalar = DataType.DOUBLE;
    } else if (scalar.kind() != TypeKind.DECIMAL) {
      return null;
    } else if (value instanceof SqlCharStringLiteral text) {
      scalar = holding(text.getValueAs(String.class), position);
    } else {
      return Nodes.call(isList ? UnsizedNumeric.CAST_LIST : UnsizedNumeric.CAST, position, value);
    }
    return Nodes.call(Operators.cast(isList ? DataType.array(scalar) : scalar), position, value);
  }

  /** The type that holds each number in the text. The cast refuses whatever else is there. */
  private static DataType holding(String text, SqlParserPos position) {
    List<BigDecimal> numbers =
        ELEMENTS.splitToStream(text).map(NumberText::decimal).filter(Objects::nonNull).toList();
    try {
      return Decimals.holding(numbers);
    } catch (HaliteException tooLong) {
      throw tooLong.at(SourceText.place(position));
    }
  }

  /** A function's arguments, with such a cast made exact if the function rounds it. */
  static List<SqlNode> forRounding(String function, List<SqlNode> arguments) {
    if (!(function.equals("ROUND") || function.equals("TRUNC"))
        || arguments.isEmpty()
        || !(arguments.get(0) instanceof SqlCall cast)
        || !cast.getOperator().equals(UnsizedNumeric.CAST)
        || !arguments.stream().skip(1).allMatch(UnsizedCasts::isFewDigits)) {
      return arguments;
    }
    List<SqlNode> exact = new ArrayList<>(arguments);
    exact.set(
        0,
        Nodes.call(UnsizedNumeric.FOR_ROUNDING, cast.getParserPosition(), cast.getOperandList()));
    return exact;
  }

  private static boolean isFewDigits(SqlNode digits) {
    return digits instanceof SqlNumericLiteral number
        && number.getValueAs(BigDecimal.class).compareTo(MOST_ROUNDED) <= 0;
  }
}
