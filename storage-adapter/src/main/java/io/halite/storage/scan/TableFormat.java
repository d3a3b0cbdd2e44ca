package io.halite.storage.scan;

import io.halite.engine.exec.Execution;
import io.halite.storage.file.SourceFile;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A reader of files that themselves say what their columns are. */
public interface TableFormat extends TableReader {
  /** Columns that hold every value of these files, matched by name. */
  Inferred infer(List<SourceFile> files, Execution execution);

  /**
   * The columns in a file's schema; none if the format has no schema. One that has gives its rows
   * as {@link PlacedChunk}s.
   */
  default List<StoredField> fields(SourceFile file) {
    return List.of();
  }

  /** The zone whose clock times Hive turned into the UTC ones that the file holds, if it says. */
  default @Nullable String writerZone(SourceFile file) {
    return null;
  }
}
