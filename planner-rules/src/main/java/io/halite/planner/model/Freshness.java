package io.halite.planner.model;

import io.halite.model.LayoutEntity;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A model's source files at one moment, and which of its runs still stand for them. */
public final class Freshness {
  private final ResolvedModel model;
  private final List<SourceFile> factFiles;
  private final List<List<SourceFile>> lookupFiles = new ArrayList<>();
  private final Map<String, SourceFile> factFilesByPath = new HashMap<>();
  private final Map<String, List<SegmentRange>> rangesByPath = new HashMap<>();

  /** {@code listing} gives a table's current files. */
  public Freshness(
      ResolvedModel model, Dataflow dataflow, Function<ExternalTable, List<SourceFile>> listing) {
    this.model = model;
    this.factFiles = listing.apply(model.fact().table());
    model
        .flat()
        .lookups()
        .forEach(lookup -> lookupFiles.add(listing.apply(lookup.member().table())));
    factFiles.forEach(file -> factFilesByPath.put(file.version().path(), file));
    if (dataflow.fingerprint().equals(model.fingerprint())) {
      for (Dataflow.FactFile known : dataflow.files()) {
        if (current(known.version()) != null) {
          rangesByPath.put(known.version().path(), known.ranges());
        }
      }
    }
  }

  public List<SourceFile> factFiles() {
    return factFiles;
  }

  /** The files of the lookup at this position in the flat table. */
  public List<SourceFile> lookupFiles(int lookup) {
    return lookupFiles.get(lookup);
  }

  /** The fact file that still has this recorded version, if any. */
  public @Nullable SourceFile current(FileVersion recorded) {
    SourceFile file = factFilesByPath.get(recorded.path());
    return file != null && isSame(recorded, file) ? file : null;
  }

  /** Every range that a current fact file has rows in; null if no build has read this version. */
  public @Nullable List<SegmentRange> rangesOf(SourceFile factFile) {
    return rangesByPath.get(factFile.version().path());
  }

  /** Whether building the run again from today's files and definitions would give the same rows. */
  public boolean isFresh(Run run) {
    if (!run.fingerprint().equals(model.fingerprint())) {
      return false;
    }
    for (int i = 0; i < lookupFiles.size(); i++) {
      if (!areSame(run.joins().get(i).files(), lookupFiles.get(i))) {
        return false;
      }
    }
    return run.factFiles().stream().allMatch(version -> current(version) != null);
  }

  /** The run's files for a layout, unless it has none or they hold other columns than today's. */
  public @Nullable LayoutFiles filesOf(Run run, LayoutEntity layout) {
    LayoutFiles files = run.layouts().get(layout.id());
    return files != null && files.fingerprint().equals(model.fingerprint(layout)) ? files : null;
  }

  private boolean areSame(List<FileVersion> recorded, List<SourceFile> files) {
    if (recorded.size() != files.size()) {
      return false;
    }
    for (int i = 0; i < files.size(); i++) {
      if (!isSame(recorded.get(i), files.get(i))) {
        return false;
      }
    }
    return true;
  }

  private boolean isSame(FileVersion recorded, SourceFile file) {
    return recorded.equals(file.version());
  }
}
