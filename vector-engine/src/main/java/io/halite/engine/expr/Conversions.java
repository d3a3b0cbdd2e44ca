package io.halite.engine.expr;

import io.halite.engine.expr.kernel.Kernels;
import io.halite.engine.expr.kernel.Kernels.ValueFunction;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleUnaryOperator;
import org.jspecify.annotations.Nullable;

/** What CAST does to one boxed value, for each pair of types. */
final class Conversions {
  private Conversions() {}

  static ValueFunction require(DataType from, DataType to) {
    ValueFunction conversion = find(from, to);
    if (conversion == null) {
      throw ErrorCode.TYPE_MISMATCH.error("cannot cast " + from + " to " + to);
    }
    return conversion;
  }

  /** Gives null in place of an error. Where that may be often, it makes no exception. */
  static ValueFunction orNull(DataType from, DataType to) {
    if (from.kind() == TypeKind.VARCHAR) {
      return value -> TextForms.tryParse(text(value, to), to);
    } else if (from.isExact() && to.isExact()) {
      return value -> Decimals.tryFit(Decimals.toBigDecimal(value, from.scale()), to);
    } else if (from.isFloating() && to.isExact()) {
      DoubleUnaryOperator scaling = scaling(to);
      return value -> tryFit(scaling.applyAsDouble((Double) value), to);
    }
    return Kernels.nullOnError(require(from, to));
  }

  static @Nullable ValueFunction find(DataType from, DataType to) {
    if (from.equals(to)) {
      return value -> value;
    }
    if (from.equals(NestedTypes.UNTYPED)) {
      return Objects.requireNonNullElse(
          find(DataType.INTEGER, to), value -> require(DataType.INTEGER, to).apply(value));
    }
    if (to.kind() == TypeKind.VARCHAR) {
      return value -> TextForms.format(value, from);
    }
    return switch (from.kind()) {
      case VARCHAR -> value -> TextForms.parse(text(value, to), to);
      case BOOLEAN, TINYINT, SMALLINT, INTEGER, BIGINT, DECIMAL -> fromExact(from.scale(), to);
      case FLOAT, DOUBLE -> fromFloating(to);
      case DATE -> isTimestamp(to) ? value -> Times.midnight((Long) value) : null;
      case TIMESTAMP, TIMESTAMP_TZ -> fromTimestamp(to);
      case ARRAY, MAP, STRUCT -> fromNested(from, to);
      case VARBINARY, TIME, INTERVAL -> null;
    };
  }

  /** A cast takes more spellings of a number than a text file does. */
  static String text(Object value, DataType to) {
    return CommonTypes.isNumber(to) ? NumberText.plain((String) value, to) : (String) value;
  }

  private static boolean isTimestamp(DataType type) {
    return type.kind() == TypeKind.TIMESTAMP || type.kind() == TypeKind.TIMESTAMP_TZ;
  }

  private static @Nullable ValueFunction fromExact(int scale, DataType to) {
    if (to.isExact()) {
      return value -> Decimals.fit(Decimals.toBigDecimal(value, scale), to);
    } else if (to.kind() == TypeKind.DOUBLE) {
      return value -> Decimals.toDouble(value, scale);
    } else if (to.kind() == TypeKind.FLOAT) {
      return value -> (double) (float) Decimals.toDouble(value, scale);
    }
    return to.kind() == TypeKind.BOOLEAN ? value -> value.equals(0L) ? 0L : 1L : null;
  }

  private static @Nullable ValueFunction fromFloating(DataType to) {
    if (to.isExact()) {
      DoubleUnaryOperator scaling = scaling(to);
      return value -> toExact((Double) value, scaling, to);
    } else if (to.kind() == TypeKind.DOUBLE) {
      return value -> value;
    } else if (to.kind() == TypeKind.FLOAT) {
      return value -> toFloat((Double) value);
    }
    return to.kind() == TypeKind.BOOLEAN ? value -> (Double) value == 0 ? 0L : 1L : null;
  }

  /** As in DuckDB, a half goes to the even integer, but away from zero in a DECIMAL. */
  static DoubleUnaryOperator scaling(DataType to) {
    double factor = BigDecimal.ONE.movePointRight(to.scale()).doubleValue();
    return to.isInteger() ? Math::rint : value -> value * factor;
  }

  private static Object toExact(double value, DoubleUnaryOperator scaling, DataType to) {
    Object fitted = tryFit(scaling.applyAsDouble(value), to);
    if (fitted == null) {
      throw Decimals.overflow(TextForms.format(value, DataType.DOUBLE), to);
    }
    return fitted;
  }

  private static @Nullable Object tryFit(double scaled, DataType to) {
    return Double.isFinite(scaled)
        ? Decimals.tryFit(new BigDecimal(scaled).movePointLeft(to.scale()), to)
        : null;
  }

  static double toFloat(double value) {
    if (Double.isFinite(value) && Float.isInfinite((float) value)) {
      throw Decimals.overflow(TextForms.format(value, DataType.DOUBLE), DataType.FLOAT);
    }
    return (float) value;
  }

  private static @Nullable ValueFunction fromTimestamp(DataType to) {
    if (to.kind() == TypeKind.DATE) {
      return value -> Times.day((Long) value);
    } else if (to.kind() == TypeKind.TIME) {
      return value -> Times.timeOfDay((Long) value);
    }
    return isTimestamp(to) ? value -> value : null;
  }

  private static @Nullable ValueFunction fromNested(DataType from, DataType to) {
    int[] sources = NestedTypes.sources(from, to);
    if (sources == null) {
      return null;
    }
    List<ValueFunction> members = new ArrayList<>();
    for (int source : sources) {
      DataType wanted = to.members().get(members.size()).type();
      ValueFunction member = find(source < 0 ? wanted : from.members().get(source).type(), wanted);
      if (member == null) {
        return null;
      }
      members.add(member);
    }
    return value -> {
      List<?> old = (List<?>) value;
      @Nullable Object[] converted = new Object[to.isRepeated() ? old.size() : sources.length];
      for (int i = 0; i < converted.length; i++) {
        int source = to.isRepeated() ? i : sources[i];
        Object member = source < 0 ? null : old.get(source);
        converted[i] = member == null ? null : members.get(to.isRepeated() ? 0 : i).apply(member);
      }
      return Arrays.asList(converted);
    };
  }
}
