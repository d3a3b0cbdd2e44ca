package io.halite.segment;

import java.util.List;

/**
 * The built rows of one range. No fact file version is in two of its runs.
 *
 * @param frozen its runs are the range's rows, whatever the source files hold now
 */
public record Segment(SegmentRange range, List<Run> runs, boolean frozen) {
  public Segment {
    runs = List.copyOf(runs);
  }

  /** Frozen times that had no rows, or none but those of segments with second-level values. */
  public static Segment frozenEmpty(SegmentRange period) {
    return new Segment(period, List.of(), true);
  }

  public boolean isEmpty() {
    return runs.isEmpty();
  }

  /** This same object if nothing changes, which spares commits and caches. */
  public Segment withRuns(List<Run> replacement) {
    return replacement.equals(runs) ? this : new Segment(range, replacement, frozen);
  }

  public Segment withFrozen(boolean wanted) {
    return wanted == frozen ? this : new Segment(range, runs, wanted);
  }
}
