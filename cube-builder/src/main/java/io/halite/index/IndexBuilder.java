package io.halite.index;

import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.segment.BloomIndex;
import io.halite.segment.BloomIndex.IndexedFile;
import io.halite.segment.BloomIndex.Part;
import io.halite.storage.Storage;
import io.halite.storage.bloomindex.BloomIndexes;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Brings a Bloom index up to date with its table's files, reading only those that it lacks. */
public final class IndexBuilder {
  /**
   * An index for the caller to commit before it closes the workspace.
   *
   * @param filesRead the source files that were new or had changed
   */
  public record Built(BloomIndex index, int filesRead, int filesKept) {}

  private IndexBuilder() {}

  /** The caller holds a lease on the index's files. */
  public static Built build(
      BloomIndex index,
      ExternalTable table,
      List<SourceFile> files,
      Storage storage,
      Workspace workspace,
      Execution execution) {
    index.files().forEach(storage::checkIndexFile);
    List<SourceFile> unseen = new ArrayList<>();
    Map<String, List<IndexedFile>> keptByPart = new HashMap<>();
    for (SourceFile file : files) {
      BloomIndexes.Entry entry = storage.bloomIndexes().find(index, file);
      if (entry == null) {
        unseen.add(file);
      } else {
        keptByPart
            .computeIfAbsent(entry.file().path(), path -> new ArrayList<>())
            .add(renewed(entry.source(), file, storage, execution));
      }
    }
    List<Part> parts = new ArrayList<>();
    for (Part part : index.parts()) {
      List<IndexedFile> kept = keptByPart.get(part.file().path());
      if (kept != null) {
        parts.add(
            Set.copyOf(kept).equals(Set.copyOf(part.sources()))
                ? part
                : new Part(part.file(), kept));
      }
    }
    if (!unseen.isEmpty() || parts.stream().anyMatch(IndexBuilder::isMostlyUnused)) {
      try (PartWriter writer = new PartWriter(workspace)) {
        List<IndexedFile> sources =
            new FileIndexer(storage, table, index, execution).index(unseen, writer);
        // Taking in the parts of like size keeps both their count and the copying logarithmic.
        for (int i = parts.size() - 1; i >= 0; i--) {
          if (isMostlyUnused(parts.get(i)) || parts.get(i).usedBytes() <= 2 * writer.bytes()) {
            sources.addAll(writer.copy(parts.remove(i), execution::checkCancelled));
          }
        }
        parts.add(new Part(writer.finish(), sources));
      }
    }
    return new Built(index.withParts(parts), unseen.size(), files.size() - unseen.size());
  }

  /** A file that was copied or touched would otherwise be hashed in full by each new process. */
  private static IndexedFile renewed(
      IndexedFile known, SourceFile file, Storage storage, Execution execution) {
    return known.version().equals(file.version())
        ? known
        : new IndexedFile(storage.sealed(file, execution).version(), known.filters());
  }

  private static boolean isMostlyUnused(Part part) {
    return 2 * part.usedBytes() < part.file().bytes();
  }
}
