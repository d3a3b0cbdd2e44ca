package io.halite.jdbc;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.session.Failures;
import io.halite.session.result.Partial;
import io.halite.session.result.Result;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.sql.Date;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Streams a result, holding one batch at a time and reading each cell from its vector. */
final class HaliteResultSet extends ResultGetters implements ResultBatches {
  private final @Nullable HaliteStatement statement;
  private final Result result;
  private final ZoneId zone;
  private final StatementRunner.@Nullable Run run;
  private final long maxRows;
  private final DataType[] types;
  private final Vector[] vectors;
  private int size;
  private int position = -1;
  private long rowsBefore;
  private boolean onRow;
  private boolean exhausted;
  private boolean wasNull;
  private boolean released;
  private int fetchSize;
  private boolean warningsCleared;
  private @Nullable TimeZone jvmZone;

  /** Over rows that are in memory. */
  HaliteResultSet(@Nullable HaliteStatement statement, Result result, ZoneId zone) {
    this(statement, result, zone, null, 0);
  }

  HaliteResultSet(
      @Nullable HaliteStatement statement,
      Result result,
      ZoneId zone,
      StatementRunner.@Nullable Run run,
      long maxRows) {
    this.statement = statement;
    this.result = result;
    this.zone = zone;
    this.run = run;
    this.maxRows = maxRows == 0 ? Long.MAX_VALUE : maxRows;
    types = new DataType[result.columns().size()];
    vectors = new Vector[types.length];
    for (int i = 0; i < types.length; i++) {
      types[i] = result.columns().get(i).type();
    }
  }

  @Override
  public ResultSetMetaData getMetaData() throws SQLException {
    return ifOpen(new HaliteResultSetMetaData(result.columns()));
  }

  @Override
  public @Nullable SQLWarning getWarnings() throws SQLException {
    checkOpen();
    return warningsCleared ? null : warning();
  }

  @Nullable SQLWarning warning() {
    Partial partial = result.partial();
    return partial == null ? null : new SQLWarning(partial.message(), Partial.SQL_STATE);
  }

  @Override
  public void clearWarnings() throws SQLException {
    checkOpen();
    warningsCleared = true;
  }

  @Override
  public @Nullable Statement getStatement() throws SQLException {
    checkOpen();
    return statement;
  }

  @Override
  public int getHoldability() throws SQLException {
    checkOpen();
    return statement == null ? HOLD_CURSORS_OVER_COMMIT : statement.getResultSetHoldability();
  }

  @Override
  public boolean next() throws SQLException {
    checkOpen();
    onRow = false;
    if (run != null && !exhausted) {
      run.checkCancelled();
    }
    if (position + 1 < size || load()) {
      position++;
      onRow = true;
    }
    return onRow;
  }

  @Override
  public List<Column> columns() {
    return result.columns();
  }

  @Override
  public ZoneId zone() {
    return zone;
  }

  @Override
  public @Nullable Batch nextBatch() throws SQLException {
    position = size - 1;
    return next() ? new Batch(vectors.clone(), size) : null;
  }

  /** Replaces the batch with the next one that has rows, and stands before its first. */
  private boolean load() throws SQLException {
    rowsBefore += size;
    size = 0;
    position = -1;
    while (size == 0 && !exhausted) {
      Batch batch = rowsBefore == maxRows ? null : fetch();
      if (batch == null) {
        exhausted = true;
        result.close();
      } else {
        size = (int) Math.min(batch.size(), maxRows - rowsBefore);
        for (int i = 0; i < vectors.length; i++) {
          vectors[i] = batch.column(i).flatten();
        }
      }
    }
    return !exhausted;
  }

  private @Nullable Batch fetch() throws SQLException {
    return run == null ? result.batches().next() : run.next(result);
  }

  private Vector vector(int column) throws SQLException {
    if (!onRow || column < 1 || column > vectors.length) {
      checkOpen();
      SqlErrors.checkNumber("column", column, vectors.length);
      throw SqlErrors.of(
          ErrorCode.INVALID_CURSOR_STATE,
          exhausted ? "The result has no more rows" : "There is no current row: call next() first");
    }
    return vectors[column - 1];
  }

  private @Nullable Object cell(int column) throws SQLException {
    Object value = vector(column).get(position);
    wasNull = value == null;
    return value;
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    // Spares the Long that would only be unboxed again.
    if (vector(column) instanceof LongVector longs && !longs.isNull(position)) {
      wasNull = false;
      long number = longs.values()[position];
      TypeKind kind = types[column - 1].kind();
      if (kind == TypeKind.INTEGER) {
        return (int) number;
      }
      Date date = kind == TypeKind.DATE ? LegacyTimes.plainDate(number, jvmZone()) : null;
      if (date != null) {
        return date;
      }
    }
    Object value = cell(column);
    try {
      return Cells.toObject(value, types[column - 1], zone);
    } catch (RuntimeException failure) {
      throw unreadable(column, failure);
    }
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Object value = cell(column);
    try {
      return value == null ? null : Cells.convert(value, types[column - 1], type, zone);
    } catch (RuntimeException failure) {
      throw unreadable(column, failure);
    }
  }

  /** Asking the JVM makes a copy each time. */
  private TimeZone jvmZone() {
    if (jvmZone == null) {
      jvmZone = TimeZone.getDefault();
    }
    return jvmZone;
  }

  private SQLException unreadable(int column, RuntimeException failure) {
    String name = result.columns().get(column - 1).name();
    return SqlErrors.of(Failures.explain(failure).at("Column " + name));
  }

  private <T> T orElse(int column, Class<T> type, T zero) throws SQLException {
    T value = getObject(column, type);
    return value == null ? zero : value;
  }

  @Override
  public boolean getBoolean(int column) throws SQLException {
    return orElse(column, Boolean.class, false);
  }

  @Override
  public byte getByte(int column) throws SQLException {
    return orElse(column, Byte.class, (byte) 0);
  }

  @Override
  public short getShort(int column) throws SQLException {
    return orElse(column, Short.class, (short) 0);
  }

  @Override
  public int getInt(int column) throws SQLException {
    LongVector whole = wholeNumbers(column);
    if (whole != null && (int) whole.values()[position] == whole.values()[position]) {
      return (int) whole.values()[position];
    }
    return orElse(column, Integer.class, 0);
  }

  @Override
  public long getLong(int column) throws SQLException {
    LongVector whole = wholeNumbers(column);
    return whole != null ? whole.values()[position] : orElse(column, Long.class, 0L);
  }

  /** The column's vector, if the cell is a whole number that can be read without boxing. */
  private @Nullable LongVector wholeNumbers(int column) throws SQLException {
    Vector vector = vector(column);
    DataType type = types[column - 1];
    wasNull = vector.isNull(position);
    return !wasNull && type.isExact() && type.scale() == 0 && vector instanceof LongVector longs
        ? longs
        : null;
  }

  @Override
  public float getFloat(int column) throws SQLException {
    return orElse(column, Float.class, 0f);
  }

  @Override
  public double getDouble(int column) throws SQLException {
    if (vector(column) instanceof DoubleVector doubles) {
      wasNull = doubles.isNull(position);
      return wasNull ? 0 : doubles.values()[position];
    }
    return orElse(column, Double.class, 0d);
  }

  @Override
  public @Nullable Date getDate(int column, @Nullable Calendar calendar) throws SQLException {
    LocalDate date = getObject(column, LocalDate.class);
    return date == null || calendar == null
        ? getDate(column)
        : new Date(LegacyTimes.instant(date.atStartOfDay(), calendar).toEpochMilli());
  }

  @Override
  public @Nullable Time getTime(int column, @Nullable Calendar calendar) throws SQLException {
    LocalTime time = getObject(column, LocalTime.class);
    return time == null || calendar == null
        ? getTime(column)
        : new Time(LegacyTimes.instant(time.atDate(LocalDate.EPOCH), calendar).toEpochMilli());
  }

  @Override
  public @Nullable Timestamp getTimestamp(int column, @Nullable Calendar calendar)
      throws SQLException {
    LocalDateTime local = getObject(column, LocalDateTime.class);
    // A value with a zone is an instant already, whatever the calendar.
    return local == null || calendar == null || types[column - 1].equals(DataType.TIMESTAMP_TZ)
        ? getTimestamp(column)
        : Timestamp.from(LegacyTimes.instant(local, calendar));
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }

  @Override
  public int findColumn(String label) throws SQLException {
    checkOpen();
    List<Column> columns = result.columns();
    for (int i = 0; i < columns.size(); i++) {
      if (columns.get(i).name().equalsIgnoreCase(label)) {
        return i + 1;
      }
    }
    throw SqlErrors.of(
        ErrorCode.UNDEFINED_COLUMN,
        "The result has no column \""
            + label
            + "\""
            + NearMiss.hint(String.valueOf(label), columns.stream().map(Column::name).toList()));
  }

  @Override
  public int getRow() throws SQLException {
    checkOpen();
    return onRow ? (int) Math.min(Integer.MAX_VALUE, rowsBefore + position + 1) : 0;
  }

  @Override
  public boolean isBeforeFirst() throws SQLException {
    checkOpen();
    // False for a result with no rows, which only a look ahead can tell.
    return rowsBefore == 0 && position < 0 && (size > 0 || load());
  }

  @Override
  public boolean isFirst() throws SQLException {
    return getRow() == 1;
  }

  @Override
  public boolean isAfterLast() throws SQLException {
    checkOpen();
    return exhausted && rowsBefore > 0;
  }

  @Override
  public void setFetchSize(int rows) throws SQLException {
    SqlErrors.checkNotNegative("fetch size", rows);
    checkOpen();
    fetchSize = rows;
    if (run != null) {
      run.setFetchSize(rows);
    }
  }

  @Override
  public int getFetchSize() throws SQLException {
    return ifOpen(fetchSize);
  }

  @Override
  void checkOpen() throws SQLException {
    if (released) {
      throw SqlErrors.of(ErrorCode.INVALID_CURSOR_STATE, "The result set is closed");
    }
  }

  @Override
  public boolean isClosed() {
    return released;
  }

  /** Closes without telling the statement, which is about to run again. */
  void release() {
    released = true;
    onRow = false;
    result.close();
  }

  @Override
  public void close() {
    if (!released) {
      release();
      if (statement != null) {
        statement.resultClosed();
      }
    }
  }
}
