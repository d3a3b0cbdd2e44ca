package io.halite.storage.layout;

import org.jspecify.annotations.Nullable;

/** Some codes of one dictionary, as ranges for searching and as bits for testing. */
final class CodeSet {
  private final SortedDictionary dictionary;
  private final RowRanges ranges;
  private volatile long @Nullable [] bits;

  CodeSet(SortedDictionary dictionary, RowRanges ranges) {
    this.dictionary = dictionary;
    this.ranges = ranges;
  }

  @SuppressWarnings("ReferenceEquality") // Equal dictionaries are one object.
  boolean isOf(SortedDictionary other) {
    return dictionary == other;
  }

  boolean isEmpty() {
    return ranges.count() == 0;
  }

  boolean isEverything() {
    return ranges.total() == dictionary.values().size();
  }

  int size() {
    return ranges.total();
  }

  /** The share of the dictionary that it holds. */
  double share() {
    return (double) ranges.total() / dictionary.values().size();
  }

  int start(int range) {
    return ranges.start(range);
  }

  int end(int range) {
    return ranges.end(range);
  }

  /** The first range with this code or a higher one, or -1. */
  int firstRangeEndingAfter(int code) {
    int range = ranges.firstEndingAfter(code);
    return range == ranges.count() ? -1 : range;
  }

  /** One for each entry of the dictionary. */
  long[] bits() {
    long[] words = bits;
    if (words == null) {
      words = new long[dictionary.values().size() / Long.SIZE + 1];
      for (int range = 0; range < ranges.count(); range++) {
        for (int code = start(range); code < end(range); code = (code | 63) + 1) {
          int length = Math.min(Long.SIZE, end(range) - code);
          words[code >>> 6] |= (-1L >>> (Long.SIZE - length)) << code;
        }
      }
      bits = words;
    }
    return words;
  }
}
