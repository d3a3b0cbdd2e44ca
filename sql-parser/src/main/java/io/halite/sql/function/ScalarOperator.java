package io.halite.sql.function;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.type.OperandTypes;

/** Every overload of one name, which Calcite sees as a single function that takes anything. */
final class ScalarOperator extends SqlFunction {
  private final List<Overload> overloads;

  ScalarOperator(String name, List<Overload> overloads) {
    super(
        name.toUpperCase(Locale.ROOT),
        SqlKind.OTHER_FUNCTION,
        null,
        null,
        OperandTypes.VARIADIC,
        SqlFunctionCategory.SYSTEM);
    this.overloads = List.copyOf(overloads);
  }

  Expr translate(List<Expr> arguments, ZoneId zone) {
    return Overload.best(getName(), overloads, arguments).apply(arguments, zone);
  }

  @Override
  public RelDataType inferReturnType(SqlOperatorBinding binding) {
    return Placeholders.typeOf(binding, arguments -> translate(arguments, ZoneOffset.UTC));
  }

  @Override
  public boolean isDeterministic() {
    return overloads.get(0).cost(List.of()) > 0
        || Exprs.isDeterministic(translate(List.of(), ZoneOffset.UTC));
  }
}
