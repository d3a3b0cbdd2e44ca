package io.halite.engine.tablet;

import com.google.common.math.LongMath;
import java.util.ArrayList;
import java.util.List;

/** The shape of a serving tree. Its depth counts the levels that merge, so 1 is the root alone. */
public final class Tree {
  public static final int AUTO = 0;
  public static final int MOST_DEPTH = 8;

  /** A level costs a stage, which pays only once one node would merge more than this. */
  private static final int AUTO_FAN_IN = 256;

  private Tree() {}

  /**
   * How many nodes each level between the tablets and the root has, from the bottom up. There are
   * fewer levels than asked if the tablets are too few to fill them.
   */
  public static List<Integer> widths(int tablets, int depth) {
    int levels = depth == AUTO ? 1 : depth;
    while (depth == AUTO && LongMath.saturatedPow(AUTO_FAN_IN, levels) < tablets) {
      levels++;
    }
    List<Integer> widths = new ArrayList<>();
    for (int below = tablets; levels > 1 && below > 2; levels--) {
      int fanIn = 2;
      while (LongMath.saturatedPow(fanIn, levels) < below) {
        fanIn++;
      }
      below = (below + fanIn - 1) / fanIn;
      widths.add(below);
    }
    return widths;
  }
}
