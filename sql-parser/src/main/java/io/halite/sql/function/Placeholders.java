package io.halite.sql.function;

import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.value.Decimals;
import io.halite.error.HaliteException;
import io.halite.sql.text.SourceText;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexCallBinding;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.sql.SqlCallBinding;
import org.apache.calcite.sql.SqlCharStringLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNumericLiteral;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.SqlTypeName;

/** Finds a call's type by translating it over stand-ins for its operands. */
final class Placeholders {
  private Placeholders() {}

  static RelDataType typeOf(SqlOperatorBinding binding, Function<List<Expr>, Expr> translation) {
    List<Expr> arguments = new ArrayList<>();
    for (int i = 0; i < binding.getOperandCount(); i++) {
      arguments.add(operand(binding, i));
    }
    try {
      return CalciteTypes.toRelType(translation.apply(arguments).type());
    } catch (HaliteException e) {
      if (binding instanceof SqlCallBinding call) {
        throw e.at(SourceText.place(call.getCall().getParserPosition()));
      }
      throw e;
    }
  }

  /** Literals stay, since a unit or a count of digits can decide the type. */
  private static Expr operand(SqlOperatorBinding binding, int position) {
    RelDataType declared = binding.getOperandType(position);
    if (declared.getSqlTypeName() == SqlTypeName.NULL
        || declared.getSqlTypeName() == SqlTypeName.UNKNOWN) {
      return Exprs.nullOf(DataType.INTEGER);
    }
    DataType type = CalciteTypes.toDataType(declared);
    if (binding instanceof RexCallBinding call
        && call.operands().get(position) instanceof RexLiteral literal) {
      return RexLiterals.translate(literal);
    }
    if (type.kind() == TypeKind.ARRAY) {
      // Some functions take only an array that is written out.
      return ArrayFunction.MAKE_ARRAY.call(Exprs.column(position, type.members().get(0).type()));
    }
    SqlNode node = binding instanceof SqlCallBinding call ? call.operand(position) : null;
    if (node instanceof SqlCharStringLiteral text) {
      return Exprs.literal(text.getValueAs(String.class));
    }
    if (type.equals(DataType.VARCHAR)) {
      // It may be a constant, and only a column is ever refused.
      return new Expr.Parameter(position, type);
    }
    return node instanceof SqlNumericLiteral number && type.isExact()
        ? Exprs.literal(Decimals.fit(number.getValueAs(BigDecimal.class), type), type)
        : Exprs.column(position, type);
  }
}
