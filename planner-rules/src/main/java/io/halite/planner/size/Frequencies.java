package io.halite.planner.size;

/**
 * How often the groups of a sample occur in it.
 *
 * @param pairs ordered pairs of rows that share a group
 * @param scale the other counts are of one in this many groups
 */
record Frequencies(
    long groups, long once, long twice, long thrice, double rows, double pairs, int scale) {

  /**
   * The groups of the whole, of which the sample has each row with this probability.
   *
   * <p>The rare groups decide how many went unseen. Their sizes are taken to be gamma-distributed
   * (Fisher's model), which spans equal sizes and power laws, and is fitted to the groups that were
   * seen once, twice and three times. New groups then turn up at the rate {@code once × (1 + skew ×
   * t) ^ (−decay / skew)} after {@code t} more samples, and this is its integral.
   */
  double extrapolate(double rate) {
    double further = 1 / rate - 1;
    if (further <= 0 || once == 0) {
      return (double) groups * scale;
    }
    // Where other groups repeat, it may be chance that none was seen exactly twice.
    double decay = 2.0 * (twice + (groups > once ? 1 : 0)) / once;
    double skew = skew(decay);
    double horizon = skew == 0 ? further : Math.log1p(skew * further) / skew;
    double exponent = (skew - decay) * horizon;
    double unseen = once * horizon * (exponent == 0 ? 1 : Math.expm1(exponent) / exponent);
    return (groups + unseen) * scale;
  }

  /** Shrunk towards none by its own standard error, since it is a difference of noisy ratios. */
  private double skew(double decay) {
    double raw = Math.min(1, 3.0 * thrice / (twice + 1) - decay);
    double error = 3 * Math.sqrt(thrice + 1.0) / (twice + 1);
    return raw <= 0 ? 0 : raw * raw * raw / (raw * raw + error * error);
  }

  /** The standard deviation of the groups' sizes over their mean, if there are this many in all. */
  double variation(double allGroups) {
    return rows < 2 ? 0 : Math.sqrt(Math.max(0, allGroups / scale * pairs / rows / (rows - 1) - 1));
  }

  /** Whether more rows would hardly bring a new group. */
  boolean isSaturated() {
    return once * 200 <= groups;
  }
}
