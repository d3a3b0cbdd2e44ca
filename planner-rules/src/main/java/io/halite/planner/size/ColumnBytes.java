package io.halite.planner.size;

import io.halite.type.TypeKind;

/**
 * The bytes that a column takes in the encoding that Halite's Parquet writer will choose for it.
 *
 * @param rows the layout's
 * @param chunks its row groups, each of which has a dictionary of its own
 * @param maxEntries the most that such a dictionary may have
 */
record ColumnBytes(double rows, double chunks, double maxEntries) {
  /** What Snappy leaves of plain text. */
  static final double TEXT = 0.5;

  /** What it leaves of bytes that go on repeating. */
  private static final double REPEATING = 0.06;

  /** Shorter runs are bit-packed. */
  private static final int LEAST_RUN = 8;

  private static final int BYTES_PER_RUN = 2;

  /** Differences are packed this many at a time, in the width of the largest. */
  private static final int BLOCK = 32;

  private static final int DEVIATIONS_PER_BLOCK = 8;

  /** What Snappy leaves of a pattern that repeats, but for this share of its parts. */
  static double compressed(double missing) {
    return Math.max(REPEATING, Math.min(1, 4 * missing));
  }

  static double log2(double value) {
    return Math.log(value) / Math.log(2);
  }

  /**
   * A dimension, or a column of a table index.
   *
   * @param distinct its values in one row group
   * @param runs of equal neighbours
   * @param ascents the stretches in which its values ascend
   * @param density the share of its possible values that such a stretch has
   */
  double values(ValueProfile values, double distinct, double runs, double ascents, double density) {

    if (isCoded(values, distinct)) {
      double bits = Math.max(1, Math.ceil(log2(distinct)));
      double codes =
          rows / runs >= LEAST_RUN
              ? runs * (BYTES_PER_RUN + Math.ceil(bits / Byte.SIZE))
              : rows * bits / Byte.SIZE;
      double entry = values.width() * (values.isWhole() ? 1 : TEXT);
      return chunks * distinct * entry + codes * compressed(1 - density) + nulls(values, runs);
    }
    double each = values.width() * (values.type().kind() == TypeKind.VARCHAR ? TEXT : 1);
    if (values.isWhole() && values.width() == Long.BYTES) {
      double step = values.range() * ascents / runs;
      double rising =
          log2((rows > runs ? 2 : 1) + DEVIATIONS_PER_BLOCK * Math.max(0, step - 1) / 2);
      double falls = Math.min(1, BLOCK * ascents / rows);
      each = (falls * (log2(values.range() + 1) + 1) + (1 - falls) * rising + 0.5) / Byte.SIZE;
    }
    return rows * values.present() * each + nulls(values, runs);
  }

  /** A count or an exact sum, with about this standard deviation and this many different values. */
  double numbers(double deviation, double distinct) {
    double bits = log2(1 + DEVIATIONS_PER_BLOCK * deviation);
    double entries = Math.min(distinct, 1 + DEVIATIONS_PER_BLOCK * deviation);
    return entries <= rows / chunks / 4
        ? rows * Math.min(bits, Math.ceil(log2(entries))) / Byte.SIZE + chunks * entries * 4
        : rows * (bits + 1) / Byte.SIZE;
  }

  private boolean isCoded(ValueProfile values, double distinct) {
    return !values.type().isFloating()
        && values.type().kind() != TypeKind.BOOLEAN
        && distinct <= Math.min(maxEntries, rows / chunks / (values.isWhole() ? 4 : 2));
  }

  private double nulls(ValueProfile values, double runs) {
    double changes = runs * Math.min(values.present(), 1 - values.present());
    return Math.min(rows / Byte.SIZE, 2 * changes * BYTES_PER_RUN);
  }
}
