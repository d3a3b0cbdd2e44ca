package io.halite.server.postgres;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Exprs;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.pgcatalog.PgType;
import io.halite.storage.export.TextResults;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a result's description and rows.
 *
 * @param told the columns as the client knows them, whose types the values must have
 */
record RowWriter(Outbox out, List<Column> told, Formats formats) {
  RowWriter {
    formats.check(told.size());
    if (told.size() > Short.MAX_VALUE) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The protocol carries at most " + Short.MAX_VALUE + " columns");
    }
  }

  /**
   * @param scalesVary whether another run's decimals may have other digits than these
   */
  void describe(boolean scalesVary) {
    if (told.isEmpty()) {
      out.send('n');
      return;
    }
    out.begin('T').int16(told.size());
    for (int i = 0; i < told.size(); i++) {
      Column column = told.get(i);
      PgType.Use type = PgType.Use.of(column.type());
      out.text(column.name()).int32(0).int16(0).int32(type.oid()).int16(type.length());
      out.int32(scalesVary ? -1 : PgType.modifier(column.type()))
          .int16(formats.isBinary(i) ? 1 : 0);
    }
    out.end();
  }

  void write(Batch batch, List<Column> columns, ZoneId zone) {
    if (told.isEmpty()) {
      writeNotices(batch, columns, zone);
      return;
    }
    Vector[] vectors = batch.columns().clone();
    DataType[] types = new DataType[vectors.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = columns.get(i).type();
      DataType wanted = told.get(i).type();
      if (!Prepared.lookAlike(types[i], wanted)) {
        vectors[i] = converted(batch, i, types[i], wanted);
        types[i] = wanted;
      }
    }
    for (int row = 0; row < batch.size(); row++) {
      out.begin('D').int16(types.length);
      for (int i = 0; i < types.length; i++) {
        Object value = vectors[i].get(row);
        if (value == null || formats.isBinary(i)) {
          BinaryValues.write(out, value, types[i], zone);
        } else {
          int start = out.beginValue();
          out.raw(TextValues.write(value, types[i], zone)).endValue(start);
        }
      }
      out.end();
    }
  }

  private static Vector converted(Batch batch, int column, DataType from, DataType to) {
    Vector values = batch.column(column);
    if (IntStream.range(0, batch.size()).allMatch(values::isNull)) {
      return values;
    }
    if (!CommonTypes.isNumber(to)) {
      throw ErrorCode.NOT_SUPPORTED.error(Prepared.CHANGED_COLUMNS);
    }
    return Evaluators.compile(Exprs.cast(Exprs.column(column, from), to)).evaluate(batch);
  }

  /** For a command whose columns were not known when the client asked for them. */
  private void writeNotices(Batch batch, List<Column> columns, ZoneId zone) {
    DataType type = DataType.struct(columns);
    for (int row = 0; row < batch.size(); row++) {
      List<@Nullable Object> values = new ArrayList<>();
      for (Vector column : batch.columns()) {
        values.add(column.get(row));
      }
      out.notice(TextResults.json(values, type, zone));
    }
  }
}
