package io.halite.connector.iceberg;

import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.StoredField;
import io.halite.storage.scan.TableFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Some columns as one data file has them. One that it lacks has its partition's value or a default.
 */
final class FileColumns {
  private final DataDetails details;
  private final FileNaming naming;
  private final List<Column> named = new ArrayList<>();
  private final Map<Integer, Object> fillers = new HashMap<>();

  FileColumns(DataDetails details, TableFormat format) {
    this.details = details;
    naming =
        new FileNaming(
            details.stored(), format.fields(details.stored()), details.shared().mapping());
  }

  /** Returns the column's number. */
  int add(StoredField wanted, DataType type) {
    Column column = naming.inFile(wanted, type);
    if (FileNaming.isAbsent(column)) {
      NestedField field = field(Objects.requireNonNull(wanted.id()));
      Object filler =
          details.identities().containsKey(field.fieldId())
              ? details.identities().get(field.fieldId())
              : IcebergTypes.value(field.type(), field.initialDefault());
      if (filler != null) {
        fillers.put(named.size(), filler);
      }
    }
    named.add(column);
    return named.size() - 1;
  }

  /** A column that rows are deleted by may have been dropped since. */
  NestedField field(int id) {
    return details.shared().schemas().stream()
        .map(schema -> schema.asStruct().field(id))
        .filter(Objects::nonNull)
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.NOT_SUPPORTED.error(
                    "rows of "
                        + details.stored().location()
                        + " are deleted by a nested or forgotten field; compact the table"));
  }

  /** With the names that a reader of the file knows. */
  List<Column> named() {
    return named;
  }

  /** Whether the file's reader would wrongly take the column for NULL. */
  boolean isFilled(int column) {
    return fillers.containsKey(column);
  }

  Vector read(Chunk chunk, int column, Selection rows) {
    return isFilled(column)
        ? VectorBuilder.constant(named.get(column).type(), fillers.get(column), rows.count())
        : chunk.read(column, rows);
  }
}
