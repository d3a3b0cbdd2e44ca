package io.halite.engine.memory;

/**
 * The most that each cache on the heap may take of the memory that statements leave. Layouts have
 * whatever these do not use.
 */
public enum CacheShare {
  FOOTERS(3),
  PAGES(3),
  INDEX_FOOTERS(2, 14),
  INDEX_PAGES(2),
  DICTIONARIES(6),
  LISTINGS(6),
  PLANS(2),
  PHRASES(2, 12);

  private static final int PARTS = 48;

  /** A cache's first megabytes may save more time than layouts would in their place. */
  private static final long FIRST_BYTES = 4 << 20;

  private final int parts;
  private final int partsForFirstBytes;

  CacheShare(int parts) {
    this(parts, parts);
  }

  CacheShare(int parts, int partsForFirstBytes) {
    this.parts = parts;
    this.partsForFirstBytes = partsForFirstBytes;
  }

  long of(long heapRoom) {
    long part = heapRoom / PARTS;
    return Math.max(part * parts, Math.min(FIRST_BYTES, part * partsForFirstBytes));
  }
}
