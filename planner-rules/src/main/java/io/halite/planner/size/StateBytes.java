package io.halite.planner.size;

import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.BitmapCount;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.summary.ApproximateCount;
import io.halite.engine.summary.FrequentValues;
import io.halite.engine.summary.Moments;
import io.halite.engine.summary.QuantileSketch;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.DoubleUnaryOperator;

/**
 * The bytes of one measure's column in a layout. The states are those of docs/format.md.
 *
 * @param groupRows the mean number of flat rows in a group
 * @param variation the standard deviation of that number over the mean
 * @param arguments NULL in the rows that the measure's filter rejects
 * @param values how many different ones the arguments have in all
 * @param groupValues the same for one group, on average; it costs a count
 */
record StateBytes(
    ColumnBytes column,
    double groupRows,
    double variation,
    List<ValueProfile> arguments,
    DoubleSupplier values,
    DoubleSupplier groupValues) {

  /** A length and a header, once Snappy has seen many like them. */
  private static final int HEADER = 6;

  private static final int IDS_PER_CONTAINER = 1 << 16;
  private static final int CONTAINER_HEADER = 6;
  private static final int HLL_REGISTERS = 4096;
  private static final int HLL_COUPONS = 384;
  private static final int KLL_ITEMS = 200;
  private static final int FREQUENT_ITEMS = 768;

  /** Standard normal quantiles, each the middle of an eighth of the groups. */
  private static final double[] EIGHTHS = {-1.53, -0.89, -0.49, -0.16, 0.16, 0.49, 0.89, 1.53};

  double of(AggregateFunction function) {
    double present = arguments.stream().mapToDouble(ValueProfile::present).min().orElse(1);
    double rows = groupRows * present;
    double width = arguments.stream().mapToDouble(ValueProfile::width).sum();
    if (function instanceof Count) {
      double chance = present == 1 ? groupRows - 1 : rows;
      return column.numbers(deviation(Math.max(0, chance), rows), Double.POSITIVE_INFINITY);
    }
    if (function instanceof Sum sum) {
      return Math.min(1, rows) * (sum.argument().isFloating() ? column.rows() * width : sum(rows));
    }
    if (!function.stateType().equals(DataType.VARBINARY)) {
      double distinct = Math.min(values.getAsDouble(), column.rows() / column.chunks());
      return column.values(arguments.get(0), distinct, column.rows(), column.rows(), 0);
    }
    // Sets that hold nearly every value are nearly all alike.
    double missing = function.ignoresDuplicates() ? 1 - distinct(rows) / values.getAsDouble() : 1;
    return column.rows()
        * (HEADER + state(function, rows, width))
        * ColumnBytes.compressed(missing);
  }

  private double state(AggregateFunction function, double rows, double width) {
    if (function instanceof BitmapCount) {
      double ids =
          function.dictionaryType() == null ? arguments.get(0).range() : values.getAsDouble();
      return mean(distinct(rows), count -> bitmap(count, ids + 1));
    }
    if (function instanceof ApproximateCount) {
      return mean(
          distinct(rows),
          count ->
              count < HLL_COUPONS
                  ? Integer.BYTES * count
                  : HLL_REGISTERS * Math.min(0.7, 0.2 + count / HLL_REGISTERS / 2));
    }
    if (function instanceof QuantileSketch) {
      // A sketch keeps about twice k items, however many it has seen.
      return mean(rows, count -> Math.min(count, 2 * KLL_ITEMS) * Long.BYTES / 2);
    }
    if (function instanceof FrequentValues) {
      return mean(
          distinct(rows),
          count -> Math.min(count, FREQUENT_ITEMS) * (width + 2) * ColumnBytes.TEXT);
    }
    if (function instanceof Moments) {
      return arguments.size() * (rows < 2 ? 1 : 3) * Double.BYTES;
    }
    double held =
        !function.hasGrowingState() ? 1 : function.ignoresDuplicates() ? distinct(rows) : rows;
    return held * width * ColumnBytes.TEXT;
  }

  private double distinct(double rows) {
    return Math.min(rows, groupValues.getAsDouble());
  }

  private double sum(double rows) {
    ValueProfile value = arguments.get(0);
    double byValues = Math.max(1, rows) * value.deviation() * value.deviation();
    double byCounts = Math.max(0, rows - 1) * value.mean() * value.mean();
    double deviation = deviation(byValues + byCounts, rows * value.mean());
    return column.numbers(deviation, Math.pow(values.getAsDouble(), Math.max(1, rows)));
  }

  /** From the variance among groups of one size, and from their sizes. */
  private double deviation(double variance, double mean) {
    // Where sizes are skewed, most neighbours differ by less than the few huge groups suggest.
    double bySizes = Math.min(variation, 1) * mean;
    return Math.sqrt(variance + bySizes * bySizes);
  }

  private static double bitmap(double count, double ids) {
    double possible = Math.ceil(ids / IDS_PER_CONTAINER);
    double containers = possible * -Math.expm1(-count / possible);
    return containers * CONTAINER_HEADER + Math.min(Short.BYTES * count, ids / Byte.SIZE);
  }

  /** The mean bytes of a state that stops growing, if the groups' sizes are log-normal. */
  private double mean(double meanCount, DoubleUnaryOperator bytes) {
    double sigma = Math.sqrt(Math.log1p(variation * variation));
    double total = 0;
    for (double quantile : EIGHTHS) {
      total += Math.exp(sigma * quantile);
    }
    double sum = 0;
    for (double quantile : EIGHTHS) {
      sum += bytes.applyAsDouble(meanCount * EIGHTHS.length * Math.exp(sigma * quantile) / total);
    }
    return sum / EIGHTHS.length;
  }
}
