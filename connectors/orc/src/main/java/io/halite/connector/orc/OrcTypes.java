package io.halite.connector.orc;

import com.google.common.collect.Streams;
import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.StoredField;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.orc.TypeDescription;

/** ORC's types, which are also Hive's. Iceberg marks those that ORC lacks with attributes. */
public final class OrcTypes {
  private OrcTypes() {}

  public static DataType toHalite(TypeDescription type) {
    List<TypeDescription> children = type.getChildren();
    return switch (type.getCategory()) {
      case BOOLEAN -> DataType.BOOLEAN;
      case BYTE -> DataType.TINYINT;
      case SHORT -> DataType.SMALLINT;
      case INT -> DataType.INTEGER;
      case LONG ->
          "TIME".equals(type.getAttributeValue("iceberg.long-type"))
              ? DataType.TIME
              : DataType.BIGINT;
      case FLOAT -> DataType.FLOAT;
      case DOUBLE -> DataType.DOUBLE;
      case DECIMAL -> DataType.decimal(type.getPrecision(), type.getScale());
      case STRING, VARCHAR, CHAR -> DataType.VARCHAR;
      case BINARY -> isUuid(type) ? DataType.VARCHAR : DataType.VARBINARY;
      case DATE -> DataType.DATE;
      case TIMESTAMP -> DataType.TIMESTAMP;
      case TIMESTAMP_INSTANT -> DataType.TIMESTAMP_TZ;
      case LIST -> DataType.array(toHalite(children.get(0)));
      case MAP -> DataType.map(toHalite(children.get(0)), toHalite(children.get(1)));
      case STRUCT ->
          DataType.struct(
              ColumnNames.distinct(
                  Streams.zip(
                          type.getFieldNames().stream(),
                          children.stream().map(OrcTypes::toHalite),
                          Column::new)
                      .toList()));
      default ->
          throw ErrorCode.NOT_SUPPORTED.error("values of the type " + type + " cannot be read");
    };
  }

  static boolean isUuid(TypeDescription type) {
    return "UUID".equals(type.getAttributeValue("iceberg.binary-type"));
  }

  static List<StoredField> members(TypeDescription type) {
    return switch (type.getCategory()) {
      case STRUCT -> named(new ColumnNames(type.getFieldNames()).names(), type);
      case LIST -> named(List.of("element"), type);
      case MAP -> List.of(new StoredField("entry", null, named(List.of("key", "value"), type)));
      default -> List.of();
    };
  }

  private static List<StoredField> named(List<String> names, TypeDescription parent) {
    return IntStream.range(0, names.size())
        .mapToObj(
            i -> {
              TypeDescription child = parent.getChildren().get(i);
              String id = Objects.requireNonNullElse(child.getAttributeValue("iceberg.id"), "");
              return new StoredField(names.get(i), Ints.tryParse(id), members(child));
            })
        .toList();
  }
}
