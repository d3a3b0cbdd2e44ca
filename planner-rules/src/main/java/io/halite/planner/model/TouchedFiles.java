package io.halite.planner.model;

import io.halite.planner.logical.Lists;
import io.halite.segment.Dataflow;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Knows large files again after a copy, a new owner or a new mode has given them new versions. */
final class TouchedFiles {
  private TouchedFiles() {}

  /** The dataflow with the listed version of each such file; itself if there is none. */
  static Dataflow recognize(
      Dataflow dataflow, List<SourceFile> facts, List<List<SourceFile>> lookups, Storage storage) {
    Map<FileVersion, FileVersion> renewed = new HashMap<>();
    find(Lists.map(dataflow.files(), Dataflow.FactFile::version), facts, storage, renewed);
    for (int i = 0; i < dataflow.lookups().size(); i++) {
      find(dataflow.lookups().get(i).files(), lookups.get(i), storage, renewed);
    }
    return renewed.isEmpty()
        ? dataflow
        : dataflow.withVersions(version -> renewed.getOrDefault(version, version));
  }

  private static void find(
      List<FileVersion> recorded,
      List<SourceFile> listed,
      Storage storage,
      Map<FileVersion, FileVersion> renewed) {
    Map<String, SourceFile> byPath = new HashMap<>();
    listed.forEach(file -> byPath.put(file.version().path(), file));
    for (FileVersion old : recorded) {
      SourceFile file = byPath.get(old.path());
      if (file != null && !old.equals(file.version()) && storage.isSame(old, file)) {
        renewed.put(old, file.version().withSeal(old.seal()));
      }
    }
  }
}
