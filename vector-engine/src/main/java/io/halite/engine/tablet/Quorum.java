package io.halite.engine.tablet;

import java.util.ArrayList;
import java.util.List;

/**
 * The tablets that are in, and whether they are enough. The share must hold of their rows too, or
 * one huge file among many small ones could be left out.
 */
public final class Quorum {
  public static final double WHOLE = 100;

  private static final int MOST_TABLETS_WANTED = 2000;

  private final List<Tablet> tablets;
  private final double wanted;
  private final long allRows;
  private final List<Integer> counted = new ArrayList<>();
  private long rows;

  public Quorum(List<Tablet> tablets, double percent) {
    this.tablets = tablets;
    wanted = percent;
    allRows = tablets.stream().mapToLong(Tablet::rows).sum();
  }

  /** Into how many a scan must be cut for any two to be spared. */
  public static int tabletsWanted(double percent) {
    return percent == WHOLE
        ? 1
        : (int) Math.min(MOST_TABLETS_WANTED, Math.ceil(2 * WHOLE / (WHOLE - percent)));
  }

  /** Whether it could be met with a tablet missing. */
  public boolean sparesAny() {
    return tablets.stream().anyMatch(one -> suffice(tablets.size() - 1, allRows - one.rows()));
  }

  public void add(int tablet) {
    counted.add(tablet);
    rows += tablets.get(tablet).rows();
  }

  public boolean isMet() {
    return counted.size() == tablets.size() || suffice(counted.size(), rows);
  }

  private boolean suffice(int count, long theirRows) {
    return WHOLE * count >= wanted * tablets.size()
        && WHOLE * (double) theirRows >= wanted * (double) allRows;
  }

  /** Their numbers. */
  public List<Integer> counted() {
    return counted;
  }

  /** The lesser of the two shares, rounded down to two decimals. */
  public double percent() {
    long ofTablets = 10_000L * counted.size() / tablets.size();
    return (double) Math.min(ofTablets, allRows == 0 ? ofTablets : 10_000 * rows / allRows) / 100;
  }
}
