package io.halite.engine.summary;

import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A function that takes one answer out of an aggregate's state, which is its first argument. So one
 * stored state serves many of SQL's aggregates.
 */
public interface Reading extends ScalarFunction {
  /** {@code setting} is the second argument, if there is one. */
  @Nullable Object read(Bytes state, @Nullable Object setting, DataType type);

  /** The same of a state in any form: one that has spilled, or a window's list of values, too. */
  default @Nullable Object readAny(Object state, @Nullable Object setting, DataType type) {
    return read((Bytes) state, setting, type);
  }

  /** Refuses a setting that is out of range. */
  default void check(Object setting) {}

  @Override
  default Evaluator compile(Expr.Call call) {
    return Evaluators.of(
        call,
        Kernels.rows(
            call.type(),
            row -> {
              Object setting = row.length > 1 ? row[1] : null;
              if (setting != null) {
                check(setting);
              }
              return readAny(Objects.requireNonNull(row[0]), setting, call.type());
            }));
  }

  @Override
  default boolean canFail(Expr.Call call) {
    return call.arguments().size() > 1;
  }
}
