package io.halite.build;

import com.google.common.collect.Sets;
import io.halite.build.BuildPlan.Placed;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.segment.Dataflow;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A model's segments as a build changes them. It can be committed at any point: a segment loses the
 * runs that are being replaced when it gains its first new one, so no row is ever in two.
 */
final class Draft {
  static final Comparator<FactFile> FILE_ORDER =
      Comparator.comparing((FactFile file) -> file.version().path())
          .thenComparingLong(file -> file.version().modifiedNanos());

  private final NavigableMap<SegmentRange, Segment> segments;
  private final Set<Run> replaced;
  private final Freshness sources;
  private final Map<FileVersion, List<SegmentRange>> ranges = new HashMap<>();
  private final Set<SegmentRange> built = new HashSet<>();

  /** The ranges whose built rows came only from files that have vanished. */
  private final NavigableSet<SegmentRange> orphaned = new TreeSet<>();

  /** The undated ranges that have rows of a file which was removed after its dates were frozen. */
  private final Set<SegmentRange> agedOut = new HashSet<>();

  Draft(BuildPlan plan, Dataflow base, Freshness sources) {
    segments = new TreeMap<>(plan.segments);
    replaced = plan.replaced;
    this.sources = sources;
    base.files().forEach(file -> ranges.put(file.version(), file.ranges()));
    for (Segment segment : segments.values()) {
      if (segment.runs().stream().anyMatch(replaced::contains)) {
        findOrphaned(segment);
      }
    }
    if (!orphaned.isEmpty()) {
      orphaned.removeAll(currentRanges());
    }
    findAgedOut();
  }

  /** Records the ranges of a file that has been read to its end. */
  void learn(FileVersion file, List<SegmentRange> found) {
    ranges.put(file, found);
    found.forEach(orphaned::remove);
  }

  /** As far as the files read so far show, the ranges that would be lost with the replaced runs. */
  List<SegmentRange> orphaned() {
    return Sets.union(orphaned, agedOut).stream().sorted().toList();
  }

  /** Those of a file's ranges that lie within another. */
  private List<SegmentRange> rangesOf(FileVersion file, SegmentRange within) {
    return Lists.filter(ranges.getOrDefault(file, List.of()), within::encloses);
  }

  /** Every range that one of today's files is known to have rows in. */
  NavigableSet<SegmentRange> currentRanges() {
    NavigableSet<SegmentRange> current = new TreeSet<>();
    for (SourceFile file : sources.factFiles()) {
      current.addAll(ranges.getOrDefault(file.version(), List.of()));
    }
    return current;
  }

  /** The frozen segments whose rows today's fact and lookup files may not give again. */
  Set<SegmentRange> diverged() {
    NavigableMap<SegmentRange, Set<FileVersion>> held = new TreeMap<>();
    Set<SegmentRange> diverged = new HashSet<>();
    for (Segment segment : Lists.filter(segments(), s -> s.frozen() && !s.isEmpty())) {
      Set<FileVersion> files = new HashSet<>();
      segment.runs().forEach(run -> files.addAll(run.factFiles()));
      held.put(segment.range(), files);
      if (sources.lacksLookup()
          || segment.runs().stream().anyMatch(Run::outdated)
          || files.stream().anyMatch(file -> sources.current(file) == null)) {
        diverged.add(segment.range());
      }
    }
    for (SourceFile file : held.isEmpty() ? List.<SourceFile>of() : sources.factFiles()) {
      List<SegmentRange> own = ranges.get(file.version());
      if (own == null) {
        // A file that was not read may have rows anywhere.
        return held.keySet();
      }
      for (SegmentRange range : own) {
        SegmentRange segment = range.enclosingIn(held.navigableKeySet());
        if (segment != null && !held.getOrDefault(segment, Set.of()).contains(file.version())) {
          diverged.add(segment);
        }
      }
    }
    return diverged;
  }

  void add(Placed made) {
    Segment segment =
        segments.getOrDefault(made.range(), new Segment(made.range(), List.of(), false));
    // The new run may equal one that is being replaced, so the old segment cannot be kept.
    put(new Segment(made.range(), Lists.concat(staying(segment), List.of(made.run())), false));
    built.add(made.range());
  }

  /** Puts a run with more layouts in the place of the one that it was made from. */
  void extend(Placed old, Run extended) {
    segments.computeIfPresent(
        old.range(),
        (range, segment) ->
            segment.withRuns(
                Lists.map(segment.runs(), run -> run.equals(old.run()) ? extended : run)));
    built.add(old.range());
  }

  /** Puts one segment in the place of those that it was merged from. */
  void merge(List<Segment> parts, Segment whole) {
    // Empty segments between the parts go too.
    segments.subMap(parts.get(0).range(), true, parts.get(parts.size() - 1).range(), true).clear();
    put(whole);
    built.add(whole.range());
  }

  /** Puts one run in the place of some of a segment's. */
  void mergeRuns(Segment some, Run whole) {
    segments.computeIfPresent(
        some.range(),
        (range, segment) ->
            segment.withRuns(
                Lists.concat(
                    Lists.filter(segment.runs(), run -> !some.runs().contains(run)),
                    List.of(whole))));
  }

  /** Removes the replaced runs that no new one has displaced. */
  void dropReplaced() {
    segments.replaceAll((range, segment) -> segment.withRuns(staying(segment)));
    segments.values().removeIf(segment -> segment.isEmpty() && !segment.frozen());
  }

  void freeze(Predicate<SegmentRange> wanted) {
    segments.replaceAll(
        (range, segment) -> segment.withFrozen(segment.frozen() || wanted.test(range)));
  }

  /** Freezes the parts of some periods that have no rows, or none outside frozen segments. */
  void freezeEmpty(List<SegmentRange> periods) {
    // A file that was not read may have rows anywhere.
    if (periods.isEmpty()
        || !sources.factFiles().stream().allMatch(file -> ranges.containsKey(file.version()))) {
      return;
    }
    List<SegmentRange> taken = new ArrayList<>(currentRanges());
    // The table may be in the middle of an overwrite if it has no rows, or some files have gone.
    if (taken.isEmpty()) {
      return;
    }
    ranges.forEach(
        (file, own) -> {
          if (sources.hasVanished(file)) {
            taken.addAll(own);
          }
        });
    taken.removeIf(range -> range.enclosingIn(segments.navigableKeySet()) != null);
    segments.forEach(
        (range, segment) -> {
          if (!segment.frozen() || range.values().isEmpty()) {
            taken.add(range);
          }
        });
    for (SegmentRange period : periods) {
      period.minus(taken).forEach(empty -> put(Segment.frozenEmpty(empty)));
    }
  }

  List<Segment> segments() {
    return List.copyOf(segments.values());
  }

  int builtSegments() {
    return (int) segments.keySet().stream().filter(built::contains).count();
  }

  /** Today's files, and any earlier versions that a stale or frozen run still holds. */
  List<FactFile> factFiles() {
    Set<FileVersion> held = new HashSet<>();
    segments.values().forEach(segment -> segment.runs().forEach(r -> held.addAll(r.factFiles())));
    return ranges.entrySet().stream()
        .filter(entry -> held.contains(entry.getKey()) || sources.current(entry.getKey()) != null)
        .map(entry -> new FactFile(entry.getKey(), entry.getValue()))
        .sorted(FILE_ORDER)
        .toList();
  }

  private void put(Segment segment) {
    segments.put(segment.range(), segment);
  }

  private List<Run> staying(Segment segment) {
    return Lists.filter(segment.runs(), run -> !replaced.contains(run));
  }

  /** Undated rows never grow old enough to freeze, and some newer file always has more of them. */
  private void findAgedOut() {
    Set<FileVersion> history = new HashSet<>();
    for (Segment segment : Lists.filter(segments(), Segment::frozen)) {
      segment
          .runs()
          .forEach(run -> history.addAll(Lists.filter(run.factFiles(), sources::hasVanished)));
    }
    for (Segment segment :
        Lists.filter(segments(), s -> s.range().kind() == SegmentRange.Kind.NULLS)) {
      for (Run run : segment.runs()) {
        if (replaced.contains(run)
            && run.factFiles().stream().anyMatch(history::contains)
            && run.layouts().values().stream().anyMatch(layout -> layout.rows() > 0)) {
          agedOut.add(segment.range());
        }
      }
    }
  }

  /** A file that was rewritten is a correction, even if it now has no row in the range. */
  private void findOrphaned(Segment segment) {
    Set<SegmentRange> backed = new HashSet<>();
    for (Run run : segment.runs()) {
      for (FileVersion file : run.factFiles()) {
        (sources.hasVanished(file) ? orphaned : backed).addAll(rangesOf(file, segment.range()));
      }
    }
    backed.forEach(orphaned::remove);
  }
}
