package io.halite.engine.expr;

import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The type in which values of two types meet, as in a comparison, a CASE or a UNION. */
public final class CommonTypes {
  private static final List<TypeKind> TIME_LINE =
      List.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_TZ);

  private CommonTypes() {}

  /** Text is read as the other type. */
  public static DataType of(DataType left, DataType right) {
    boolean untyped = left.equals(NestedTypes.UNTYPED) || right.equals(NestedTypes.UNTYPED);
    if (!untyped && (left.kind() == TypeKind.VARCHAR || right.kind() == TypeKind.VARCHAR)) {
      return left.kind() == TypeKind.VARCHAR ? right : left;
    }
    DataType common = find(left, right);
    if (common == null) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "cannot compare " + left + " and " + right + "; add a CAST");
    }
    return common;
  }

  /** Null if there is none. Text meets only text here. */
  public static @Nullable DataType find(DataType left, DataType right) {
    if (left.equals(right) || right.equals(NestedTypes.UNTYPED)) {
      return left;
    }
    if (left.equals(NestedTypes.UNTYPED)) {
      return right;
    }
    if (left.isInteger() && right.isInteger()) {
      return left.precision() > right.precision() ? left : right;
    }
    if (left.isExact() && right.isExact()) {
      // Past 38 digits the fraction is kept: a value that is too large fails, and none is rounded.
      int scale = Math.max(left.scale(), right.scale());
      int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
      return DataType.decimal(Math.min(whole + scale, DataType.MAX_PRECISION), scale);
    }
    if (isNumber(left) && isNumber(right)) {
      boolean wide = left.kind() == TypeKind.DOUBLE || right.kind() == TypeKind.DOUBLE;
      return wide ? DataType.DOUBLE : DataType.FLOAT;
    }
    if (isOnTimeLine(left) && isOnTimeLine(right)) {
      return TIME_LINE.indexOf(left.kind()) > TIME_LINE.indexOf(right.kind()) ? left : right;
    }
    return left.isNested() && left.kind() == right.kind() ? NestedTypes.common(left, right) : null;
  }

  public static boolean isNumber(DataType type) {
    return type.isExact() || type.isFloating();
  }

  /** A DATE, or a TIMESTAMP with or without a zone. */
  public static boolean isOnTimeLine(DataType type) {
    return TIME_LINE.contains(type.kind());
  }
}
