package io.halite.engine.summary;

import static io.halite.engine.summary.Moments.COUNT;
import static io.halite.engine.summary.Moments.FIRST;
import static io.halite.engine.summary.Moments.PRODUCTS;
import static io.halite.engine.summary.Moments.SECOND;
import static io.halite.engine.summary.Moments.SQUARES;

import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import org.jspecify.annotations.Nullable;

/** What can be read from {@link Moments}. A sample's are NULL for a single row. */
public enum Statistic implements Reading {
  VAR_POP,
  VAR_SAMP,
  STDDEV_POP,
  STDDEV_SAMP,
  COVAR_POP,
  COVAR_SAMP,
  /** NaN where either argument does not vary, as in DuckDB. */
  CORR;

  @Override
  public @Nullable Object read(Bytes bytes, @Nullable Object setting, DataType type) {
    DoubleBuffer state = ByteBuffer.wrap(bytes.array()).asDoubleBuffer();
    boolean ofSample = this == VAR_SAMP || this == STDDEV_SAMP || this == COVAR_SAMP;
    double freedom = state.get(COUNT) - (ofSample ? 1 : 0);
    if (freedom == 0) {
      return null;
    }
    // Whether an infinity leaves NaN or itself behind depends on the order of the rows.
    for (int i = 0; i < state.limit(); i++) {
      if (!Double.isFinite(state.get(i))) {
        return Double.NaN;
      }
    }
    double squares = state.get(FIRST + SQUARES);
    return switch (this) {
      case VAR_POP, VAR_SAMP -> squares / freedom;
      case STDDEV_POP, STDDEV_SAMP -> Math.sqrt(squares / freedom);
      case COVAR_POP, COVAR_SAMP -> state.get(PRODUCTS) / freedom;
      case CORR -> {
        double scale = Math.sqrt(squares) * Math.sqrt(state.get(SECOND + SQUARES));
        yield scale == 0 ? Double.NaN : Math.max(-1, Math.min(1, state.get(PRODUCTS) / scale));
      }
    };
  }
}
