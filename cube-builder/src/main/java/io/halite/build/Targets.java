package io.halite.build;

import io.halite.segment.SegmentRange;
import io.halite.table.FileVersion;
import java.io.Serializable;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;

/**
 * Which of the fact files' rows a build wants, and the run that each goes into.
 *
 * @param covered the rows that are in a run which stays
 * @param donors the number of each run that is being made again for a new layout's sake
 */
record Targets(
    Scope scope,
    NavigableSet<SegmentRange> segments,
    Set<SegmentRange> frozen,
    Set<Pair> covered,
    Map<Pair, Integer> donors)
    implements Serializable {
  /** A file's rows in one segment. */
  record Pair(FileVersion file, SegmentRange range) implements Serializable {}

  /**
   * The run that a file's rows go into.
   *
   * @param donor -1 if it has none
   */
  record Target(SegmentRange range, int donor) implements Serializable {}

  /** The range of the segment that takes the rows of a day, month or year, which may be merged. */
  SegmentRange segmentOf(SegmentRange range) {
    return Objects.requireNonNullElse(range.enclosingIn(segments), range);
  }

  Target targetOf(FileVersion file, SegmentRange range) {
    SegmentRange segment = segmentOf(range);
    return new Target(segment, donors.getOrDefault(new Pair(file, segment), -1));
  }

  /** Whether a file's rows in a range belong in a new run. */
  boolean wants(FileVersion file, SegmentRange range) {
    SegmentRange target = segmentOf(range);
    return scope.builds(target)
        && !scope.expires(target)
        && !frozen.contains(target)
        && !covered.contains(new Pair(file, target));
  }

  /** Less all that it knows of other files. */
  Targets of(Set<FileVersion> files) {
    Set<Pair> ownCovered = new HashSet<>(covered);
    ownCovered.removeIf(pair -> !files.contains(pair.file));
    Map<Pair, Integer> ownDonors = new HashMap<>(donors);
    ownDonors.keySet().removeIf(pair -> !files.contains(pair.file));
    return new Targets(scope, segments, frozen, ownCovered, ownDonors);
  }
}
