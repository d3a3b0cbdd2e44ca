package io.halite.engine.hash;

import java.util.Arrays;

/** Numbers distinct rows of a fixed number of longs, in order of arrival. */
final class RowIndex {
  private static final int PAGE_BITS = 8;
  private static final int PAGE_ROWS = 1 << PAGE_BITS;

  private final int width;
  private final HashSlots slots = new HashSlots();

  /** A row's words lie together, so comparing it misses the caches once. Growing copies none. */
  private long[][] pages = new long[1][];

  @SuppressWarnings("UnusedVariable") // The compiler would drop loads that have no effect.
  private long prefetched;

  RowIndex(int width) {
    this.width = width;
  }

  int size() {
    return slots.size();
  }

  long bytes() {
    return slots.bytes() + (long) Long.BYTES * width * ((long) size() + PAGE_ROWS);
  }

  /**
   * Writes each row's number to {@code ids}, given the rows' first words, their second, and so on.
   */
  void add(long[][] words, int count, int[] ids) {
    int tile = Math.min(count, HashSlots.TILE);
    long[] mixed = new long[tile];
    int[] hashes = new int[tile];
    int[] likely = new int[tile];
    int[] pending = new int[tile];
    for (int from = 0; from < count; from += tile) {
      int length = Math.min(tile, count - from);
      hash(words, from, length, mixed, hashes);
      slots.guess(hashes, length, likely, pending);
      prefetch(likely, length);
      for (int i = 0; i < length; i++) {
        ids[from + i] = addOne(words, from + i, hashes[i]);
      }
    }
  }

  /** One word of each of the rows numbered {@code from} up to {@code to}. */
  long[] words(int word, int from, int to) {
    long[] words = new long[to - from];
    for (int id = from; id < to; id++) {
      words[id - from] = pages[id >>> PAGE_BITS][offset(id) + word];
    }
    return words;
  }

  private static void hash(long[][] words, int from, int count, long[] mixed, int[] hashes) {
    Arrays.fill(mixed, 0);
    for (long[] column : words) {
      for (int i = 0; i < count; i++) {
        mixed[i] = HashSlots.mix(mixed[i] * HashSlots.MULTIPLIER, column[from + i]);
      }
    }
    for (int i = 0; i < count; i++) {
      hashes[i] = HashSlots.finish(mixed[i]);
    }
  }

  private void prefetch(int[] likely, int count) {
    long loaded = 0;
    for (int i = 0; i < count; i++) {
      int id = likely[i];
      loaded += id < 0 ? 0 : pages[id >>> PAGE_BITS][offset(id)];
    }
    prefetched = loaded;
  }

  private int addOne(long[][] words, int row, int hash) {
    for (int slot = slots.first(hash); slots.idAt(slot) >= 0; slot = slots.next(slot, hash)) {
      if (isAt(slots.idAt(slot), words, row)) {
        return slots.idAt(slot);
      }
    }
    int id = size();
    long[] page = pageToFill(id);
    for (int word = 0, at = offset(id); word < width; word++) {
      page[at + word] = words[word][row];
    }
    slots.put(hash, id);
    return id;
  }

  private boolean isAt(int id, long[][] words, int row) {
    long[] page = pages[id >>> PAGE_BITS];
    long differences = 0;
    for (int word = 0, at = offset(id); word < width; word++) {
      differences |= page[at + word] ^ words[word][row];
    }
    return differences == 0;
  }

  private long[] pageToFill(int id) {
    int page = id >>> PAGE_BITS;
    if (offset(id) == 0) {
      pages = page < pages.length ? pages : Arrays.copyOf(pages, 2 * page);
      pages[page] = new long[PAGE_ROWS * width];
    }
    return pages[page];
  }

  private int offset(int id) {
    return (id & (PAGE_ROWS - 1)) * width;
  }
}
