package io.halite.engine.window;

import io.halite.engine.plan.WindowCall;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Nulls;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.function.IntUnaryOperator;

/** Ranks, and the values of other rows. Each takes constant time a row, IGNORE NULLS or not. */
final class PositionalFunctions {
  private static final int NO_ROW = -1;
  private static final int DEFAULT_VALUE = -2;

  private final WindowCall.Positional call;
  private final Partitions rows;
  private final Batch arguments;

  /** The rows that count, which under IGNORE NULLS are those with a value. */
  private final int[] counted;

  /** How many rows count before each position. */
  private final int[] countedBefore;

  PositionalFunctions(WindowCall.Positional call, Partitions rows) {
    this.call = call;
    this.rows = rows;
    arguments = rows.evaluate(call.arguments());
    counted = new int[rows.size()];
    countedBefore = new int[rows.size() + 1];
    for (int row = 0; row < counted.length; row++) {
      counted[countedBefore[row]] = row;
      boolean skipped = call.ignoreNulls() && arguments.column(0).isNull(row);
      countedBefore[row + 1] = countedBefore[row] + (skipped ? 0 : 1);
    }
  }

  Vector evaluate() {
    return switch (call.function()) {
      case ROW_NUMBER -> longs(row -> row - rows.start[row] + 1L);
      case RANK -> longs(row -> rows.peersStart[row] - rows.start[row] + 1L);
      case DENSE_RANK -> denseRanks();
      case PERCENT_RANK ->
          doubles(row -> (rows.peersStart[row] - rows.start[row]) / Math.max(1.0, length(row) - 1));
      case CUME_DIST ->
          doubles(row -> (rows.peersEnd[row] - rows.start[row]) / (double) length(row));
      case NTILE ->
          new LongVector(longs(this::tile).values(), Nulls.of(arguments.column(0)), rows.size());
      case LAG -> values(row -> neighbour(row, -1));
      case LEAD -> values(row -> neighbour(row, 1));
      case FIRST_VALUE -> nthOfFrame(row -> 1, false);
      case LAST_VALUE -> nthOfFrame(row -> 1, true);
      case NTH_VALUE -> nthOfFrame(row -> number(1, row), false);
    };
  }

  private int length(int row) {
    return rows.end[row] - rows.start[row];
  }

  /** An integer argument, or zero if it is NULL. No count beyond an int's range differs. */
  private long number(int argument, int row) {
    return arguments.column(argument).get(row) instanceof Long value
        ? Math.max(-Integer.MAX_VALUE, Math.min(Integer.MAX_VALUE, value))
        : 0;
  }

  private LongVector longs(IntToLongFunction function) {
    long[] values = new long[rows.size()];
    Arrays.setAll(values, function);
    return new LongVector(values, null, values.length);
  }

  private Vector doubles(IntToDoubleFunction function) {
    double[] values = new double[rows.size()];
    Arrays.setAll(values, function);
    return new DoubleVector(values, null, values.length);
  }

  private Vector denseRanks() {
    long[] ranks = new long[rows.size()];
    for (int row = 0; row < ranks.length; row++) {
      ranks[row] =
          row == rows.start[row] ? 1 : ranks[row - 1] + (row == rows.peersStart[row] ? 1 : 0);
    }
    return new LongVector(ranks, null, ranks.length);
  }

  /** The first tiles have one row more than the rest. */
  private long tile(int row) {
    if (arguments.column(0).isNull(row)) {
      return 0;
    }
    long tiles = number(0, row);
    if (tiles <= 0) {
      throw ErrorCode.INVALID_ARGUMENT.error("NTILE needs a number of tiles above zero");
    }
    long small = length(row) / tiles;
    long large = length(row) % tiles;
    int position = row - rows.start[row];
    return 1
        + (position < large * (small + 1) ? position / (small + 1) : (position - large) / small);
  }

  private int neighbour(int row, int direction) {
    boolean hasOffset = call.arguments().size() > 1;
    if (hasOffset && arguments.column(1).isNull(row)) {
      return NO_ROW;
    }
    long offset = direction * (hasOffset ? number(1, row) : 1);
    if (offset == 0) {
      return row;
    }
    long target = offset < 0 ? countedBefore[row] + offset : countedBefore[row + 1] + offset - 1;
    boolean inside =
        target >= countedBefore[rows.start[row]] && target < countedBefore[rows.end[row]];
    return inside ? counted[(int) target] : call.arguments().size() > 2 ? DEFAULT_VALUE : NO_ROW;
  }

  private Vector nthOfFrame(IntToLongFunction ordinal, boolean fromEnd) {
    Frames frames = new Frames(call.frame(), rows);
    int[] ranges = new int[2 * Frames.MAX_RANGES];
    return values(
        row -> {
          int numbers = frames.ranges(row, ranges);
          long skip = ordinal.applyAsLong(row) - 1;
          for (int i = 0; i < numbers && skip >= 0; i += 2) {
            int range = fromEnd ? numbers - 2 - i : i;
            int from = countedBefore[ranges[range]];
            int to = countedBefore[ranges[range + 1]];
            if (skip < to - from) {
              return counted[(int) (fromEnd ? to - 1 - skip : from + skip)];
            }
            skip -= to - from;
          }
          return NO_ROW;
        });
  }

  /** The first argument at each row's chosen row. */
  private Vector values(IntUnaryOperator choice) {
    int size = rows.size();
    VectorBuilder candidates = new VectorBuilder(call.type(), size + 1);
    candidates.addAll(arguments.column(0));
    candidates.add(null);
    int[] chosen = new int[size];
    int[] defaulted = new int[size];
    int defaults = 0;
    for (int row = 0; row < size; row++) {
      int source = choice.applyAsInt(row);
      if (source == DEFAULT_VALUE) {
        defaulted[defaults++] = row;
      }
      chosen[row] = source >= 0 ? source : source == NO_ROW ? size : size + defaults;
    }
    if (defaults > 0) {
      candidates.addAll(arguments.column(2).gather(defaulted, defaults));
    }
    return candidates.build().gather(chosen, size);
  }
}
