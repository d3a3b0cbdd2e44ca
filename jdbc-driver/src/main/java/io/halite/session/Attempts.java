package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.pipeline.Inspection;
import io.halite.error.ErrorCode;
import io.halite.planner.AnsweredBy;
import io.halite.planner.BoundQuery;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Starts a query again for as long as nobody has seen a row of it. Each binding lists the source
 * files anew, and goes round the index files that have been found damaged.
 */
final class Attempts {
  /** A file that changes under this many attempts in a row is being written without pause. */
  private static final int MOST_ATTEMPTS = 4;

  private final Request request;
  private final CatalogVersion version;
  private final Storage storage;
  private Set<String> knownDamage;
  private int sourceChanges;
  private int damageFound;
  private List<BoundQuery.LayoutUse> layouts = List.of();

  Attempts(Request request, CatalogVersion version) {
    this.request = request;
    this.version = version;
    storage = request.database().storage();
    knownDamage = storage.damagedFiles();
  }

  /** The work binds the query afresh each time, and passes it through {@link #note}. */
  <T> T run(Supplier<T> work) {
    while (true) {
      try {
        return work.get();
      } catch (RuntimeException | Error failure) {
        if (!triesAgainAfter(failure)) {
          throw failure;
        }
      }
    }
  }

  /** If so, the next attempt begins now. */
  private boolean triesAgainAfter(Throwable failure) {
    ErrorCode code = Failures.explain(failure).code();
    if (code == ErrorCode.DATA_CORRUPTED && hasFoundDamage()) {
      if (++damageFound == MOST_ATTEMPTS) {
        findAllDamage();
      }
    } else if (code != ErrorCode.CONCURRENT_CHANGE || ++sourceChanges == MOST_ATTEMPTS) {
      return false;
    }
    knownDamage = storage.damagedFiles();
    return true;
  }

  BoundQuery note(BoundQuery bound) {
    layouts = bound.layouts();
    return bound;
  }

  /** Those that this attempt reads. */
  List<BoundQuery.LayoutUse> layouts() {
    return layouts;
  }

  /** Whether a file has been found damaged since this attempt began. */
  boolean hasFoundDamage() {
    return !knownDamage.containsAll(storage.damagedFiles());
  }

  /** Fails if the rest of the run would, for a damaged file. */
  void verify(BoundQuery bound) {
    Inspection.verify(bound.plan(), request.execution());
    if (bound.answeredBy() == AnsweredBy.INDEX_AND_SOURCE || layouts.size() > 1) {
      List<DataFile> dictionaries = new ArrayList<>();
      dataflows().forEach(dataflow -> dictionaries.addAll(dataflow.dictionaryFiles()));
      dictionaries.removeIf(file -> knownDamage.contains(file.path()));
      storage.indexFiles().requireIntact(dictionaries, request.execution());
    }
  }

  /** With a whole folder gone, one attempt for each file would take far longer than this. */
  private void findAllDamage() {
    for (Dataflow dataflow : dataflows()) {
      for (DataFile file : dataflow.allFiles()) {
        request.execution().checkCancelled();
        storage.checkIndexFile(file);
      }
    }
  }

  private List<Dataflow> dataflows() {
    return layouts.stream()
        .map(BoundQuery.LayoutUse::model)
        .distinct()
        .map(version::dataflow)
        .toList();
  }
}
