package io.halite.segment;

import java.util.List;

/** The built rows of one range. No fact file version is in two of its runs. */
public record Segment(SegmentRange range, List<Run> runs) {
  public Segment {
    runs = List.copyOf(runs);
  }
}
