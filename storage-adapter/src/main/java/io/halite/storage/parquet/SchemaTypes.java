package io.halite.storage.parquet;

import io.halite.storage.parquet.ColumnType.Form;
import io.halite.type.Column;
import io.halite.type.DataType;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.DateType;
import org.apache.parquet.format.DecimalType;
import org.apache.parquet.format.IntType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.MicroSeconds;
import org.apache.parquet.format.MilliSeconds;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.StringType;
import org.apache.parquet.format.TimeType;
import org.apache.parquet.format.TimeUnit;
import org.apache.parquet.format.TimestampType;
import org.apache.parquet.format.Type;

/** Between the types in a Parquet schema and SQL's. */
final class SchemaTypes {
  private static final int INT96_BYTES = 12;
  private static final int WIDE_DECIMAL_BYTES = 16;

  /** The field id of an interval, which is text: Parquet's own has no sign or microseconds. */
  private static final int INTERVAL_AS_TEXT = -1186;

  private static final int UUID_BYTES = 16;
  private static final int INTERVAL_BYTES = 12;

  /** The most that PostgreSQL has. Arithmetic at a far larger one would take minutes. */
  private static final int MAX_SCALE = 16_383;

  private SchemaTypes() {}

  /** How to read a leaf. An annotation that does not suit the stored type is ignored. */
  static ColumnType read(SchemaElement element) {
    Malformed.unless(
        element.type != Type.FIXED_LEN_BYTE_ARRAY || element.type_length > 0,
        "a column's width is impossible");
    LogicalType logical = element.isSetLogicalType() ? element.logicalType : upgrade(element);
    return switch (element.type) {
      case BOOLEAN -> of(element, DataType.BOOLEAN, Form.DIRECT);
      case FLOAT -> of(element, DataType.FLOAT, Form.DIRECT);
      case DOUBLE -> of(element, DataType.DOUBLE, Form.DIRECT);
      case INT96 -> of(element, DataType.TIMESTAMP, Form.JULIAN_TIMESTAMP);
      case INT32, INT64 -> integer(element, logical);
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> binary(element, logical);
    };
  }

  private static ColumnType decimal(SchemaElement element, DecimalType decimal) {
    boolean huge = decimal.precision > DataType.MAX_PRECISION;
    Malformed.unless(
        !huge || (decimal.scale >= 0 && decimal.scale <= Math.min(decimal.precision, MAX_SCALE)),
        "a decimal's scale is impossible");
    return new ColumnType(
        huge ? DataType.DOUBLE : DataType.decimal(decimal.precision, decimal.scale),
        element.type,
        width(element),
        huge ? Form.HUGE_DECIMAL : Form.DECIMAL,
        decimal.scale);
  }

  private static ColumnType integer(SchemaElement element, LogicalType logical) {
    if (logical.isSetDECIMAL() && logical.getDECIMAL().precision <= DataType.MAX_PRECISION) {
      return decimal(element, logical.getDECIMAL());
    }
    if (logical.isSetDATE()) {
      return of(element, DataType.DATE, Form.DIRECT);
    }
    if (logical.isSetTIME()) {
      return of(element, DataType.TIME, form(logical.getTIME().unit));
    }
    if (logical.isSetTIMESTAMP()) {
      TimestampType timestamp = logical.getTIMESTAMP();
      boolean zoned = timestamp.isAdjustedToUTC && element.isSetLogicalType();
      return of(element, zoned ? DataType.TIMESTAMP_TZ : DataType.TIMESTAMP, form(timestamp.unit));
    }
    boolean signed = !logical.isSetINTEGER() || logical.getINTEGER().isSigned;
    int bits = logical.isSetINTEGER() ? logical.getINTEGER().bitWidth : width(element) * Byte.SIZE;
    // An unsigned integer takes the next wider type.
    DataType type =
        switch (signed ? bits : bits * 2) {
          case 8 -> DataType.TINYINT;
          case 16 -> DataType.SMALLINT;
          case 32 -> DataType.INTEGER;
          case 64 -> DataType.BIGINT;
          default -> DataType.decimal(20, 0);
        };
    return of(element, type, signed ? Form.DIRECT : Form.UNSIGNED);
  }

  private static ColumnType binary(SchemaElement element, LogicalType logical) {
    if (logical.isSetDECIMAL()) {
      return decimal(element, logical.getDECIMAL());
    }
    if (element.converted_type == ConvertedType.INTERVAL && width(element) == INTERVAL_BYTES) {
      return of(element, DataType.INTERVAL, Form.INTERVAL_PARTS);
    }
    if (logical.isSetSTRING() || logical.isSetENUM() || logical.isSetJSON()) {
      return element.field_id == INTERVAL_AS_TEXT
          ? of(element, DataType.INTERVAL, Form.INTERVAL)
          : of(element, DataType.VARCHAR, Form.TEXT);
    }
    if (logical.isSetUUID() && width(element) == UUID_BYTES) {
      return of(element, DataType.VARCHAR, Form.UUID);
    }
    return logical.isSetFLOAT16() && width(element) == Short.BYTES
        ? of(element, DataType.FLOAT, Form.HALF_FLOAT)
        : of(element, DataType.VARBINARY, Form.DIRECT);
  }

  private static ColumnType of(SchemaElement element, DataType type, Form form) {
    return new ColumnType(type, element.type, width(element), form, 0);
  }

  private static Form form(TimeUnit unit) {
    return unit.isSetMILLIS()
        ? Form.MILLISECONDS
        : unit.isSetNANOS() ? Form.NANOSECONDS : Form.DIRECT;
  }

  private static int width(SchemaElement element) {
    return switch (element.type) {
      case BOOLEAN, BYTE_ARRAY -> 0;
      case INT32, FLOAT -> Integer.BYTES;
      case INT64, DOUBLE -> Long.BYTES;
      case INT96 -> INT96_BYTES;
      case FIXED_LEN_BYTE_ARRAY -> element.type_length;
    };
  }

  /** What the older kind of annotation says, as the newer. */
  private static LogicalType upgrade(SchemaElement element) {
    if (element.converted_type == null) {
      return new LogicalType();
    }
    TimeUnit millis = TimeUnit.MILLIS(new MilliSeconds());
    return switch (element.converted_type) {
      case UTF8, ENUM, JSON -> LogicalType.STRING(new StringType());
      case DECIMAL -> LogicalType.DECIMAL(new DecimalType(element.scale, element.precision));
      case DATE -> LogicalType.DATE(new DateType());
      case TIME_MILLIS -> LogicalType.TIME(new TimeType(true, millis));
      case TIME_MICROS -> LogicalType.TIME(new TimeType(true, micros()));
      case TIMESTAMP_MILLIS -> LogicalType.TIMESTAMP(new TimestampType(true, millis));
      case TIMESTAMP_MICROS -> LogicalType.TIMESTAMP(new TimestampType(true, micros()));
      case INT_8 -> integerOf(8, true);
      case INT_16 -> integerOf(16, true);
      case UINT_8 -> integerOf(8, false);
      case UINT_16 -> integerOf(16, false);
      case UINT_32 -> integerOf(32, false);
      case UINT_64 -> integerOf(64, false);
      case INT_32, INT_64, BSON, INTERVAL, LIST, MAP, MAP_KEY_VALUE -> new LogicalType();
    };
  }

  /** A leaf. {@code wide} is whether a DECIMAL has values of more than 18 digits. */
  static SchemaElement write(Column column, boolean wide) {
    DataType type = column.type();
    SchemaElement element = new SchemaElement(column.name());
    return switch (type.kind()) {
      case BOOLEAN -> element.setType(Type.BOOLEAN);
      case TINYINT -> annotate(element, Type.INT32, ConvertedType.INT_8);
      case SMALLINT -> annotate(element, Type.INT32, ConvertedType.INT_16);
      case INTEGER -> element.setType(Type.INT32);
      case BIGINT -> element.setType(Type.INT64);
      case FLOAT -> element.setType(Type.FLOAT);
      case DOUBLE -> element.setType(Type.DOUBLE);
      case DECIMAL -> {
        int digits = wide ? DataType.MAX_PRECISION : DataType.MAX_LONG_PRECISION;
        element.setScale(type.scale()).setPrecision(Math.min(digits, type.precision()));
        if (wide) {
          element.setType_length(WIDE_DECIMAL_BYTES);
        }
        yield annotate(
            element, wide ? Type.FIXED_LEN_BYTE_ARRAY : Type.INT64, ConvertedType.DECIMAL);
      }
      case VARCHAR -> annotate(element, Type.BYTE_ARRAY, ConvertedType.UTF8);
      case INTERVAL ->
          annotate(element, Type.BYTE_ARRAY, ConvertedType.UTF8).setField_id(INTERVAL_AS_TEXT);
      case VARBINARY -> element.setType(Type.BYTE_ARRAY);
      case DATE -> annotate(element, Type.INT32, ConvertedType.DATE);
      case TIME ->
          annotate(element, Type.INT64, ConvertedType.TIME_MICROS)
              .setLogicalType(LogicalType.TIME(new TimeType(false, micros())));
      case TIMESTAMP ->
          annotate(element, Type.INT64, ConvertedType.TIMESTAMP_MICROS)
              .setLogicalType(LogicalType.TIMESTAMP(new TimestampType(false, micros())));
      case TIMESTAMP_TZ -> annotate(element, Type.INT64, ConvertedType.TIMESTAMP_MICROS);
      case ARRAY, MAP, STRUCT -> throw new IllegalArgumentException(type + " is not a leaf");
    };
  }

  private static SchemaElement annotate(SchemaElement element, Type type, ConvertedType meaning) {
    element.setType(type).setConverted_type(meaning);
    return element.setLogicalType(upgrade(element));
  }

  private static LogicalType integerOf(int bits, boolean signed) {
    return LogicalType.INTEGER(new IntType((byte) bits, signed));
  }

  private static TimeUnit micros() {
    return TimeUnit.MICROS(new MicroSeconds());
  }
}
