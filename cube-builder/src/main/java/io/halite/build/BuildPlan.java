package io.halite.build;

import com.google.common.collect.Maps;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Sorts a model's runs into kept, extended and removed, and finds what that leaves to be read. */
final class BuildPlan {
  /** A run and its segment's range. */
  record Placed(SegmentRange range, Run run) {}

  /**
   * A fresh run that lacks some layouts, and has others to roll them up from.
   *
   * @param built the layouts that it has
   * @param wanted the indexes that lack one
   */
  record Extension(Placed placed, List<LayoutEntity> built, List<IndexEntity> wanted) {}

  private record Pair(FileVersion file, SegmentRange range) {}

  final List<Placed> kept = new ArrayList<>();
  final List<Extension> extensions = new ArrayList<>();
  private final Set<Pair> covered = new HashSet<>();
  private final ResolvedModel model;
  private final Freshness sources;
  private final SegmentRange requested;
  private int removed;

  BuildPlan(ResolvedModel model, Dataflow dataflow, Freshness sources, BuildRequest request) {
    this.model = model;
    this.sources = sources;
    requested = request.range();
    for (Segment segment : dataflow.segments()) {
      for (Run run : segment.runs()) {
        Placed placed = new Placed(segment.range(), run);
        if (!run.fingerprint().equals(model.fingerprint())) {
          // Its range may be of another size than today's, so it goes even if not asked for.
          removed++;
        } else if (!requested.overlaps(segment.range())) {
          kept.add(placed);
        } else if (!request.force() && sources.isFresh(run) && keepOrExtend(placed)) {
          run.factFiles().forEach(file -> covered.add(new Pair(file, segment.range())));
        } else {
          removed++;
        }
      }
    }
  }

  int removedRuns() {
    return removed;
  }

  /**
   * The dictionaries that must go on. A run outside the request may still hold a layout of an
   * earlier definition, which an edit can bring back.
   */
  Map<String, List<DataFile>> dictionaries(Dataflow dataflow) {
    if (kept.isEmpty() && extensions.isEmpty()) {
      return Map.of();
    }
    List<String> inUse =
        Lists.map(model.model().measures(), measure -> model.dictionaryName(measure.id()));
    return Maps.filterKeys(
        dataflow.dictionaries(),
        name -> inUse.contains(name) || !requested.equals(SegmentRange.ALL));
  }

  /** Whether a file's rows in a range belong in a new run. */
  boolean wants(SourceFile file, SegmentRange range) {
    return requested.overlaps(range) && !covered.contains(new Pair(file.version(), range));
  }

  /** A file that no build has seen is always among them, so that its ranges become known. */
  List<SourceFile> filesToRead() {
    return Lists.filter(
        sources.factFiles(),
        file -> {
          List<SegmentRange> ranges = sources.rangesOf(file);
          return ranges == null || ranges.stream().anyMatch(range -> wants(file, range));
        });
  }

  /** Returns false if only the source can give what the run lacks. */
  private boolean keepOrExtend(Placed placed) {
    List<LayoutEntity> built = new ArrayList<>();
    List<IndexEntity> parents = new ArrayList<>();
    List<IndexEntity> wanted = new ArrayList<>();
    for (IndexEntity index : model.model().indexPlan().indexes()) {
      List<LayoutEntity> present =
          Lists.filter(index.layouts(), layout -> sources.filesOf(placed.run(), layout) != null);
      built.addAll(present);
      if (!present.isEmpty()) {
        parents.add(index);
      }
      if (present.size() < index.layouts().size()) {
        wanted.add(index);
      }
    }
    if (wanted.isEmpty()) {
      kept.add(placed);
    } else if (wanted.stream().allMatch(index -> parents.stream().anyMatch(p -> p.covers(index)))) {
      extensions.add(new Extension(placed, built, wanted));
    } else {
      return false;
    }
    return true;
  }
}
