package io.halite.server.avatica;

import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.JavaValues;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.jdbc.JdbcTypes;
import io.halite.jdbc.Parameters;
import io.halite.storage.export.TextResults;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.apache.calcite.avatica.AvaticaParameter;
import org.apache.calcite.avatica.ColumnMetaData;
import org.apache.calcite.avatica.ColumnMetaData.AvaticaType;
import org.apache.calcite.avatica.ColumnMetaData.Rep;
import org.apache.calcite.avatica.Meta.CursorFactory;
import org.apache.calcite.avatica.Meta.Signature;
import org.apache.calcite.avatica.Meta.StatementType;
import org.apache.calcite.avatica.remote.TypedValue;
import org.jspecify.annotations.Nullable;

/**
 * Types and values in Avatica's forms. Its frames hold scalars and lists of scalars, and its times
 * are in milliseconds. Intervals and instants go as text, and other nested values as JSON.
 */
final class AvaticaTypes {
  private static final int MILLISECOND_DIGITS = 3;

  private AvaticaTypes() {}

  static Signature signature(List<Column> columns, List<DataType> parameters) {
    List<ColumnMetaData> described = new ArrayList<>();
    for (Column column : columns) {
      described.add(describe(column, described.size()));
    }
    return new Signature(
        described,
        null,
        parameters.stream().map(AvaticaTypes::describe).toList(),
        Map.of(),
        CursorFactory.LIST,
        StatementType.SELECT);
  }

  private static AvaticaParameter describe(DataType type) {
    AvaticaType form = form(type);
    return new AvaticaParameter(
        JdbcTypes.isNumber(type),
        JdbcTypes.precision(type),
        JdbcTypes.scale(type),
        form.id,
        form.name,
        form.columnClassName(),
        "?");
  }

  private static ColumnMetaData describe(Column column, int ordinal) {
    DataType type = column.type();
    AvaticaType form = form(type);
    // The stock client takes a time's precision for the digits of its fraction.
    boolean clock = form.id == Types.TIME || form.id == Types.TIMESTAMP;
    return new ColumnMetaData(
        ordinal,
        /* autoIncrement= */ false,
        /* caseSensitive= */ type.kind() == TypeKind.VARCHAR,
        /* searchable= */ true,
        /* currency= */ false,
        ResultSetMetaData.columnNullable,
        JdbcTypes.isNumber(type),
        JdbcTypes.displaySize(type),
        column.name(),
        column.name(),
        "",
        clock ? MILLISECOND_DIGITS : JdbcTypes.precision(type),
        clock ? MILLISECOND_DIGITS : type.scale(),
        "",
        "",
        form,
        /* readOnly= */ true,
        /* writable= */ false,
        /* definitelyWritable= */ false,
        form.columnClassName());
  }

  private static AvaticaType form(DataType type) {
    String name = JdbcTypes.name(type);
    if (isList(type)) {
      return ColumnMetaData.array(form(type.element()), name, Rep.ARRAY);
    }
    Rep rep =
        switch (type.kind()) {
          case BOOLEAN -> Rep.BOOLEAN;
          case TINYINT, SMALLINT, INTEGER, BIGINT, FLOAT, DOUBLE, DECIMAL -> Rep.NUMBER;
          case DATE, TIME, TIMESTAMP -> Rep.NUMBER;
          case VARBINARY -> Rep.BYTE_STRING;
          case VARCHAR, TIMESTAMP_TZ, INTERVAL, ARRAY, MAP, STRUCT -> Rep.STRING;
        };
    return ColumnMetaData.scalar(
        rep == Rep.STRING ? Types.VARCHAR : JdbcTypes.code(type), name, rep);
  }

  private static boolean isList(DataType type) {
    return type.kind() == TypeKind.ARRAY && !type.element().isNested();
  }

  /** Two times that differ must not come out as one, unless the client has said that they may. */
  static void checkMilliseconds(@Nullable Object value, DataType type, String column) {
    if (value instanceof List<?> elements && isList(type)) {
      elements.forEach(each -> checkMilliseconds(each, type.element(), column));
    } else if ((type.kind() == TypeKind.TIME || type.kind() == TypeKind.TIMESTAMP)
        && value instanceof Long micros
        && micros % 1000 != 0) {
      throw ErrorCode.DATETIME_OVERFLOW.error(
          "The column "
              + Names.quote(column)
              + " has microseconds, which Avatica's protocol cannot carry. Cast it to VARCHAR, use"
              + " Halite's driver, or connect with the property "
              + AvaticaSession.CUT_TIMES
              + "=true");
    }
  }

  static @Nullable Object cell(@Nullable Object value, DataType type, ZoneId zone) {
    if (value == null) {
      return null;
    } else if (isList(type)) {
      return ((List<?>) value).stream().map(each -> cell(each, type.element(), zone)).toList();
    }
    return switch (type.kind()) {
      case BOOLEAN, BIGINT, FLOAT, DOUBLE, DECIMAL, VARCHAR, VARBINARY ->
          JavaValues.toJava(value, type);
      case TINYINT, SMALLINT, INTEGER, DATE -> Math.toIntExact((Long) value);
      case TIME -> (int) ((Long) value / 1000);
      case TIMESTAMP -> Math.floorDiv((Long) value, 1000);
      case TIMESTAMP_TZ, INTERVAL -> TextForms.format(value, type, zone);
      case ARRAY, MAP, STRUCT -> TextResults.json(value, type, zone);
    };
  }

  static List<@Nullable Literal> parameters(@Nullable List<@Nullable TypedValue> values) {
    @Nullable Object[] plain = new Object[values == null ? 0 : values.size()];
    for (int i = 0; values != null && i < plain.length; i++) {
      TypedValue value = values.get(i);
      if (value == null) {
        throw ErrorCode.UNDEFINED_PARAMETER.error("Parameter " + (i + 1) + " has no value");
      }
      plain[i] = plain(value, null, null);
    }
    return Parameters.of(plain);
  }

  private static @Nullable Object plain(
      @Nullable Object value, @Nullable Rep rep, @Nullable Rep element) {
    if (value instanceof TypedValue typed) {
      if (rep == Rep.NUMBER && typed.type == Rep.NUMBER && typed.value != null) {
        throw ErrorCode.NOT_SUPPORTED.error(
            "Avatica's protobuf cuts the fractions off an array of decimals. Bind an array of"
                + " VARCHAR and cast it, or use Halite's driver");
      }
      return plain(typed.value, typed.type, typed.componentType);
    } else if (value instanceof List<?> list) {
      return list.stream().map(each -> plain(each, element, null)).toList();
    } else if (value instanceof String text && rep == Rep.BYTE_STRING) {
      return Base64.getDecoder().decode(text);
    } else if (!(value instanceof Number number)) {
      return value;
    } else if (rep == Rep.JAVA_SQL_DATE) {
      return LocalDate.ofEpochDay(number.longValue());
    } else if (rep == Rep.JAVA_SQL_TIME) {
      return clock(number).toLocalTime();
    } else if (rep == Rep.JAVA_SQL_TIMESTAMP || rep == Rep.JAVA_UTIL_DATE) {
      return clock(number);
    } else if (rep == Rep.DOUBLE) {
      // JSON gives an array's numbers the classes that their digits suggest.
      return number.doubleValue();
    } else if (rep == Rep.FLOAT) {
      return number.floatValue();
    } else if (rep == Rep.LONG) {
      return number.longValue();
    }
    return value;
  }

  private static LocalDateTime clock(Number millis) {
    return LocalDateTime.ofInstant(Instant.ofEpochMilli(millis.longValue()), ZoneOffset.UTC);
  }
}
