package io.halite.storage.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.error.ErrorCode;
import io.halite.table.Names;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The columns that come from an event's record, and not from its JSON. */
enum EventField {
  PARTITION,
  OFFSET,
  TIMESTAMP,
  KEY;

  /** The end of the year 9999. A producer may put any number there. */
  private static final long LATEST_MILLIS = 253_402_300_800_000L;

  /** Null for a column of the JSON. */
  static @Nullable EventField named(Column column) {
    for (EventField field : values()) {
      if (Names.same(column.name(), field.column().name())) {
        if (!field.types().contains(column.type())) {
          throw ErrorCode.TYPE_MISMATCH.error(
              "the column " + column.name() + " must be declared as " + field.types().get(0));
        }
        return field;
      }
    }
    return null;
  }

  Column column() {
    return new Column("_" + Names.fold(name()), types().get(0));
  }

  @Nullable Object of(Event event, DataType type) {
    byte[] key = event.key();
    return switch (this) {
      case PARTITION -> (long) event.partition();
      case OFFSET -> event.offset();
      case TIMESTAMP ->
          event.millis() < 0 || event.millis() >= LATEST_MILLIS ? null : event.millis() * 1000;
      case KEY ->
          key == null
              ? null
              : type.equals(DataType.VARCHAR) ? new String(key, UTF_8) : new Bytes(key);
    };
  }

  private List<DataType> types() {
    return switch (this) {
      case PARTITION -> List.of(DataType.INTEGER, DataType.BIGINT);
      case OFFSET -> List.of(DataType.BIGINT);
      case TIMESTAMP -> List.of(DataType.TIMESTAMP_TZ, DataType.TIMESTAMP);
      case KEY -> List.of(DataType.VARBINARY, DataType.VARCHAR);
    };
  }
}
