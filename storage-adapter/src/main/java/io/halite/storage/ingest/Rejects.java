package io.halite.storage.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.table.ExternalTable;
import io.halite.table.TableName;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The table beside a stream's own, in which the events that do not fit it are set aside. */
public final class Rejects {
  private static final String OWNER = "rejected_by";
  private static final List<Column> COLUMNS =
      List.of(
          EventField.PARTITION.column(),
          EventField.OFFSET.column(),
          EventField.TIMESTAMP.column(),
          EventField.KEY.column(),
          new Column("reason", DataType.VARCHAR),
          new Column("event", DataType.VARCHAR),
          new Column("event_bytes", DataType.VARBINARY));

  private final List<List<@Nullable Object>> rows = new ArrayList<>();

  Rejects() {}

  public static ExternalTable tableOf(ExternalTable stream) {
    return new ExternalTable(
        nameOf(stream.name()),
        stream.format(),
        stream.location(),
        Map.of(OWNER, stream.name().name()),
        COLUMNS);
  }

  public static TableName nameOf(TableName stream) {
    return new TableName(stream.schema(), stream.name() + "_rejected");
  }

  /** The stream whose events a table holds; null for any other table. */
  public static @Nullable TableName ownerOf(ExternalTable table) {
    String owner = table.format().isStream() ? table.options().get(OWNER) : null;
    return owner == null ? null : new TableName(table.name().schema(), owner);
  }

  /** Whether a table reads a stream, and is not one of these. */
  public static boolean isIngesting(ExternalTable table) {
    return table.format().isStream() && ownerOf(table) == null;
  }

  void add(Event event, String reason) {
    List<@Nullable Object> row = new ArrayList<>();
    for (EventField field : EventField.values()) {
      row.add(field.of(event, field.column().type()));
    }
    byte[] value = event.value();
    boolean isText = value != null && Utf8.isWellFormed(value);
    row.add(reason);
    row.add(value != null && isText ? new String(value, UTF_8) : null);
    row.add(value != null && !isText ? new Bytes(value) : null);
    rows.add(row);
  }

  Batch toBatch() {
    Vector[] columns = new Vector[COLUMNS.size()];
    Arrays.setAll(
        columns,
        i -> VectorBuilder.of(COLUMNS.get(i).type(), rows.stream().map(r -> r.get(i)).toList()));
    return new Batch(columns, rows.size());
  }
}
