package io.halite.jdbc;

import io.halite.engine.expr.Expr.Literal;
import io.halite.session.Backend;
import java.math.BigDecimal;
import java.net.URL;
import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Date;
import java.sql.NClob;
import java.sql.PreparedStatement;
import java.sql.Ref;
import java.sql.RowId;
import java.sql.SQLException;
import java.sql.SQLType;
import java.sql.SQLXML;
import java.sql.Time;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.Calendar;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.Supplier;
import org.apache.calcite.avatica.Meta;
import org.jspecify.annotations.Nullable;

/** A prepared statement's setters of values. */
abstract class ParameterSetters extends HaliteStatement implements PreparedStatement {
  private final Backend backend;
  private final Arguments arguments;

  ParameterSetters(
      HaliteConnection connection,
      Meta.StatementHandle handle,
      Meta.Signature signature,
      int holdability) {
    super(connection, handle, holdability);
    backend = connection.backend();
    arguments = new Arguments(backend, signature.sql, signature.parameters.size());
  }

  final List<@Nullable Literal> valuesSoFar() {
    return arguments.soFar();
  }

  final List<@Nullable Literal> allValues() throws SQLException {
    checkOpen();
    return SqlErrors.call(arguments::all);
  }

  private void bindWith(int index, IntConsumer setter) throws SQLException {
    checkOpen();
    SqlErrors.checkNumber("parameter", index, arguments.count());
    SqlErrors.run(() -> setter.accept(index - 1));
  }

  private void bind(int index, Supplier<@Nullable Literal> value) throws SQLException {
    bindWith(index, at -> arguments.set(at, value.get()));
  }

  @Override
  public void clearParameters() throws SQLException {
    checkOpen();
    arguments.clear();
  }

  @Override
  public void setObject(int index, @Nullable Object value) throws SQLException {
    bindWith(index, at -> arguments.setObject(at, value));
  }

  @Override
  public void setObject(int index, @Nullable Object value, int sqlType) throws SQLException {
    // Frameworks give this code with any Timestamp, whatever column it meets.
    if (value instanceof Timestamp && sqlType == Types.TIMESTAMP) {
      setObject(index, value);
    } else {
      bind(index, () -> Parameters.literal(value, sqlType, backend.timeZone()));
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value, int sqlType, int scale)
      throws SQLException {
    boolean scaled = sqlType == Types.DECIMAL || sqlType == Types.NUMERIC;
    if (scaled && value != null) {
      bind(index, () -> Parameters.decimal(value, scale));
    } else {
      setObject(index, value, sqlType);
    }
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type) throws SQLException {
    setObject(index, value, type.getVendorTypeNumber());
  }

  @Override
  public void setObject(int index, @Nullable Object value, SQLType type, int scale)
      throws SQLException {
    setObject(index, value, type.getVendorTypeNumber(), scale);
  }

  /** Callers often pass any type code with a NULL, so it takes its type from where it stands. */
  @Override
  public void setNull(int index, int sqlType) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setNull(int index, int sqlType, String typeName) throws SQLException {
    setObject(index, null);
  }

  @Override
  public void setBoolean(int index, boolean value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setByte(int index, byte value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setShort(int index, short value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setInt(int index, int value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setLong(int index, long value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setFloat(int index, float value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDouble(int index, double value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBigDecimal(int index, @Nullable BigDecimal value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNString(int index, @Nullable String value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBytes(int index, byte @Nullable [] value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setArray(int index, @Nullable Array value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setBlob(int index, @Nullable Blob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setClob(int index, @Nullable Clob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setNClob(int index, @Nullable NClob value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setURL(int index, @Nullable URL value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setRef(int index, @Nullable Ref value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setRowId(int index, @Nullable RowId value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setSQLXML(int index, @Nullable SQLXML value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTime(int index, @Nullable Time value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value) throws SQLException {
    setObject(index, value);
  }

  @Override
  public void setDate(int index, @Nullable Date value, @Nullable Calendar calendar)
      throws SQLException {
    bind(
        index,
        () ->
            value == null
                ? null
                : Parameters.literal(LegacyTimes.local(value, calendar).toLocalDate()));
  }

  @Override
  public void setTime(int index, @Nullable Time value, @Nullable Calendar calendar)
      throws SQLException {
    bind(
        index,
        () ->
            value == null
                ? null
                : Parameters.literal(LegacyTimes.local(value, calendar).toLocalTime()));
  }

  @Override
  public void setTimestamp(int index, @Nullable Timestamp value, @Nullable Calendar calendar)
      throws SQLException {
    if (value == null) {
      setObject(index, null);
    } else {
      bindWith(index, at -> arguments.setTimestamp(at, value, calendar));
    }
  }
}
