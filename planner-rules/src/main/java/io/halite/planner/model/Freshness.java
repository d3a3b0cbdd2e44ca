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
import java.util.List;
import java.util.Map;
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
  private final Map<Integer, LookupChange> lookupChanges = new HashMap<>();

  /** The tables that count as having no location, each with the error for whatever needs it. */
  private final Map<ExternalTable, HaliteException> gone = new HashMap<>();

  private final Dataflow dataflow;
  private final boolean sameDefinition;

  /** Why a lookup could not be listed or compared, so that all the runs merely count as stale. */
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
    ExternalTable fact = model.fact().table();
    listedFactFiles = list(fact, stored, listing);
    model.flat().lookups().forEach(l -> lookupFiles.add(list(l.member().table(), stored, listing)));
    Uncompacted built =
        sameDefinition && fact.format().isManaged() && !gone.containsKey(fact)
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
          LookupChange change = model.lookupChange(i, recorded, lookupFiles.get(i), storage);
          lookupChanges.put(i, change);
          examine(change);
        }
      }
      for (Dataflow.FactFile known : dataflow.files()) {
        if (current(known.version()) != null) {
          rangesByPath.put(known.version().path(), known.ranges());
        }
      }
    }
  }

  private List<SourceFile> list(
      ExternalTable table, Dataflow stored, Function<ExternalTable, List<SourceFile>> listing) {
    try {
      return listing.apply(table);
    } catch (HaliteException failure) {
      if (!sameDefinition || stored.segments().isEmpty()) {
        throw failure;
      }
      if (!FileErrors.isGone(failure)) {
        if (table.equals(model.fact().table())) {
          throw failure;
        }
        putOff(failure, stored);
      }
      gone.put(table, failure);
      return List.of();
    }
  }

  private void examine(LookupChange change) {
    try {
      change.examine(dataflow.segments().stream().flatMap(s -> s.runs().stream()).toList());
    } catch (HaliteException failure) {
      putOff(failure, dataflow);
    }
  }

  /**
   * Every query on the fact table asks what the frozen segments hold, so a lookup must not fail
   * that. Nor does a changing file fail here, since a build then starts over.
   */
  private void putOff(HaliteException failure, Dataflow stored) {
    ErrorCode code = failure.code();
    if (code == ErrorCode.CANCELLED
        || (code != ErrorCode.CONCURRENT_CHANGE
            && stored.segments().stream().noneMatch(Segment::frozen))) {
      throw failure;
    }
    uncompared = failure;
  }

  /** If not, another look at the same files may find more runs fresh. */
  public boolean isCompared() {
    return uncompared == null;
  }

  /** Fails unless every run that counts as stale is known to be, and may be recorded so. */
  public void requireCompared() {
    if (uncompared != null) {
      throw uncompared;
    }
  }

  /** Fails if a lookup is gone, so that no row can be joined. */
  public void requireLookups() {
    for (FlatTable.Lookup lookup : model.flat().lookups()) {
      HaliteException reason = gone.get(lookup.member().table());
      if (reason != null) {
        throw reason;
      }
    }
  }

  /** Takes a lookup's table to be gone, whatever it has. Only a build does, before it plans. */
  public void disregard(ExternalTable table, HaliteException reason) {
    gone.put(table, reason);
    for (int i = 0; i < lookupFiles.size(); i++) {
      if (model.flat().lookups().get(i).member().table().equals(table)) {
        lookupFiles.set(i, List.of());
        lookupChanges.remove(i);
      }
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
    return !gone.isEmpty() && gone.containsKey(member.table());
  }

  /** Whether a lookup's location is gone, so that no row can be joined. */
  public boolean lacksLookup() {
    return !gone.isEmpty() && model.flat().lookups().stream().anyMatch(l -> isGone(l.member()));
  }

  /** Whether a lookup that had rows at the last build has no files now. */
  public boolean hasEmptiedLookup() {
    return IntStream.range(0, lookupFiles.size())
        .anyMatch(i -> lookupFiles.get(i).isEmpty() && hadRows(i));
  }

  /** Whether the last build found rows that a key could match in the lookup at this position. */
  public boolean hadRows(int lookup) {
    if (!sameDefinition || dataflow.lookups().isEmpty()) {
      return false;
    }
    LookupVersion recorded = dataflow.lookups().get(lookup);
    LookupVersion.Whole whole = recorded.whole();
    return whole == null ? !recorded.files().isEmpty() : !whole.digest().equals(Digest.OF_NO_ROW);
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

  /** Whether nothing is left at a fact file's path, or only a file that has yet to be written. */
  public boolean hasVanished(FileVersion recorded) {
    // A snapshot's rows go only when their source has corrected them.
    FileFormat format = model.fact().table().format();
    if (format.isKept() && !format.isStream()) {
      return false;
    }
    SourceFile file = factFilesByPath.get(recorded.path());
    return file == null || (file.version().size() == 0 && recorded.size() > 0);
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
    for (LookupChange change : lookupChanges.values()) {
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
