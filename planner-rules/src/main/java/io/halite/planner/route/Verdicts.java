package io.halite.planner.route;

import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Every decision that routing takes from a run's values before it ranks layouts. If two runs have
 * equal ones, a route that is right for one is right for the other. Equal ones are one object.
 *
 * @param models of those whose route depends on values; null for one that refuses
 */
public record Verdicts(List<@Nullable OfModel> models) {
  private static final Interner<Verdicts> KNOWN = Interners.newWeakInterner();

  /** Of a route that depends on no values. */
  public static final Verdicts NONE = of(List.of());

  /**
   * Conjuncts are named by their positions.
   *
   * @param isBuilt whether runs hold all the rows that are wanted
   * @param remaining the conjuncts that the model's own filter does not settle
   * @param undecided for each run, the conjuncts that its bounds do not settle; null if it is
   *     pruned
   */
  record OfModel(
      boolean isBuilt, List<Integer> remaining, List<@Nullable List<Integer>> undecided) {}

  static Verdicts of(List<@Nullable OfModel> models) {
    return KNOWN.intern(new Verdicts(models));
  }
}
