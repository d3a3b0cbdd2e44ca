package io.halite.build;

import static java.util.Objects.requireNonNull;

import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import io.halite.table.RowSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;

/**
 * Records neighbouring slices of one kept file as one, wherever no run tells them apart. A model's
 * record of a log thus shrinks as the log is compacted and its own runs are merged.
 */
final class JoinedSlices {
  private static final int UNBUILT = -1;

  private final Dataflow dataflow;
  private final Map<FileVersion, List<SegmentRange>> ranges = new HashMap<>();

  /** For each file and each segment that it has rows in, the number of the run that has them. */
  private final Map<FileVersion, Map<SegmentRange, Integer>> holders = new HashMap<>();

  private final Map<FileVersion, FileVersion> joined = new HashMap<>();

  private JoinedSlices(Dataflow dataflow) {
    this.dataflow = dataflow;
    NavigableSet<SegmentRange> segments =
        new TreeSet<>(Lists.map(dataflow.segments(), Segment::range));
    for (FactFile file : dataflow.files()) {
      ranges.put(file.version(), file.ranges());
      for (SegmentRange range : file.ranges()) {
        SegmentRange segment = Objects.requireNonNullElse(range.enclosingIn(segments), range);
        holdersOf(file.version()).put(segment, UNBUILT);
      }
    }
    for (Segment segment : dataflow.segments()) {
      for (int run = 0; run < segment.runs().size(); run++) {
        for (FileVersion file : segment.runs().get(run).factFiles()) {
          holdersOf(file).put(segment.range(), run);
        }
      }
    }
  }

  /** {@code files} are the fact table's, as they were cut for the build that made the dataflow. */
  static Dataflow of(Dataflow dataflow, List<SourceFile> files) {
    return new JoinedSlices(dataflow).join(files);
  }

  private Dataflow join(List<SourceFile> files) {
    List<SourceFile> group = new ArrayList<>();
    Map<SegmentRange, Integer> shared = new HashMap<>();
    for (SourceFile file : files) {
      boolean recorded = ranges.containsKey(file.version());
      Map<SegmentRange, Integer> own = holdersOf(file.version());
      if (!recorded
          || (!group.isEmpty() && !group.get(0).underlying().equals(file.underlying()))
          || !own.entrySet().stream()
              .allMatch(e -> shared.getOrDefault(e.getKey(), e.getValue()).equals(e.getValue()))) {
        close(group);
        shared.clear();
      }
      if (recorded) {
        group.add(file);
        shared.putAll(own);
      }
    }
    close(group);
    return joined.isEmpty() ? dataflow : rewritten();
  }

  private void close(List<SourceFile> group) {
    if (group.size() > 1) {
      List<FileVersion> slices = Lists.map(group, SourceFile::version);
      RowSpan first = requireNonNull(RowSpan.of(slices.get(0)));
      RowSpan last = requireNonNull(RowSpan.of(slices.get(slices.size() - 1)));
      FileVersion whole =
          new RowSpan(first.keptId(), first.from(), last.to())
              .toVersion(slices.stream().mapToLong(FileVersion::size).sum());
      NavigableSet<SegmentRange> all = new TreeSet<>();
      for (FileVersion slice : slices) {
        joined.put(slice, whole);
        all.addAll(requireNonNull(ranges.get(slice)));
      }
      ranges.put(whole, List.copyOf(all));
    }
    group.clear();
  }

  private Dataflow rewritten() {
    List<FactFile> files =
        Lists.map(
            renamed(Lists.map(dataflow.files(), FactFile::version)),
            version -> new FactFile(version, requireNonNull(ranges.get(version))));
    List<Segment> segments =
        Lists.map(dataflow.segments(), s -> s.withRuns(Lists.map(s.runs(), this::renamed)));
    return new Dataflow(
        dataflow.fingerprint(), files, segments, dataflow.lookups(), dataflow.dictionaries());
  }

  private Run renamed(Run run) {
    return run.withFactFiles(renamed(run.factFiles()));
  }

  private List<FileVersion> renamed(List<FileVersion> files) {
    return files.stream().map(file -> joined.getOrDefault(file, file)).distinct().toList();
  }

  private Map<SegmentRange, Integer> holdersOf(FileVersion file) {
    return holders.computeIfAbsent(file, absent -> new HashMap<>());
  }
}
