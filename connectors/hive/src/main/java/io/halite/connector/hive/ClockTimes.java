package io.halite.connector.hive;

import com.google.common.collect.Maps;
import io.halite.engine.expr.value.Times;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableFormat;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns the UTC times in a file back into the clock times that Hive was given, as Hive does. */
record ClockTimes(Split stored, List<Column> table, ZoneRules zone) implements Split {
  static List<Split> splits(TableFormat format, SourceFile file, FileScan scan) {
    String name = format.writerZone(file);
    if (name == null) {
      return format.splits(file, scan);
    }
    ZoneRules zone;
    try {
      zone = Times.zone(name).getRules();
    } catch (HaliteException unknown) {
      throw unknown.at(file.location());
    }
    if (zone.equals(ZoneOffset.UTC.getRules())) {
      return format.splits(file, scan);
    }
    FileScan anyTime =
        new FileScan(
            scan.table(),
            scan.columns(),
            scan.inFolders(),
            Maps.filterKeys(scan.constraints(), i -> !hasTimes(scan.table().get(i).type())),
            scan.execution(),
            scan.rowGroups());
    return format.splits(file, anyTime).stream()
        .<Split>map(split -> new ClockTimes(split, scan.table(), zone))
        .toList();
  }

  @Override
  public long estimatedRows() {
    return stored.estimatedRows();
  }

  @Override
  public Cursor<Chunk> open() {
    return Cursor.map(
        stored.open(),
        chunk ->
            new Chunk() {
              @Override
              public int size() {
                return chunk.size();
              }

              @Override
              public Vector read(int column, Selection rows) {
                return allLocal(chunk.read(column, rows), table.get(column).type());
              }
            });
  }

  private static boolean hasTimes(DataType type) {
    return type.kind() == TypeKind.TIMESTAMP
        || type.members().stream().anyMatch(member -> hasTimes(member.type()));
  }

  private Vector allLocal(Vector values, DataType type) {
    if (!hasTimes(type)) {
      return values;
    }
    VectorBuilder local = new VectorBuilder(type, values.size());
    for (int row = 0; row < values.size(); row++) {
      local.add(local(values.get(row), type));
    }
    return local.build();
  }

  /** A list or a map has one member, which is the type of all its parts. */
  private @Nullable Object local(@Nullable Object value, DataType type) {
    if (value instanceof List<?> parts) {
      List<@Nullable Object> local = new ArrayList<>();
      for (Object part : parts) {
        int member = type.kind() == TypeKind.STRUCT ? local.size() : 0;
        local.add(local(part, type.members().get(member).type()));
      }
      return local;
    }
    return value instanceof Long micros && type.kind() == TypeKind.TIMESTAMP
        ? (Object) Times.toLocal(micros, zone)
        : value;
  }
}
