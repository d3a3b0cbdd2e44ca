package io.halite.storage.parquet;

import static io.halite.storage.parquet.LittleEndian.getInt;
import static io.halite.storage.parquet.LittleEndian.getLong;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import org.apache.parquet.format.Type;

/** The PLAIN encoding, in which any value can be read without those before it. */
final class PlainValues {
  private PlainValues() {}

  static PageValues open(ColumnType column, ByteInput input, int count) {
    return open(column, input, count, new Spares());
  }

  static PageValues open(ColumnType column, ByteInput input, int count, Spares spares) {
    byte[] bytes = input.array;
    if (column.physical() == Type.BYTE_ARRAY) {
      return variableWidth(column, input, count);
    }
    int width = column.width();
    int start = input.skip(width == 0 ? (count + 7L) / Byte.SIZE : (long) count * width);
    return switch (column.physical()) {
      case BOOLEAN -> (first, rows) -> booleans(bytes, start, first, rows);
      case INT32 ->
          (first, rows) -> column.fromLongs(ints(bytes, start + first * width, rows, spares));
      case INT64 ->
          (first, rows) -> column.fromLongs(longs(bytes, start + first * width, rows, spares));
      case FLOAT -> (first, rows) -> floats(bytes, start + first * width, rows);
      case DOUBLE -> (first, rows) -> doubles(bytes, start + first * width, rows);
      case INT96, FIXED_LEN_BYTE_ARRAY, BYTE_ARRAY ->
          (first, rows) -> {
            VectorBuilder values = new VectorBuilder(column.type(), rows.count());
            for (int i = 0; i < rows.count(); i++) {
              values.add(column.fromBytes(bytes, start + (first + rows.row(i)) * width, width));
            }
            return values.build();
          };
    };
  }

  private static PageValues variableWidth(ColumnType column, ByteInput input, int count) {
    int[] starts = PlainTexts.starts(input, input.position(), count);
    byte[] bytes = input.array;
    return (first, rows) -> {
      VectorBuilder values = new VectorBuilder(column.type(), rows.count());
      for (int i = 0; i < rows.count(); i++) {
        int start = starts[first + rows.row(i)];
        values.add(column.fromBytes(bytes, start, getInt(bytes, start - Integer.BYTES)));
      }
      return values.build();
    };
  }

  private static Vector booleans(byte[] bytes, int start, int first, Selection rows) {
    long[] values = new long[rows.count()];
    for (int i = 0; i < values.length; i++) {
      int bit = first + rows.row(i);
      values[i] = (bytes[start + (bit >>> 3)] >> (bit & 7)) & 1;
    }
    return new LongVector(values, null, values.length);
  }

  private static long[] ints(byte[] bytes, int start, Selection selection, Spares spares) {
    long[] values = spares.longs(selection.count());
    int[] rows = selection.rows();
    if (rows == null) {
      for (int i = 0; i < values.length; i++) {
        values[i] = getInt(bytes, start + i * Integer.BYTES);
      }
    } else {
      for (int i = 0; i < values.length; i++) {
        values[i] = getInt(bytes, start + rows[i] * Integer.BYTES);
      }
    }
    return values;
  }

  private static long[] longs(byte[] bytes, int start, Selection selection, Spares spares) {
    long[] values = spares.longs(selection.count());
    int[] rows = selection.rows();
    if (rows == null) {
      for (int i = 0; i < values.length; i++) {
        values[i] = getLong(bytes, start + i * Long.BYTES);
      }
    } else {
      for (int i = 0; i < values.length; i++) {
        values[i] = getLong(bytes, start + rows[i] * Long.BYTES);
      }
    }
    return values;
  }

  private static Vector floats(byte[] bytes, int start, Selection rows) {
    double[] values = new double[rows.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = Float.intBitsToFloat(getInt(bytes, start + rows.row(i) * Float.BYTES));
    }
    return new DoubleVector(values, null, values.length);
  }

  private static Vector doubles(byte[] bytes, int start, Selection rows) {
    double[] values = new double[rows.count()];
    for (int i = 0; i < values.length; i++) {
      values[i] = Double.longBitsToDouble(getLong(bytes, start + rows.row(i) * Double.BYTES));
    }
    return new DoubleVector(values, null, values.length);
  }
}
