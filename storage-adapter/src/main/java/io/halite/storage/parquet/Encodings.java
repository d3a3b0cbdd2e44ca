package io.halite.storage.parquet;

import io.halite.engine.vector.LongVector;
import io.halite.error.ErrorCode;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.Type;

/** Opens a page that has no dictionary codes. */
final class Encodings {
  private Encodings() {}

  /** {@code count} leaves out the NULLs. */
  static PageValues open(
      Encoding encoding, ColumnType column, ByteInput input, int count, Spares spares) {
    return switch (encoding) {
      case PLAIN -> PlainValues.open(column, input, count, spares);
      case RLE -> booleanRuns(column, input);
      case DELTA_BINARY_PACKED -> deltas(column, input, count);
      case DELTA_LENGTH_BYTE_ARRAY -> new PrefixedValues(column, new long[count], input);
      case DELTA_BYTE_ARRAY -> new PrefixedValues(column, DeltaDecoder.decode(input, count), input);
      case BYTE_STREAM_SPLIT -> interleave(column, input, count);
      case BIT_PACKED, PLAIN_DICTIONARY, RLE_DICTIONARY ->
          throw ErrorCode.NOT_SUPPORTED.error("values encoded as " + encoding + " cannot be read");
    };
  }

  private static PageValues booleanRuns(ColumnType column, ByteInput input) {
    Malformed.unless(column.physical() == Type.BOOLEAN, "only booleans can be encoded as RLE");
    HybridDecoder runs = new HybridDecoder(input.slice(input.readInt()), 1);
    return (first, rows) -> {
      int[] bits = runs.read(first, rows, new int[rows.count()]);
      long[] values = new long[bits.length];
      for (int i = 0; i < bits.length; i++) {
        values[i] = bits[i];
      }
      return new LongVector(values, null, values.length);
    };
  }

  private static PageValues deltas(ColumnType column, ByteInput input, int count) {
    boolean narrow = column.physical() == Type.INT32;
    Malformed.unless(narrow || column.physical() == Type.INT64, "only integers can have deltas");
    DeltaDecoder decoder = new DeltaDecoder(input, count);
    return (first, rows) -> {
      long[] values = decoder.read(first, rows);
      for (int i = 0; narrow && i < values.length; i++) {
        values[i] = (int) values[i];
      }
      return column.fromLongs(values);
    };
  }

  /** All first bytes come first, then all second bytes, and so on. */
  private static PageValues interleave(ColumnType column, ByteInput input, int count) {
    int width = column.width();
    int start = input.skip((long) width * count);
    byte[] plain = new byte[width * count + LittleEndian.PADDING];
    for (int stream = 0; stream < width; stream++) {
      for (int i = 0; i < count; i++) {
        plain[i * width + stream] = input.array[start + stream * count + i];
      }
    }
    return PlainValues.open(column, new ByteInput(plain, 0, width * count), count);
  }
}
