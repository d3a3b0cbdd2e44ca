package io.halite.sql.operator;

import io.halite.error.ErrorCode;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/**
 * One column of an UNNEST, as an item of a query that has a row for each element.
 *
 * @param list a list or a map
 * @param part {@link #ELEMENT}, {@link #POSITION}, or the index of one of the element's fields
 */
public record UnnestPart(RexNode list, int part) {
  public static final int ELEMENT = -1;
  public static final int POSITION = -2;

  /** The operator, whose operand is the list, for one part of an element that is cut in so many. */
  public static TypedOperator operator(int part, int count) {
    return new TypedOperator(
        "UNNEST " + part,
        (builder, operands) -> {
          DataType type =
              Objects.requireNonNullElse(
                  Coercion.typeOf(operands.get(0)), DataType.array(DataType.INTEGER));
          return builder.makeCall(
              CalciteTypes.toRelType(type(type, part, count)),
              Markers.UNNEST,
              List.of(
                  builder.coerce(operands.get(0), type),
                  builder.makeExactLiteral(BigDecimal.valueOf(part))));
        });
  }

  private static DataType type(DataType list, int part, int count) {
    if (!list.isRepeated()) {
      throw ErrorCode.TYPE_MISMATCH.error("UNNEST takes a list or a map, not " + list);
    }
    DataType element = list.element();
    if (part < 0) {
      return part == POSITION ? DataType.BIGINT : element;
    }
    if (element.kind() != TypeKind.STRUCT || element.members().size() != count) {
      throw ErrorCode.INVALID_COLUMN_REFERENCE.error(
          "UNNEST is given " + count + " names, but each element is one " + element);
    }
    return element.members().get(part).type();
  }

  /** Null for any other expression. */
  public static @Nullable UnnestPart of(RexNode node) {
    return node instanceof RexCall call && Markers.is(call, Markers.UNNEST)
        ? new UnnestPart(call.getOperands().get(0), RexLiteral.intValue(call.getOperands().get(1)))
        : null;
  }
}
