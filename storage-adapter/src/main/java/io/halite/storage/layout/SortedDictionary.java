package io.halite.storage.layout;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import io.halite.type.Values;
import java.util.Objects;

/**
 * Distinct values in ascending order, NULL last. Files with equal dictionaries share one, so that a
 * query's work per entry is done once for them all.
 */
final class SortedDictionary {
  private static final int BYTES_PER_OBJECT = 48;

  private final Vector values;
  private final int nonNull;
  private final int hash;
  private final long bytes;

  SortedDictionary(Vector values) {
    this.values = marked(values);
    nonNull = values.isNull(values.size() - 1) ? values.size() - 1 : values.size();
    int combined = 0;
    long size = 0;
    for (int code = 0; code < nonNull; code++) {
      Object value = values.get(code);
      combined = combined * 31 + Objects.hashCode(value);
      size +=
          value instanceof String text
              ? BYTES_PER_OBJECT + text.length()
              : value instanceof Bytes raw ? BYTES_PER_OBJECT + raw.array().length : Long.BYTES;
    }
    hash = combined;
    bytes = size;
  }

  /** Distinct ascending values, as a vector that says so if the engine can use that. */
  static Vector marked(Vector values) {
    // Nested values may compare as equal and yet differ, as the two zeros in them do.
    return values instanceof ObjectVector boxed && boxed.get(0) instanceof String
        ? new ObjectVector(boxed.values(), boxed.size(), /* ascending= */ true)
        : values;
  }

  Vector values() {
    return values;
  }

  long bytes() {
    return bytes;
  }

  /** The codes of the values that are in the set. */
  CodeSet codesOf(ValueSet wanted) {
    RowRanges codes = new RowRanges();
    int end = 0;
    for (int i = 0; i < wanted.rangeCount(); i++) {
      ValueSet.Range range = wanted.rangeAt(i);
      Object low = range.low();
      Object high = range.high();
      int start = low == null ? 0 : firstAbove(low, range.includesLow(), end);
      if (low instanceof String && range.isPoint()) {
        // Each step of a search of text misses the processor's caches several times.
        end = start < nonNull && low.equals(values.get(start)) ? start + 1 : start;
      } else {
        end = high == null ? nonNull : firstAbove(high, !range.includesHigh(), start);
      }
      codes.add(start, end);
    }
    if (wanted.hasNull()) {
      codes.add(nonNull, values.size());
    }
    return new CodeSet(this, codes);
  }

  private int firstAbove(Object value, boolean orEqual, int from) {
    int low = from;
    int high = nonNull;
    long[] longs = values instanceof LongVector plain ? plain.values() : null;
    while (low < high) {
      int middle = (low + high) >>> 1;
      int order =
          longs != null && value instanceof Long number
              ? Long.compare(longs[middle], number)
              : Values.compare(values.get(middle), value);
      if (order > 0 || (order == 0 && orEqual)) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return low;
  }

  @Override
  public boolean equals(Object other) {
    if (other == this) {
      return true;
    }
    // A column of nothing but NULL equals another only if both are held the same way.
    if (!(other instanceof SortedDictionary that)
        || hash != that.hash
        || values.size() != that.values.size()
        || !values.getClass().equals(that.values.getClass())) {
      return false;
    }
    for (int code = 0; code < values.size(); code++) {
      if (!Objects.equals(values.get(code), that.values.get(code))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public int hashCode() {
    return hash;
  }
}
