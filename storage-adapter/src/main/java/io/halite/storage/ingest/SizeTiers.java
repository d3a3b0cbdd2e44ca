package io.halite.storage.ingest;

import java.util.List;
import java.util.function.ToLongFunction;

/** Chooses which of a growing list's pieces to merge. */
public final class SizeTiers {
  private SizeTiers() {}

  /**
   * The newest pieces, back to the oldest that is at most half as large as all after it; none if
   * they are too few. Both the pieces left and the times that a row is copied are then logarithmic.
   */
  public static <T> List<T> tail(List<T> oldestFirst, ToLongFunction<T> size, int fewest) {
    long later = oldestFirst.stream().mapToLong(size).sum();
    for (int i = 0; i + fewest <= oldestFirst.size(); i++) {
      long own = size.applyAsLong(oldestFirst.get(i));
      later -= own;
      if (2 * own <= later) {
        return List.copyOf(oldestFirst.subList(i, oldestFirst.size()));
      }
    }
    return List.of();
  }
}
