package io.halite.sql.operator;

import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlOperator;

/** IN for a long list of tuples. Its operands are in the order of {@code TupleIn}'s arguments. */
public final class TupleInOperator {
  private static final String NAME = "IN of tuples of ";

  private TupleInOperator() {}

  public static TypedOperator of(int width) {
    return new TypedOperator(
        NAME + width,
        (builder, operands) -> {
          int length = operands.size() / width;
          List<RexNode> cast = new ArrayList<>(operands.size());
          for (int start = 0; start < operands.size(); start += length) {
            cast.addAll(
                Coercion.unify(builder, operands.subList(start, start + length), "compare"));
          }
          return builder.strict(of(width), DataType.BOOLEAN, cast);
        });
  }

  /** The fields in a tuple, or 0 for any other operator. */
  public static int width(SqlOperator operator) {
    String name = operator.getName();
    return name.startsWith(NAME) ? Integer.parseInt(name.substring(NAME.length())) : 0;
  }
}
