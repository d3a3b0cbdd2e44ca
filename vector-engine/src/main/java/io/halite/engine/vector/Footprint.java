package io.halite.engine.vector;

import io.halite.type.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** About how many bytes of heap values take. Long vectors of boxed values are sampled. */
public final class Footprint {
  private static final long HEADERS = 48;
  private static final int FLAT_SAMPLES = 4096;
  private static final int DICTIONARY_SAMPLES = 32;

  private Footprint() {}

  /** Counts as much of each dictionary as the rows could use. */
  public static long of(Batch batch) {
    long bytes = HEADERS;
    for (Vector column : batch.columns()) {
      bytes += withoutDictionary(column);
      if (column instanceof DictionaryVector coded) {
        int entries = Math.max(1, coded.dictionary().size());
        bytes += sampled(coded.dictionary()) / entries * Math.min(entries, coded.size());
      }
    }
    return bytes;
  }

  public static long withoutDictionary(Vector vector) {
    if (vector instanceof DictionaryVector coded) {
      return HEADERS + (long) Integer.BYTES * coded.codes().length;
    }
    if (vector instanceof ConstantVector constant) {
      return HEADERS + ofValue(constant.get(0));
    }
    return flat(vector, FLAT_SAMPLES);
  }

  /** Of a flat vector, in a time that does not depend on its size. */
  public static long sampled(Vector flat) {
    return flat(flat, DICTIONARY_SAMPLES);
  }

  /** Of a string of this many characters. */
  public static long ofText(int length) {
    return HEADERS + length + length / 2;
  }

  public static long ofValue(@Nullable Object value) {
    if (value instanceof String text) {
      return ofText(text.length());
    }
    if (value instanceof Bytes bytes) {
      return HEADERS + bytes.array().length;
    }
    if (value instanceof List<?> members) {
      long bytes = HEADERS;
      for (Object member : members) {
        bytes += Integer.BYTES + ofValue(member);
      }
      return bytes;
    }
    return value == null ? 0 : value instanceof Long || value instanceof Double ? 24 : 80;
  }

  private static long flat(Vector vector, int samples) {
    if (vector instanceof LongVector longs) {
      return HEADERS + (longs.nulls() == null ? 8L : 9L) * longs.values().length;
    }
    if (vector instanceof DoubleVector doubles) {
      return HEADERS + (doubles.nulls() == null ? 8L : 9L) * doubles.values().length;
    }
    if (vector instanceof TextVector texts) {
      // It keeps the strings too, once they are asked for.
      return HEADERS + (HEADERS + Integer.BYTES) * texts.size() + 2L * texts.byteCount();
    }
    if (vector instanceof ListVector lists) {
      Batch elements = new Batch(new Vector[] {lists.elements()}, lists.elements().size());
      return 5L * lists.offsets().length + of(elements);
    }
    if (vector instanceof StructVector structs) {
      return structs.size() + of(new Batch(structs.fields(), structs.size()));
    }
    @Nullable Object[] values = ((ObjectVector) vector).values();
    int stride = 1 + (vector.size() - 1) / samples;
    long bytes = 0;
    for (int row = 0; row < vector.size(); row += stride) {
      bytes += ofValue(values[row]) * Math.min(stride, vector.size() - row);
    }
    return HEADERS + (long) Integer.BYTES * values.length + bytes;
  }
}
