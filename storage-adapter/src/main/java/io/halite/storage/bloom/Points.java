package io.halite.storage.bloom;

import io.halite.engine.expr.ValueSet;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A filter can only be asked about single values. */
public final class Points {
  private static final int MAX_RANGE = 32;

  private Points() {}

  /** The set's values other than NULL; null if they cannot be listed, or are more than this. */
  public static @Nullable List<Object> of(ValueSet set, int most) {
    List<Object> points = new ArrayList<>();
    for (int i = 0; i < set.rangeCount(); i++) {
      ValueSet.Range range = set.rangeAt(i);
      Object start = range.low();
      if (start != null && range.isPoint()) {
        points.add(start);
      } else if (start instanceof Long low
          && range.high() instanceof Long high
          && Long.compareUnsigned(high - low, MAX_RANGE) <= 0) {
        long last = high - low - (range.includesHigh() ? 0 : 1);
        for (long step = range.includesLow() ? 0 : 1; step <= last; step++) {
          points.add(low + step);
        }
      } else {
        return null;
      }
      if (points.size() > most) {
        return null;
      }
    }
    return points;
  }
}
