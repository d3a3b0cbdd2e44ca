package io.halite.planner.advise;

import io.halite.planner.size.Size;
import org.jspecify.annotations.Nullable;

/** An index that the advisor could add, or one that is there. */
sealed interface Proposal permits LayoutProposal, BloomProposal {
  /** What a query would cost with it, and about how many rows that would scan. */
  record Reading(double cost, double rows) {}

  Host host();

  /** Null if it does not serve. */
  @Nullable Reading read(Want want);

  Size size();

  /** No more than {@link #size}, and far quicker to find. */
  double leastBytes();

  /**
   * By how much its saving counts for more, since it would serve more than the queries that were
   * seen.
   */
  default double appeal() {
    return 1;
  }
}
