package io.halite.storage.kept;

import static java.util.Objects.requireNonNull;

import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a kept table's file stands for: the rows of a file, read as an ordinary table's, that lie
 * within all of some windows.
 */
public record Origin(ExternalTable table, SourceFile file, List<Window> windows)
    implements SourceFile.Details {
  static Origin of(SourceFile kept) {
    return (Origin) requireNonNull(kept.details());
  }

  @Override
  public Map<String, @Nullable Object> constants() {
    return Map.of();
  }

  @Override
  public SourceFile holder() {
    return file;
  }
}
