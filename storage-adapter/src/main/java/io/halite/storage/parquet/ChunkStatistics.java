package io.halite.storage.parquet;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.type.Bounds;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import io.halite.type.Interval;
import io.halite.type.Values;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Measures a chunk that is being written. */
final class ChunkStatistics {
  /** A longer bound is left unknown, to keep footers and manifests small. */
  private static final int MAX_BOUND_LENGTH = 256;

  private ChunkStatistics() {}

  static Bounds bounds(ChunkValues chunk) {
    Vector values = chunk.values();
    boolean hasNull = chunk.present().count() < chunk.rows();
    if (values.size() == 0) {
      return new Bounds(null, null, hasNull, false);
    }
    if (values instanceof LongVector longs) {
      long min = Long.MAX_VALUE;
      long max = Long.MIN_VALUE;
      long[] array = longs.values();
      for (int i = 0; i < longs.size(); i++) {
        min = Math.min(min, array[i]);
        max = Math.max(max, array[i]);
      }
      return new Bounds(min, max, hasNull, true);
    }
    if (values instanceof DoubleVector doubles) {
      double min = doubles.values()[0];
      double max = min;
      for (int i = 1; i < doubles.size(); i++) {
        double value = doubles.values()[i];
        min = Values.compareDoubles(value, min) < 0 ? value : min;
        max = Values.compareDoubles(value, max) > 0 ? value : max;
      }
      return new Bounds(min, max, hasNull, true);
    }
    Object min = values.get(0);
    Object max = min;
    boolean ascends = values instanceof ObjectVector boxed && boxed.ascending();
    for (int i = ascends ? values.size() - 1 : 1; i < values.size(); i++) {
      Object value = values.get(i);
      min = Values.compare(value, min) < 0 ? value : min;
      max = Values.compare(value, max) > 0 ? value : max;
    }
    return new Bounds(ifShort(min), ifShort(max), hasNull, true);
  }

  static Statistics statistics(ChunkValues chunk, Bounds bounds, DataType type, Type physical) {
    Statistics statistics = new Statistics().setNull_count(chunk.rows() - chunk.present().count());
    if (chunk.codes() != null) {
      statistics.setDistinct_count(chunk.values().size());
    }
    Object min = bounds.min();
    Object max = bounds.max();
    if (min instanceof Double low && max instanceof Double high) {
      if (high.isNaN()) {
        return statistics;
      }
      // The format wants bounds that hold even for a reader that tells the two zeros apart.
      min = low == 0 ? -0.0 : low;
      max = high + 0.0;
      statistics.setNan_count(0);
    }
    if (min != null && max != null) {
      statistics.setMin_value(encode(min, type, physical)).setIs_min_value_exact(true);
      statistics.setMax_value(encode(max, type, physical)).setIs_max_value_exact(true);
    }
    return statistics;
  }

  static int length(@Nullable Object value) {
    return value instanceof String text
        ? text.length()
        : value instanceof Bytes bytes ? bytes.array().length : 0;
  }

  private static @Nullable Object ifShort(@Nullable Object value) {
    // An interval is written as text, which has another order.
    return length(value) > MAX_BOUND_LENGTH || value instanceof Interval ? null : value;
  }

  private static byte[] encode(Object value, DataType type, Type physical) {
    ByteOutput output = new ByteOutput();
    PlainEncoder.encode(VectorBuilder.of(type, List.of(value)), physical, output);
    int lengthPrefix = physical == Type.BYTE_ARRAY ? Integer.BYTES : 0;
    return Arrays.copyOfRange(output.array(), lengthPrefix, output.size());
  }
}
