package io.halite.engine.expr;

import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.List;

/** The type in which values of two types are compared. */
public final class CommonTypes {
  private static final List<TypeKind> WIDENING_TIMES =
      List.of(TypeKind.DATE, TypeKind.TIMESTAMP, TypeKind.TIMESTAMP_TZ);

  private CommonTypes() {}

  /** Text is read as the other type. */
  public static DataType of(DataType left, DataType right) {
    if (left.equals(right) || right.kind() == TypeKind.VARCHAR) {
      return left;
    } else if (left.kind() == TypeKind.VARCHAR) {
      return right;
    } else if (isNumeric(left) && isNumeric(right)) {
      return ofNumbers(left, right);
    } else if (left.kind() == TypeKind.ARRAY && right.kind() == TypeKind.ARRAY) {
      return DataType.array(of(left.members().get(0).type(), right.members().get(0).type()));
    }
    int leftRank = WIDENING_TIMES.indexOf(left.kind());
    int rightRank = WIDENING_TIMES.indexOf(right.kind());
    if (leftRank < 0 || rightRank < 0) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "Cannot compare " + left + " with " + right + "; cast one of them");
    }
    return leftRank > rightRank ? left : right;
  }

  private static boolean isNumeric(DataType type) {
    return type.isExact() || type.isFloating() || type.kind() == TypeKind.BOOLEAN;
  }

  private static DataType ofNumbers(DataType left, DataType right) {
    if (left.kind() == TypeKind.DOUBLE || right.kind() == TypeKind.DOUBLE) {
      return DataType.DOUBLE;
    } else if (left.isFloating() || right.isFloating()) {
      return DataType.FLOAT;
    } else if (!right.isExact() || Cast.isWidening(right, left)) {
      return left;
    } else if (!left.isExact() || Cast.isWidening(left, right)) {
      return right;
    }
    int scale = Math.max(left.scale(), right.scale());
    int whole = Math.max(left.precision() - left.scale(), right.precision() - right.scale());
    return DataType.decimal(Math.min(DataType.MAX_PRECISION, whole + scale), scale);
  }
}
