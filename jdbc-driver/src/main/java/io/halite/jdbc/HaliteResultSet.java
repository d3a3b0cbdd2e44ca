package io.halite.jdbc;

import io.halite.engine.vector.DoubleVector;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.session.Failures;
import io.halite.session.result.Result;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.sql.Date;
import java.sql.SQLException;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.Calendar;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Reads the cells of the current row from their vectors. */
final class HaliteResultSet extends StreamedResult {
  private boolean wasNull;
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
    super(statement, result, zone, run, maxRows);
  }

  private @Nullable Object cell(int column) throws SQLException {
    Object value = vector(column).get(position());
    wasNull = value == null;
    return value;
  }

  @Override
  public @Nullable Object getObject(int column) throws SQLException {
    // Spares the Long that would only be unboxed again.
    if (vector(column) instanceof LongVector longs && !longs.isNull(position())) {
      wasNull = false;
      long number = longs.values()[position()];
      TypeKind kind = type(column).kind();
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
      return Cells.toObject(value, type(column), zone());
    } catch (RuntimeException failure) {
      throw unreadable(column, failure);
    }
  }

  @Override
  public <T> @Nullable T getObject(int column, Class<T> type) throws SQLException {
    Object value = cell(column);
    try {
      return value == null ? null : Cells.convert(value, type(column), type, zone());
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
    String name = columns().get(column - 1).name();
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
    if (whole != null && (int) whole.values()[position()] == whole.values()[position()]) {
      return (int) whole.values()[position()];
    }
    return orElse(column, Integer.class, 0);
  }

  @Override
  public long getLong(int column) throws SQLException {
    LongVector whole = wholeNumbers(column);
    return whole != null ? whole.values()[position()] : orElse(column, Long.class, 0L);
  }

  /** The column's vector, if the cell is a whole number that can be read without boxing. */
  private @Nullable LongVector wholeNumbers(int column) throws SQLException {
    Vector vector = vector(column);
    DataType type = type(column);
    wasNull = vector.isNull(position());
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
      wasNull = doubles.isNull(position());
      return wasNull ? 0 : doubles.values()[position()];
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
    return local == null || calendar == null || type(column).equals(DataType.TIMESTAMP_TZ)
        ? getTimestamp(column)
        : Timestamp.from(LegacyTimes.instant(local, calendar));
  }

  @Override
  public boolean wasNull() throws SQLException {
    checkOpen();
    return wasNull;
  }
}
