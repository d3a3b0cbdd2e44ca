package io.halite.engine.expr;

import io.halite.engine.expr.Expr.Call;
import io.halite.engine.expr.kernel.DayTextKernel;
import io.halite.engine.expr.kernel.ExactKernels;
import io.halite.engine.expr.kernel.FloatingKernels;
import io.halite.engine.expr.kernel.Kernel;
import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.TimeText;
import io.halite.engine.expr.value.Times;
import io.halite.error.HaliteException;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.TypeKind.Representation;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** A change of type. It takes TIMESTAMP WITH TIME ZONE in UTC; other zones are explicit calls. */
public enum Cast implements ScalarFunction {
  CAST,
  /** Gives NULL where CAST fails. */
  TRY_CAST;

  /** Casts one boxed value. */
  public static @Nullable Object convert(@Nullable Object value, DataType from, DataType to) {
    return value == null ? null : Conversions.require(from, to).apply(value);
  }

  public static boolean isPossible(DataType from, DataType to) {
    return Conversions.find(from, to) != null;
  }

  /** Whether one exact type holds every value of another, unchanged. */
  public static boolean isWidening(DataType from, DataType to) {
    if (!from.isExact() || !to.isExact() || to.scale() < from.scale()) {
      return false;
    }
    int spare = (to.precision() - to.scale()) - (from.precision() - from.scale());
    // An integer type holds only some of the numbers that have its count of digits.
    return spare > 0 || (spare == 0 && (from.isInteger() || !to.isInteger()));
  }

  @Override
  public Evaluator compile(Call call) {
    DataType from = call.argument(0).type();
    DataType to = call.type();
    if (from.equals(to) || (from.scale() == to.scale() && isWidening(from, to))) {
      return Evaluators.compile(call.argument(0));
    }
    return Evaluators.of(call, this == CAST ? kernel(from, to) : tolerant(from, to));
  }

  private static Kernel kernel(DataType from, DataType to) {
    if (from.isExact() && to.isExact()) {
      return ExactKernels.rescale(from, 1, to);
    }
    Kernel boxed = Kernels.values(to, Conversions.require(from, to));
    if (from.isExact() && to.kind() == TypeKind.DOUBLE) {
      return Kernels.narrowOrElse(FloatingKernels.fromLongs(from.scale()), boxed);
    } else if (from.isFloating() && to.isExact()) {
      return ExactKernels.fromDoubles(Conversions.scaling(to), to, boxed);
    } else if (from.isFloating() && to.kind() == TypeKind.FLOAT) {
      return Kernels.doubles(Conversions::toFloat);
    } else if (from.kind() == TypeKind.TIMESTAMP && to.kind() == TypeKind.TIME) {
      return Kernels.longs(Times::timeOfDay);
    } else if (from.kind() == TypeKind.FLOAT && to.kind() == TypeKind.DOUBLE) {
      return (arguments, size) -> arguments[0];
    } else if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.VARCHAR) {
      return new DayTextKernel(TimeText::date);
    } else if (from.kind() == TypeKind.DATE && to.kind() == TypeKind.TIMESTAMP) {
      return Kernels.longs(Times::midnight);
    } else if (from.kind() == TypeKind.TIMESTAMP && to.kind() == TypeKind.DATE) {
      return Kernels.longs(Times::day);
    }
    return boxed;
  }

  private static Kernel tolerant(DataType from, DataType to) {
    Kernel byRow = Kernels.values(to, Conversions.orNull(from, to));
    if (from.kind().representation() == Representation.OBJECT) {
      return byRow;
    }
    Kernel strict = kernel(from, to);
    return (arguments, size) -> {
      try {
        return strict.apply(arguments, size);
      } catch (HaliteException someRowFails) {
        return byRow.apply(arguments, size);
      }
    };
  }

  @Override
  public boolean canFail(Call call) {
    DataType from = call.argument(0).type();
    DataType to = call.type();
    if (this == TRY_CAST
        || from.equals(to)
        || to.kind() == TypeKind.VARCHAR
        || isWidening(from, to)) {
      return false;
    }
    if (from.isExact() && to.isExact()) {
      return !Magnitudes.fits(Magnitudes.rounded(Magnitudes.of(call.argument(0)), to), to);
    }
    return from.kind() == TypeKind.VARCHAR
        || !from.members().isEmpty()
        || (from.isFloating() && (to.isExact() || to.kind() == TypeKind.FLOAT))
        || (from.kind() == TypeKind.BOOLEAN
            && to.isExact()
            && Decimals.tryFit(BigDecimal.ONE, to) == null);
  }

  @Override
  public @Nullable BigDecimal magnitude(Call call) {
    DataType from = call.argument(0).type();
    boolean bounded = from.isExact() || (from.isFloating() && call.type().isFloating());
    return bounded ? Magnitudes.rounded(Magnitudes.of(call.argument(0)), call.type()) : null;
  }
}
