package io.halite.planner.size;

import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.TypeKind;

/**
 * What a sampled expression's values are like.
 *
 * @param present the share of rows that are not NULL
 * @param width the bytes of a value in Parquet's plain encoding
 * @param mean of numbers and times as they are stored, as are the next two; otherwise zero
 */
record ValueProfile(
    DataType type, double present, double width, double mean, double deviation, double range) {

  /** Of the rows that have these codes among these values. */
  static ValueProfile of(DataType type, Vector values, int[] codes) {
    int[] counts = new int[values.size()];
    for (int code : codes) {
      counts[code]++;
    }
    double present = 0;
    double bytes = 0;
    double mean = 0;
    double squares = 0;
    double least = Double.POSITIVE_INFINITY;
    double most = Double.NEGATIVE_INFINITY;
    for (int code = 0; code < counts.length; code++) {
      Object value = values.get(code);
      if (value == null || counts[code] == 0) {
        continue;
      }
      present += counts[code];
      bytes += (double) counts[code] * width(type, value);
      if (value instanceof Long number) {
        double step = number - mean;
        mean += step * counts[code] / present;
        squares += step * (number - mean) * counts[code];
        least = Math.min(least, number.doubleValue());
        most = Math.max(most, number.doubleValue());
      }
    }
    return present == 0
        ? new ValueProfile(type, 0, 0, 0, 0, 0)
        : new ValueProfile(
            type,
            present / codes.length,
            bytes / present,
            mean,
            Math.sqrt(squares / present),
            Math.max(0, most - least));
  }

  private static double width(DataType type, Object value) {
    if (value instanceof Bytes bytes) {
      return Integer.BYTES + bytes.array().length;
    }
    return switch (type.kind()) {
      case BOOLEAN -> 1.0 / Byte.SIZE;
      case TINYINT, SMALLINT, INTEGER, DATE, FLOAT -> Integer.BYTES;
      default -> value instanceof Number ? Long.BYTES : Integer.BYTES + value.toString().length();
    };
  }

  boolean isWhole() {
    return type.kind().representation() == TypeKind.Representation.LONG;
  }
}
