package io.halite.planner.route;

import io.halite.planner.logical.Lists;
import io.halite.planner.route.CubeState.FreshRun;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.SegmentRange;
import io.halite.table.FileVersion;
import io.halite.table.RowSpan;
import java.util.Collections;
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

/** Which rows of which fact files one model's frozen runs have. */
final class FrozenFiles {
  private static final Comparator<RowSpan> SPAN_ORDER =
      Comparator.comparing(RowSpan::keptId)
          .thenComparingLong(RowSpan::from)
          .thenComparingLong(RowSpan::to);

  // For each file that the model has read, the ranges with rows of it that no frozen run has.
  private final Map<FileVersion, List<SegmentRange>> openByFile = new HashMap<>();
  private final NavigableMap<RowSpan, List<SegmentRange>> openBySpan = new TreeMap<>(SPAN_ORDER);

  FrozenFiles(List<FactFile> read, List<FreshRun> runs) {
    Map<FileVersion, NavigableSet<SegmentRange>> frozen = new HashMap<>();
    for (FreshRun run : Lists.filter(runs, FreshRun::frozen)) {
      for (FileVersion file : run.run().factFiles()) {
        frozen.computeIfAbsent(file, absent -> new TreeSet<>()).add(run.range());
      }
    }
    for (FactFile file : read) {
      NavigableSet<SegmentRange> held =
          frozen.getOrDefault(file.version(), Collections.emptyNavigableSet());
      List<SegmentRange> open = Lists.filter(file.ranges(), r -> r.enclosingIn(held) == null);
      RowSpan span = RowSpan.of(file.version());
      if (span == null) {
        openByFile.put(identity(file.version()), open);
      } else {
        openBySpan.put(span, open);
      }
    }
  }

  /** Whether they have all the rows that another model's run has of files which are gone. */
  boolean haveLostRowsOf(FreshRun run) {
    Set<FileVersion> gone = new HashSet<>(run.run().factFiles());
    run.files().forEach(file -> gone.remove(file.version()));
    return gone.stream().allMatch(file -> have(file, run.range()));
  }

  private boolean have(FileVersion file, SegmentRange range) {
    RowSpan span = RowSpan.of(file);
    if (span == null) {
      List<SegmentRange> open = openByFile.get(identity(file));
      return open != null && open.stream().noneMatch(range::overlaps);
    }
    // Each model cuts a log where its own builds found the end.
    for (long row = span.from(); row < span.to(); ) {
      long end = endOfHeldRows(span.keptId(), row, range);
      if (end == row) {
        return false;
      }
      row = end;
    }
    return true;
  }

  /** The end of a span around this row whose rows in the range are frozen; or else the row. */
  private long endOfHeldRows(String keptId, long row, SegmentRange range) {
    RowSpan first = new RowSpan(keptId, 0, 0);
    RowSpan last = new RowSpan(keptId, row, Long.MAX_VALUE);
    for (Map.Entry<RowSpan, List<SegmentRange>> span :
        openBySpan.subMap(first, true, last, true).descendingMap().entrySet()) {
      if (span.getKey().to() > row && span.getValue().stream().noneMatch(range::overlaps)) {
        return span.getKey().to();
      }
    }
    return row;
  }

  /** A large file that was only touched has the new version in just the models built since. */
  private static FileVersion identity(FileVersion file) {
    return file.seal() == null
        ? file
        : new FileVersion(file.path(), file.size(), file.modifiedNanos(), file.seal());
  }
}
