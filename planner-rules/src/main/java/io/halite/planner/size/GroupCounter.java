package io.halite.planner.size;

import java.util.Arrays;
import java.util.List;

/**
 * Counts how often each group occurs in a sample. Past {@link #MAX_GROUPS} it follows only the
 * groups whose hashes start with some zeros, so its table stays in the processor's cache.
 */
final class GroupCounter {
  private static final int MAX_GROUPS = 1 << 16;
  private static final int BLOCK = 2048;

  private final List<int[]> columns;
  private final long[] ranks;
  private final boolean repeatsRanks;
  private final long[] hashes = new long[BLOCK];
  private long[] keys = new long[2 * BLOCK];

  /** The fact rows in each group; zero in a free slot. */
  private int[] counts = new int[keys.length];

  /** If an UNNEST or a join repeats fact rows, a row at which each group was last counted. */
  private int[] lastRows;

  private int size;
  private int zeros;

  GroupCounter(List<int[]> columns, long[] ranks, boolean repeatsRanks) {
    this.columns = columns;
    this.ranks = ranks;
    this.repeatsRanks = repeatsRanks;
    lastRows = new int[repeatsRanks ? keys.length : 0];
  }

  /** Different numbers give different results, which look random. */
  static long scatter(long number) {
    long bits = number * 0x9E3779B97F4A7C15L;
    bits = (bits ^ (bits >>> 31)) * 0xBF58476D1CE4E5B9L;
    return bits ^ (bits >>> 29);
  }

  /** Adds those of some rows whose ranks have none of the {@code skipped} bits. */
  void add(int from, int to, long skipped) {
    for (int start = from; start < to; start += BLOCK) {
      int length = Math.min(BLOCK, to - start);
      Arrays.fill(hashes, 0, length, 1);
      for (int c = 0; c < columns.size(); c++) {
        int[] codes = columns.get(c);
        long factor = scatter(scatter(c + 1L)) | 1;
        for (int i = 0; i < length; i++) {
          hashes[i] += codes[start + i] * factor;
        }
      }
      for (int i = 0; i < length; i++) {
        long hash = scatter(hashes[i]);
        if (isFollowed(hash) && (skipped == 0 || (ranks[start + i] & skipped) == 0)) {
          count(hash, start + i);
        }
      }
    }
  }

  Frequencies frequencies() {
    long[] rare = new long[4];
    double rows = 0;
    double pairs = 0;
    for (int count : counts) {
      rare[count < rare.length ? count : 0]++;
      rows += count;
      pairs += (double) count * (count - 1);
    }
    return new Frequencies(size, rare[1], rare[2], rare[3], rows, pairs, 1 << zeros);
  }

  private boolean isFollowed(long hash) {
    return Long.numberOfLeadingZeros(hash) >= zeros;
  }

  private void count(long hash, int row) {
    int slot = slotOf(hash);
    boolean isNew = counts[slot] == 0;
    if (repeatsRanks) {
      if (!isNew && ranks[lastRows[slot]] == ranks[row]) {
        return;
      }
      lastRows[slot] = row;
    }
    counts[slot]++;
    if (isNew) {
      keys[slot] = hash;
      if (++size > keys.length / 2) {
        makeRoom();
      }
    }
  }

  private int slotOf(long hash) {
    int mask = keys.length - 1;
    int slot = (int) hash & mask;
    while (counts[slot] != 0 && keys[slot] != hash) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private void makeRoom() {
    long[] oldKeys = keys;
    int[] oldCounts = counts;
    int[] oldRows = lastRows;
    zeros += size > MAX_GROUPS ? 1 : 0;
    keys = new long[Math.min(2 * MAX_GROUPS, 8 * oldKeys.length)];
    counts = new int[keys.length];
    lastRows = new int[repeatsRanks ? keys.length : 0];
    size = 0;
    for (int old = 0; old < oldKeys.length; old++) {
      if (oldCounts[old] != 0 && isFollowed(oldKeys[old])) {
        int slot = slotOf(oldKeys[old]);
        keys[slot] = oldKeys[old];
        counts[slot] = oldCounts[old];
        if (repeatsRanks) {
          lastRows[slot] = oldRows[old];
        }
        size++;
      }
    }
  }
}
