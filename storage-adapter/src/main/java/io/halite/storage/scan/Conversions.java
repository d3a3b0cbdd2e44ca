package io.halite.storage.scan;

import com.google.common.base.Suppliers;
import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** From the type that a column has in one file to the type that it has in the table. */
public final class Conversions {
  private Conversions() {}

  /** The narrowest type for the values of both, which is text if there is no other. */
  public static DataType unify(DataType left, DataType right) {
    DataType common = CommonTypes.find(left, right);
    if (common == null) {
      return DataType.VARCHAR;
    }
    // A FLOAT would round the other side's exact numbers.
    return common.isFloating() && !left.equals(right) ? DataType.DOUBLE : common;
  }

  /** Whether every value is valid and has the same boxed form, so that bounds carry over too. */
  public static boolean keepsValues(DataType from, DataType to) {
    if (from.isExact() && to.isExact()) {
      boolean widens =
          from.precision() < to.precision()
              || (from.precision() == to.precision() && (from.isInteger() || !to.isInteger()));
      return widens && from.scale() == to.scale();
    }

    return inUtc(from).equals(inUtc(to)) || (from.isFloating() && to.kind() == TypeKind.DOUBLE);
  }

  /** A cast for one thread's use. */
  public static UnaryOperator<Vector> cast(DataType from, DataType to) {
    if (keepsValues(from, to)) {
      return UnaryOperator.identity();
    }
    Evaluator cast = Evaluators.compile(Exprs.cast(new Expr.ColumnRef(0, inUtc(from)), inUtc(to)));
    return values -> cast.evaluate(new Batch(new Vector[] {values}, values.size()));
  }

  /**
   * The same. Writers give any type to NULLs, so the cast need not exist until there is a value.
   */
  public static UnaryOperator<Vector> castOnceValued(DataType from, DataType to) {
    if (keepsValues(from, to)) {
      return UnaryOperator.identity();
    }
    Supplier<UnaryOperator<Vector>> cast = Suppliers.memoize(() -> cast(from, to));
    return values ->
        Nulls.present(values).count() == 0
            ? VectorBuilder.constant(to, null, values.size())
            : cast.get().apply(values);
  }

  /** A table's values cannot depend on a connection's zone, so files are read in UTC. */
  private static DataType inUtc(DataType type) {
    return type.kind() == TypeKind.TIMESTAMP_TZ ? DataType.TIMESTAMP : type;
  }
}
