package io.halite.connector.jdbc;

import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.Decimals;
import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.model.Span;
import io.halite.segment.KeptRows;
import io.halite.storage.ingest.KeptStore;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The column whose values rise as rows are added or changed.
 *
 * @param lookback how far below the highest value rows may yet appear, in the type's own unit
 * @param key the positions of the columns that tell which row a changed one replaces
 */
record Watermark(int index, Column column, BigInteger lookback, List<Integer> key) {
  private static final String POSITION = "watermark";

  /** What some rows' values of the column add up to. */
  static final class Tally {
    private long rows;
    private BigInteger sum = BigInteger.ZERO;
    private @Nullable Object highest;

    private void add(Vector values) {
      rows += values.size();
      for (int row = 0; row < values.size(); row++) {
        Object value = values.get(row);
        if (value != null) {
          sum = sum.add(Values.toBigInteger(value));
          highest = highest == null || Values.compare(value, highest) > 0 ? value : highest;
        }
      }
    }
  }

  static @Nullable Watermark of(ExternalTable table, JdbcOptions options) {
    if (options.watermark() == null) {
      return null;
    }
    int index = table.requireColumn(options.watermark());
    Column column = table.columns().get(index);
    if (!column.type().isExact() && !CommonTypes.isOnTimeLine(column.type())) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "a watermark must be an integer, a decimal, a date or a timestamp, but %s is %s"
              .formatted(column.name(), column.type()));
    }
    return new Watermark(
        index,
        column,
        options.lookback() == null ? BigInteger.ZERO : lookback(options.lookback(), column.type()),
        options.key().stream().map(table::requireColumn).toList());
  }

  private static BigInteger lookback(String text, DataType type) {
    Object length =
        type.isExact()
            ? TextForms.tryParse(text, type)
            : Span.parse(text)
                .map(span -> MICROSECONDS.convert(span.length()))
                .map(time -> type.equals(DataType.DATE) ? -Times.day(-time) : time)
                .orElse(null);
    if (length == null || Values.toBigInteger(length).signum() < 0) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the JDBC option lookback must be %s, not '%s'"
              .formatted(
                  type.isExact() ? "a number" : "a length of time such as '5 minutes'", text));
    }
    return Values.toBigInteger(length);
  }

  /**
   * The least value to fetch again; null if all are. Rows that tie with the highest so far may have
   * been committed since.
   */
  @Nullable Object start(KeptRows held) {
    String text = held.position().get(POSITION);
    if (text == null) {
      return null;
    }
    DataType type = column.type();
    BigInteger start = Values.toBigInteger(TextForms.parse(text, type)).subtract(lookback);
    // Databases differ on how to write years before the first.
    BigInteger least =
        type.isExact()
            ? Decimals.min(type)
            : Values.toBigInteger(TextForms.parse("0001-01-01", type));
    return start.compareTo(least) < 0 ? null : Values.unscaled(start);
  }

  /** In the source's SQL, the rows from a value on and those that have none. */
  String condition(Object start, RemoteTable source) {
    DataType type = column.type();
    String text = TextForms.format(start, type);
    return "%1$s >= %2$s OR %1$s IS NULL"
        .formatted(source.sql(column), type.isExact() ? text : type + " '" + text + "'");
  }

  Tally tally(KeptStore store, KeptRows rows) {
    Tally tally = new Tally();
    for (KeptRows.Part part : rows.parts()) {
      store.read(rows, part, List.of(index), List.of(), batch -> tally.add(batch.column(0)));
    }
    return tally;
  }

  /** Whether the source has as many rows, with the same sum. */
  boolean agrees(Tally tally, RemoteTable source) {
    String number = asNumber(source);
    if (number == null) {
      // A count alone would miss a change that was committed late.
      Tally theirs = new Tally();
      source.read(List.of(column), "", batch -> theirs.add(batch.column(0)));
      return theirs.rows == tally.rows && theirs.sum.equals(tally.sum);
    }
    BigDecimal sum = new BigDecimal(tally.sum, column.type().scale());
    return source.aggregate(
        "COUNT(*), COALESCE(SUM(" + number + "), 0)",
        result -> result.getLong(1) == tally.rows && result.getBigDecimal(2).compareTo(sum) == 0);
  }

  Map<String, String> position(Tally tally) {
    return tally.highest == null
        ? Map.of()
        : Map.of(POSITION, TextForms.format(tally.highest, column.type()));
  }

  /** Null for a time outside PostgreSQL: databases share no SQL that makes a number of one. */
  private @Nullable String asNumber(RemoteTable source) {
    String name = source.sql(column);
    if (column.type().isExact()) {
      return "CAST(" + name + " AS DECIMAL(38, " + column.type().scale() + "))";
    }
    if (!source.isPostgres()) {
      return null;
    }
    return column.type().kind() == TypeKind.DATE
        ? name + " - DATE '1970-01-01'"
        : "CAST(EXTRACT(EPOCH FROM " + name + ") * 1000000 AS BIGINT)";
  }
}
