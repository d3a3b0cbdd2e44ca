package io.halite.engine.memory;

import java.util.Arrays;

/** The caches of a database, and what each gets of the memory that statements leave. */
public enum CacheShare {
  FOOTERS(3),
  TABLE_INDEXES(2),
  DICTIONARIES(3),
  LISTINGS(3),
  PLANS(1),
  PHRASES(1),
  /** All that the others do not get, since most of a layout is off the heap. */
  LAYOUTS(0);

  private static final int PARTS_OF_HEAP = 24;

  private final int parts;

  CacheShare(int parts) {
    this.parts = parts;
  }

  long of(long room, long heapLimit) {
    long part = Math.min(room, heapLimit) / PARTS_OF_HEAP;
    return this == LAYOUTS
        ? room - part * Arrays.stream(values()).mapToInt(each -> each.parts).sum()
        : part * parts;
  }
}
