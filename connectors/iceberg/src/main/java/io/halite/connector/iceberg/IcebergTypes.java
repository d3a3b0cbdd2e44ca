package io.halite.connector.iceberg;

import io.halite.error.ErrorCode;
import io.halite.storage.scan.ColumnNames;
import io.halite.type.Bytes;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and values as Halite's. */
final class IcebergTypes {
  private IcebergTypes() {}

  static DataType toHalite(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case INTEGER -> DataType.INTEGER;
      case LONG -> DataType.BIGINT;
      case FLOAT -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case DECIMAL ->
          DataType.decimal(
              ((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
      case DATE -> DataType.DATE;
      case TIME -> DataType.TIME;
      case TIMESTAMP -> timestamp(((Types.TimestampType) type).shouldAdjustToUTC());
      case TIMESTAMP_NANO -> timestamp(((Types.TimestampNanoType) type).shouldAdjustToUTC());
      case STRING, UUID -> DataType.VARCHAR;
      case FIXED, BINARY -> DataType.VARBINARY;
      case LIST -> DataType.array(toHalite(type.asListType().elementType()));
      case MAP ->
          DataType.map(
              toHalite(type.asMapType().keyType()), toHalite(type.asMapType().valueType()));
      case STRUCT ->
          DataType.struct(
              ColumnNames.distinct(
                  type.asStructType().fields().stream()
                      .map(field -> new Column(field.name(), toHalite(field.type())))
                      .toList()));
      default ->
          throw ErrorCode.NOT_SUPPORTED.error(
              "values of the type " + type + " cannot be read; declare the other columns");
    };
  }

  static ColumnNames names(Types.StructType struct) {
    return new ColumnNames(struct.fields().stream().map(Types.NestedField::name).toList());
  }

  /**
   * Boxes a scalar that the library gives. It may be of a narrower type that the column once had.
   */
  static @Nullable Object value(Type type, @Nullable Object value) {
    if (value == null) {
      return null;
    }
    return switch (type.typeId()) {
      case BOOLEAN -> (Boolean) value ? 1L : 0L;
      case FLOAT, DOUBLE -> ((Number) value).doubleValue();
      case DECIMAL -> Values.unscaled(((BigDecimal) value).unscaledValue());
      case TIMESTAMP_NANO -> Math.floorDiv((Long) value, 1000);
      case STRING -> value.toString();
      case UUID -> (value instanceof ByteBuffer bits ? UUIDUtil.convert(bits) : value).toString();
      case FIXED, BINARY ->
          new Bytes(
              value instanceof byte[] bytes ? bytes : ByteBuffers.toByteArray((ByteBuffer) value));
      default -> ((Number) value).longValue();
    };
  }

  private static DataType timestamp(boolean zoned) {
    return zoned ? DataType.TIMESTAMP_TZ : DataType.TIMESTAMP;
  }
}
