package io.halite.connector.iceberg;

import io.halite.storage.file.SourceFile;
import io.halite.table.FileFormat;
import io.halite.type.Bounds;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/**
 * What a snapshot says of one data file.
 *
 * @param stored the file itself, whatever is deleted from it
 * @param partition its partition spec's id and its values
 * @param identities by field id, the values of the columns that it is partitioned by
 * @param constants the same, by the names of the table's columns
 * @param bounds for each of the table's columns
 * @param rows before any is deleted
 */
record DataDetails(
    SourceFile stored,
    FileFormat format,
    List<?> partition,
    Map<Integer, @Nullable Object> identities,
    Map<String, @Nullable Object> constants,
    List<Bounds> bounds,
    long rows,
    List<DeleteFile> deletes,
    Shared shared)
    implements SourceFile.Details {
  /**
   * What holds for all of a table's files.
   *
   * @param schemas the current one first
   * @param mapping the ids of the columns in files that were written without any
   */
  record Shared(List<Schema> schemas, @Nullable NameMapping mapping) implements Serializable {}

  static DataDetails of(SourceFile file) {
    return (DataDetails) Objects.requireNonNull(file.details());
  }

  boolean isPartitioned() {
    return partition.size() > 1;
  }
}
