package io.halite.sql.function;

import io.halite.engine.expr.Argument;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.Signature;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.Kernels.RowFunction;
import io.halite.sql.operator.TypedOperator;
import io.halite.table.Names;
import io.halite.type.DataType;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.apache.calcite.sql.SqlOperator;
import org.jspecify.annotations.Nullable;

/**
 * One overload of a function that belongs to a connection, such as one that reads its catalog. A
 * plan that calls it is for that one statement.
 *
 * @param body gives the code for a call, whose arguments' types it may read
 */
public record SuppliedFunction(
    Signature signature,
    DataType type,
    Function<Expr.Call, RowFunction> body,
    boolean isStrict,
    boolean isDeterministic)
    implements ScalarFunction {

  /** {@code names} are separated by spaces. A NULL argument gives NULL. */
  public static SuppliedFunction of(
      String names, DataType type, RowFunction body, Argument... arguments) {
    return new SuppliedFunction(Signature.of(names, arguments), type, call -> body, true, true);
  }

  /** The body is called on NULL too. */
  public SuppliedFunction withNulls() {
    return new SuppliedFunction(signature, type, body, false, isDeterministic);
  }

  /** The last argument may come many times. */
  public SuppliedFunction repeating() {
    return new SuppliedFunction(signature.repeating(), type, body, isStrict, isDeterministic);
  }

  /** Planning does not call it, even on constants. */
  public SuppliedFunction withEffects() {
    return new SuppliedFunction(signature, type, body, isStrict, false);
  }

  /** The operator of those overloads that have a name, or null if none has. */
  public static @Nullable SqlOperator operator(String name, List<SuppliedFunction> functions) {
    String folded = Names.fold(name);
    List<Overload> overloads =
        functions.stream()
            .filter(function -> function.signature.names().contains(folded))
            .map(SuppliedFunction::overload)
            .toList();
    if (overloads.isEmpty()) {
      return null;
    }
    // Calcite would look a function up again by its name, and not find it.
    ScalarOperator function = new ScalarOperator(folded, overloads);
    return new TypedOperator(folded, (builder, operands) -> builder.makeCall(function, operands));
  }

  private Overload overload() {
    return new Overload(signature, arguments -> new Expr.Call(this, arguments.all(), type));
  }

  @Override
  public String name() {
    return signature.names().get(0).toUpperCase(Locale.ROOT);
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    RowFunction rows = body.apply(call);
    return Evaluators.of(
        call, isStrict ? Kernels.rows(type, rows) : Kernels.rowsWithNulls(type, rows));
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return true;
  }
}
