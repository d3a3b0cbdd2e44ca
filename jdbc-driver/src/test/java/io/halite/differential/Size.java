package io.halite.differential;

import com.google.common.collect.ImmutableList;

/** How many rows a trial's tables have. The larger they are, the fewer queries it asks. */
enum Size {
  FEW(400, ImmutableList.of(), 0),
  CROWD(100, ImmutableList.of(300, 3_000, 6_000, 40_000), 2_000),
  /** Enough for groups that outgrow the processor's caches, and for cubes that threads share. */
  THRONG(40, ImmutableList.of(90_000, 150_000), 30_000);

  private static final int SEEDS_PER_CROWD = 4;
  private static final int SEEDS_PER_THRONG = 32;

  final int queries;

  /** How many rows a fact file may have. */
  final ImmutableList<Integer> sales;

  final int people;

  Size(int queries, ImmutableList<Integer> sales, int people) {
    this.queries = queries;
    this.sales = sales;
    this.people = people;
  }

  /** {@code -Dsize} gives every seed the same. */
  static Size of(long seed) {
    String chosen = System.getProperty("size");
    if (chosen != null) {
      return valueOf(chosen);
    }
    if (seed % SEEDS_PER_THRONG == 0) {
      return THRONG;
    }
    return seed % SEEDS_PER_CROWD == 0 ? CROWD : FEW;
  }

  /** The seed after the last that is needed to ask about so many queries. */
  static long endOfSeeds(long first, long queries) {
    long seed = first;
    for (long asked = 0; asked < queries; seed++) {
      asked += of(seed).queries;
    }
    return seed;
  }
}
