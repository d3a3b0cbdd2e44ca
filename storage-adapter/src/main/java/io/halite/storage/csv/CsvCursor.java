package io.halite.storage.csv;

import de.siegmar.fastcsv.reader.CsvRecord;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.scan.FileScan;
import io.halite.type.Column;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Steps through a CSV file. It is its own chunk, and converts a field only when that is read. */
final class CsvCursor implements Cursor<Chunk>, Chunk {
  private final CsvRows rows;
  private final FileScan scan;
  private final List<CsvRecord> records = new ArrayList<>();

  /** Each column's field, or -1 if the file lacks it. */
  private final int[] fields;

  /** Takes over the rows, and closes them even if this fails. */
  CsvCursor(CsvRows rows, FileScan scan) {
    this.rows = rows;
    this.scan = scan;
    try {
      fields = matchFields(rows, scan);
    } catch (RuntimeException e) {
      rows.close();
      throw e;
    }
  }

  /** By name. Declared names may also replace the file's, unless shared ones show a new order. */
  private static int[] matchFields(CsvRows rows, FileScan scan) {
    List<Column> table = scan.table();
    int[] fields = table.stream().map(Column::name).mapToInt(rows.names()::indexOf).toArray();
    int[] own = IntStream.range(0, fields.length).filter(scan.inFolders().negate()).toArray();
    int width = rows.names().names().size();
    boolean noName = IntStream.of(own).allMatch(column -> fields[column] < 0);
    boolean inOrder =
        IntStream.range(0, own.length).allMatch(i -> fields[own[i]] < 0 || fields[own[i]] == i);
    if (own.length == width && inOrder) {
      for (int i = 0; i < own.length; i++) {
        fields[own[i]] = i;
      }
      if (noName) {
        rows.checkHeader(IntStream.of(own).mapToObj(i -> table.get(i).type()).toList());
      }
    } else if (noName && width > 0) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          rows.path()
              + ": the table has "
              + own.length
              + " columns and the file has "
              + width
              + ", with none of the table's names");
    }
    return fields;
  }

  @Override
  public @Nullable Chunk next() {
    scan.execution().checkCancelled();
    records.clear();
    CsvRecord record;
    while (records.size() < scan.execution().batchSize() && (record = rows.next()) != null) {
      records.add(record);
    }
    scan.execution().count(Counter.ROWS_SCANNED, records.size());
    return records.isEmpty() ? null : this;
  }

  @Override
  public int size() {
    return records.size();
  }

  @Override
  public Vector read(int column, Selection selection) {
    Column wanted = scan.table().get(column);
    if (fields[column] < 0) {
      return VectorBuilder.constant(wanted.type(), null, selection.count());
    }
    VectorBuilder values = new VectorBuilder(wanted.type(), selection.count());
    boolean isText = wanted.type().kind() == TypeKind.VARCHAR;
    for (int i = 0; i < selection.count(); i++) {
      CsvRecord record = records.get(selection.row(i));
      String text = rows.field(record, fields[column]);
      try {
        values.add(
            text == null || (!isText && text.isBlank())
                ? null
                : TextForms.parse(text, wanted.type()));
      } catch (HaliteException e) {
        throw e.at(rows.place(record) + ", column \"" + wanted.name() + "\"");
      }
    }
    return values.build();
  }

  @Override
  public void close() {
    rows.close();
  }
}
