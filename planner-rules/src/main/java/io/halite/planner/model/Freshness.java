package io.halite.planner.model;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.segment.LookupVersion;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.SourceFile;
import io.halite.storage.kept.Slices;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A model's source files at one moment, and which of its runs still stand for them. */
public final class Freshness {
  private final ResolvedModel model;
  private final List<SourceFile> listedFactFiles;
  private final List<SourceFile> factFiles;
  private final List<Compaction> compactions;
  private final List<List<SourceFile>> lookupFiles = new ArrayList<>();
  private final Map<String, SourceFile> factFilesByPath = new HashMap<>();
  private final Map<String, List<SegmentRange>> rangesByPath = new HashMap<>();
  private final List<LookupChange> lookupChanges = new ArrayList<>();
  private final Set<ExternalTable> gone = new HashSet<>();
  private final Dataflow dataflow;
  private final boolean sameDefinition;

  /** Why a changed lookup was not compared, so that all the runs merely count as stale. */
  private @Nullable HaliteException uncompared;

  /**
   * {@code listing} gives a table's current files. Once there are segments, a location that is gone
   * only means that its files are.
   */
  public Freshness(
      ResolvedModel model,
      Dataflow stored,
      Function<ExternalTable, List<SourceFile>> listing,
      Storage storage) {
    this.model = model;
    sameDefinition = stored.fingerprint().equals(model.fingerprint());
    for (FlatTable.Member member : model.flat().members()) {
      List<SourceFile> files =
          sameDefinition && !stored.segments().isEmpty()
              ? filesUnlessGone(listing, member.table())
              : listing.apply(member.table());
      if (files == null) {
        gone.add(member.table());
      }
      lookupFiles.add(files == null ? List.of() : files);
    }
    listedFactFiles = lookupFiles.remove(0);
    ExternalTable fact = model.fact().table();
    Uncompacted built =
        sameDefinition && fact.format().isManaged() && !gone.contains(fact)
            ? Uncompacted.of(fact, listedFactFiles, stored, storage)
            : new Uncompacted(listedFactFiles, List.of());
    compactions = built.undone();
    factFiles =
        sameDefinition && fact.format().isKept()
            ? Slices.cut(listedFactFiles, Lists.map(stored.files(), Dataflow.FactFile::version))
            : built.files();
    factFiles.forEach(file -> factFilesByPath.put(file.version().path(), file));
    dataflow =
        sameDefinition ? TouchedFiles.recognize(stored, factFiles, lookupFiles, storage) : stored;
    if (sameDefinition) {
      for (int i = 0; i < dataflow.lookups().size(); i++) {
        LookupVersion recorded = dataflow.lookups().get(i);
        if (!isCurrent(i, recorded) && !isGone(model.flat().lookups().get(i).member())) {
          examine(model.lookupChange(i, recorded, lookupFiles.get(i), storage));
        }
      }
      for (Dataflow.FactFile known : dataflow.files()) {
        if (current(known.version()) != null) {
          rangesByPath.put(known.version().path(), known.ranges());
        }
      }
    }
  }

  private void examine(LookupChange change) {
    lookupChanges.add(change);
    try {
      change.examine(dataflow.segments().stream().flatMap(s -> s.runs().stream()).toList());
    } catch (HaliteException failure) {
      // A pinned file may never be as it was listed, and frozen segments must answer all the same.
      if (failure.code() != ErrorCode.CONCURRENT_CHANGE) {
        throw failure;
      }
      uncompared = failure;
    }
  }

  /** Fails unless every run that counts as stale is known to be, and may be recorded so. */
  public void requireCompared() {
    if (uncompared != null) {
      throw uncompared;
    }
  }

  /** A table's files; null if there is nothing at its location. */
  public static @Nullable List<SourceFile> filesUnlessGone(
      Function<ExternalTable, List<SourceFile>> listing, ExternalTable table) {
    try {
      return listing.apply(table);
    } catch (HaliteException e) {
      if (FileErrors.isGone(e)) {
        return null;
      }
      throw e;
    }
  }

  /** The stored one, with today's versions of the files that were only touched or copied. */
  public Dataflow dataflow() {
    return dataflow;
  }

  /** Whether there is nothing at a table's location. */
  public boolean isGone(FlatTable.Member member) {
    return !gone.isEmpty() && gone.contains(member.table());
  }

  /** Whether a lookup's location is gone, so that no row can be joined. */
  public boolean lacksLookup() {
    return !gone.isEmpty() && model.flat().lookups().stream().anyMatch(l -> isGone(l.member()));
  }

  /** Whether a lookup that had files at the last build has none now. */
  public boolean hasEmptiedLookup() {
    return IntStream.range(0, sameDefinition ? dataflow.lookups().size() : 0)
        .anyMatch(
            i -> lookupFiles.get(i).isEmpty() && !dataflow.lookups().get(i).files().isEmpty());
  }

  /** The fact table's rows, as far as possible in the files that were built. */
  public List<SourceFile> factFiles() {
    return factFiles;
  }

  /** The same rows, in the files that the table has now. */
  public List<SourceFile> listedFactFiles() {
    return listedFactFiles;
  }

  /** What leads from {@link #factFiles} to {@link #listedFactFiles}, oldest first. */
  public List<Compaction> compactions() {
    return compactions;
  }

  /** The files of the lookup at this position in the flat table. */
  public List<SourceFile> lookupFiles(int lookup) {
    return lookupFiles.get(lookup);
  }

  /** The fact file that still has this recorded version, if any. */
  public @Nullable SourceFile current(FileVersion recorded) {
    SourceFile file = factFilesByPath.get(recorded.path());
    return file != null && recorded.equals(file.version()) ? file : null;
  }

  /** Every range that a current fact file has rows in; null if no build has read this version. */
  public @Nullable List<SegmentRange> rangesOf(SourceFile factFile) {
    return rangesByPath.get(factFile.version().path());
  }

  /** Whether no version of a fact file is left at its path. */
  public boolean hasVanished(FileVersion recorded) {
    // A snapshot's rows go only when their source has corrected them.
    FileFormat format = model.fact().table().format();
    return (!format.isKept() || format.isStream()) && !factFilesByPath.containsKey(recorded.path());
  }

  /** Whether building a segment again would lose the rows of a file that is gone. */
  public boolean hasLostFile(Segment segment) {
    return hasEmptiedLookup()
        || segment.runs().stream()
            .anyMatch(
                run -> run.factFiles().stream().anyMatch(this::hasVanished) || hasLostLookup(run));
  }

  /** Whether the run had rows of a lookup that an earlier build has already found with no files. */
  private boolean hasLostLookup(Run run) {
    return run.outdated()
        && run.fingerprint().equals(model.fingerprint())
        && IntStream.range(0, lookupFiles.size())
            .anyMatch(
                i ->
                    lookupFiles.get(i).isEmpty()
                        && !Digest.OF_NO_ROW.equals(run.joins().get(i).digest()));
  }

  /**
   * Whether a segment's runs stand for its range, fresh or not, and the source does not. Layouts
   * outlast their fingerprint only if no edit changed it, and their rows are then still wanted.
   */
  public boolean isFrozen(Segment segment) {
    return segment.frozen()
        && (sameDefinition || segment.runs().stream().anyMatch(run -> !run.layouts().isEmpty()));
  }

  /** Whether building the run again from today's files and definitions would give the same rows. */
  public boolean isFresh(Run run) {
    return run.fingerprint().equals(model.fingerprint())
        && !run.outdated()
        && run.factFiles().stream().allMatch(version -> current(version) != null)
        && !lacksLookup()
        && lookupsHold(run);
  }

  /**
   * Whether each key that the run looked up has the rows that it had, in the lookups that are left.
   */
  public boolean lookupsHold(Run run) {
    for (LookupChange change : lookupChanges) {
      if (change.touches(run)) {
        return false;
      }
    }
    return true;
  }

  /** Whether a recorded version has today's files of the lookup at this position. */
  public boolean isCurrent(int lookup, LookupVersion recorded) {
    return recorded.files().equals(Lists.map(lookupFiles.get(lookup), SourceFile::version));
  }

  /** See {@link ResolvedModel#filesOf}. */
  public @Nullable LayoutFiles filesOf(Run run, LayoutEntity layout) {
    return model.filesOf(run, layout);
  }
}
