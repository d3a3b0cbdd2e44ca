package io.halite.connector.hive;

import io.halite.connector.orc.OrcTypes;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Conversions;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Some lines, which are cut into fields and converted only as their columns are read. */
final class TextRows implements Chunk {
  /** A field as its partition has it, and the cast to the type that the table has now. */
  private record Field(TypeDescription type, DataType own, UnaryOperator<Vector> cast) {}

  private final TextLayout layout;
  private final List<Column> table;
  private final ColumnNames names;
  private final TextValues values;
  private final Map<Integer, Field> fields = new HashMap<>();
  private final List<byte[]> lines = new ArrayList<>();
  private final List<int @Nullable []> starts = new ArrayList<>();

  TextRows(TextLayout layout, List<Column> table) {
    this.layout = layout;
    this.table = table;
    names = new ColumnNames(layout.names());
    values = new TextValues(layout);
  }

  void clear() {
    lines.clear();
    starts.clear();
  }

  void add(byte[] line) {
    lines.add(line);
    starts.add(null);
  }

  @Override
  public int size() {
    return lines.size();
  }

  @Override
  public Vector read(int column, Selection rows) {
    DataType wanted = table.get(column).type();
    int position = names.indexOf(table.get(column).name());
    if (position < 0 || position >= layout.types().size()) {
      return VectorBuilder.constant(wanted, null, rows.count());
    }
    Field field = fields.computeIfAbsent(column, absent -> field(position, wanted));
    VectorBuilder read = new VectorBuilder(field.own, rows.count());
    for (int i = 0; i < rows.count(); i++) {
      int row = rows.row(i);
      byte[] line = lines.get(row);
      int[] cuts = starts.get(row);
      if (cuts == null) {
        cuts = values.cut(line, 0, line.length, 0, layout.types().size(), layout.lastTakesRest());
        starts.set(row, cuts);
      }
      read.add(values.part(line, cuts, position, field.type, 1));
    }
    return field.cast.apply(read.build());
  }

  private Field field(int position, DataType wanted) {
    TypeDescription type = HiveTable.type(layout.types().get(position));
    DataType own = OrcTypes.toHalite(type);
    return new Field(type, own, Conversions.castOnceValued(own, wanted));
  }
}
