package io.halite.build;

import static java.util.stream.Collectors.toSet;

import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * Gives runs the files that theirs were compacted into, without reading either, so that they stay
 * fresh once the earlier files are gone. Which new file has which row is not known, so each is
 * taken to have rows wherever any of the earlier ones had.
 */
final class CompactedFiles {
  private final NavigableMap<SegmentRange, Segment> segments = new TreeMap<>();
  private final Map<FileVersion, List<SegmentRange>> ranges = new HashMap<>();

  private CompactedFiles(Dataflow dataflow) {
    dataflow.segments().forEach(segment -> segments.put(segment.range(), segment));
    dataflow.files().forEach(file -> ranges.put(file.version(), file.ranges()));
  }

  /** The compactions are oldest first. */
  static Dataflow adopt(Dataflow dataflow, List<Compaction> compactions) {
    if (compactions.isEmpty()) {
      return dataflow;
    }
    CompactedFiles next = new CompactedFiles(dataflow);
    compactions.forEach(next::adopt);
    return new Dataflow(
        dataflow.fingerprint(),
        next.ranges.entrySet().stream()
            .map(file -> new FactFile(file.getKey(), file.getValue()))
            .sorted(Draft.FILE_ORDER)
            .toList(),
        List.copyOf(next.segments.values()),
        dataflow.lookups(),
        dataflow.dictionaries());
  }

  /** The versions that some compactions replaced. */
  static Set<FileVersion> replaced(List<Compaction> compactions) {
    return compactions.stream()
        .flatMap(compaction -> compaction.before().stream())
        .map(SourceFile::version)
        .collect(toSet());
  }

  private void adopt(Compaction compaction) {
    Set<FileVersion> before = replaced(List.of(compaction));
    if (!ranges.keySet().containsAll(before)) {
      return;
    }
    Set<SegmentRange> all = new TreeSet<>();
    Map<SegmentRange, Set<FileVersion>> bySegment = new HashMap<>();
    for (FileVersion file : before) {
      for (SegmentRange range : ranges.getOrDefault(file, List.of())) {
        all.add(range);
        SegmentRange segment = range.enclosingIn(segments.navigableKeySet());
        if (segment != null) {
          bySegment.computeIfAbsent(segment, absent -> new HashSet<>()).add(file);
        }
      }
    }
    // A new file's rows in a segment cannot be told apart, so one run must have all, or none any.
    for (Segment segment : segments.values()) {
      List<Run> holders = holders(segment, before);
      if (holders.size() > 1
          || (holders.size() == 1
              && !Set.copyOf(holders.get(0).factFiles())
                  .containsAll(bySegment.getOrDefault(segment.range(), Set.of())))) {
        return;
      }
    }
    List<FileVersion> after = Lists.map(compaction.after(), SourceFile::version);
    if (after.isEmpty()) {
      return; // Files whose rows were all deleted. A run must name some file.
    }
    segments.replaceAll(
        (range, segment) ->
            segment.withRuns(Lists.map(segment.runs(), run -> rename(run, before, after))));
    ranges.keySet().removeAll(before);
    after.forEach(file -> ranges.put(file, List.copyOf(all)));
  }

  /** The runs that have rows of any of these files. */
  static List<Run> holders(Segment segment, Set<FileVersion> files) {
    return Lists.filter(segment.runs(), run -> run.factFiles().stream().anyMatch(files::contains));
  }

  private static Run rename(Run run, Set<FileVersion> before, List<FileVersion> after) {
    List<FileVersion> files = new ArrayList<>(run.factFiles());
    if (!files.removeIf(before::contains)) {
      return run;
    }
    files.addAll(after);
    files.sort(Comparator.comparing(FileVersion::path));
    return run.withFactFiles(files);
  }
}
