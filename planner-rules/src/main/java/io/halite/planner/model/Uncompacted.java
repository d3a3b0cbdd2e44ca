package io.halite.planner.model;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.table.ExternalTable;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A fact table's rows, with the files that a model has built in the place of those that they were
 * since compacted into. Either list has each row once, so runs stay fresh, and whatever they lack
 * is read from the earlier files alone.
 *
 * @param undone oldest first
 */
record Uncompacted(List<SourceFile> files, List<Compaction> undone) {
  static Uncompacted of(
      ExternalTable table, List<SourceFile> listed, Dataflow dataflow, Storage storage) {
    Set<FileVersion> known =
        dataflow.files().stream().map(Dataflow.FactFile::version).collect(toSet());
    Set<FileVersion> present = listed.stream().map(SourceFile::version).collect(toSet());
    Map<String, SourceFile> files = new TreeMap<>();
    listed.forEach(file -> files.put(file.version().path(), file));
    List<Compaction> undone = new ArrayList<>();
    for (Compaction compaction : storage.compactions(table, Sets.difference(known, present))) {
      Set<String> made = Set.copyOf(Lists.map(compaction.after(), Uncompacted::path));
      // A later delete gives a file another version, which no longer has the earlier files' rows.
      boolean holds =
          compaction.after().stream()
                  .allMatch(
                      file -> file.equals(files.get(path(file))) && !known.contains(file.version()))
              && compaction.before().stream()
                  .allMatch(file -> made.contains(path(file)) || !files.containsKey(path(file)));
      if (holds) {
        made.forEach(files::remove);
        compaction.before().forEach(file -> files.put(path(file), file));
        undone.add(0, compaction);
      }
    }
    return new Uncompacted(undone.isEmpty() ? listed : List.copyOf(files.values()), undone);
  }

  private static String path(SourceFile file) {
    return file.version().path();
  }
}
