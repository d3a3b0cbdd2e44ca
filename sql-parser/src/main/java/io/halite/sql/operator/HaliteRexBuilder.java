package io.halite.sql.operator;

import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.type.SqlTypeUtil;

/** Leaves every cast to the engine, since Calcite would round, pad or fail in its own way. */
public final class HaliteRexBuilder extends RexBuilder {
  public static final HaliteRexBuilder STATELESS = new HaliteRexBuilder((literal, type) -> {});

  private final BiConsumer<RexNode, RelDataType> onNullTyped;

  /** The listener hears of each NULL literal that is given a type. */
  public HaliteRexBuilder(BiConsumer<RexNode, RelDataType> onNullTyped) {
    super(CalciteTypes.FACTORY);
    this.onNullTyped = onNullTyped;
  }

  @Override
  public RexNode makeCast(
      SqlParserPos position,
      RelDataType type,
      RexNode operand,
      boolean matchNullability,
      boolean safe,
      RexLiteral format) {
    if (RexLiteral.isNullLiteral(operand) || SqlTypeUtil.isNull(operand.getType())) {
      onNullTyped.accept(operand, type);
      return makeNullLiteral(type);
    }
    RexNode read =
        SqlTypeUtil.isBinary(type) && Markers.is(operand, Operators.TEXT_OR_BYTES)
            ? ((RexCall) operand).getOperands().get(1)
            : operand;
    return makeAbstractCast(position, type, read, safe, format);
  }

  @Override
  public RexLiteral makeNullLiteral(RelDataType type) {
    RelDataType nullable = typeFactory.createTypeWithNullability(type, true);
    return makeLiteral(null, nullable, SqlTypeName.NULL);
  }

  /** The operand, cast if it has another type. */
  public RexNode coerce(RexNode operand, RelDataType type) {
    RelDataType own = operand.getType();
    RelDataType wanted = typeFactory.createTypeWithNullability(type, own.isNullable());
    return SqlTypeUtil.equalSansNullability(own, wanted) ? operand : makeCast(wanted, operand);
  }

  RexNode coerce(RexNode operand, DataType type) {
    return coerce(operand, CalciteTypes.toRelType(type, operand.getType().isNullable()));
  }

  /** The rows, with each column cast if it has another type. */
  public RelNode coerce(RelNode input, List<RelDataType> columns) {
    List<RexNode> cast = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      cast.add(coerce(makeInputRef(input, i), columns.get(i)));
    }
    return RexUtil.isIdentity(cast, input.getRowType())
        ? input
        : LogicalProject.create(
            input, List.of(), cast, input.getRowType().getFieldNames(), Set.of());
  }

  /** A call that can be NULL only if an operand is. */
  RexNode strict(SqlOperator operator, DataType type, List<RexNode> operands) {
    boolean nullable = false;
    for (RexNode operand : operands) {
      nullable |= operand.getType().isNullable();
    }
    return makeCall(CalciteTypes.toRelType(type, nullable), operator, operands);
  }
}
