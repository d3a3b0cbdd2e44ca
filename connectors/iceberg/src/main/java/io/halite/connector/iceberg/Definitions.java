package io.halite.connector.iceberg;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.Options;
import io.halite.storage.scan.StoredField;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Ties a table's columns to Iceberg's field ids, which outlast any rename. The ids of the columns
 * and of their structs' fields are stored, depth first, among the table's options.
 */
final class Definitions {
  private static final String IDS = ExternalTable.FIELD_IDS;
  private static final String UUID = "table_uuid";

  private Definitions() {}

  static ExternalTable define(ExternalTable declared, TableMetadata metadata) {
    Options options = new Options("ICEBERG", declared.options(), List.of(IDS, UUID));
    Type schema = metadata.schema().asStruct();
    List<Column> columns = declared.columns();
    if (columns.isEmpty()) {
      if (options.has(IDS)) {
        throw options.invalid(IDS, "given with the columns that they are of");
      }
      columns = IcebergTypes.toHalite(schema).members();
    }
    List<Integer> ids = new ArrayList<>();
    if (!options.has(IDS)) {
      addIds(DataType.struct(columns), schema, ids);
    }
    return new ExternalTable(
        declared.name(),
        declared.format(),
        declared.location(),
        Map.of(
            IDS, options.text(IDS, ids.stream().map(String::valueOf).collect(joining(","))),
            UUID, options.text(UUID, uuid(metadata))),
        columns);
  }

  /** The table's columns, with their ids. */
  static List<StoredField> fields(ExternalTable table) {
    Iterator<String> ids =
        Splitter.on(',').trimResults().split(table.options().getOrDefault(IDS, "")).iterator();
    List<StoredField> fields = members(DataType.struct(table.columns()), true, ids);
    if (ids.hasNext()) {
      throw wrongIds();
    }
    return fields;
  }

  /** Of a type that needs no stored ids. */
  static StoredField field(NestedField scalar) {
    return new StoredField(scalar.name(), scalar.fieldId(), List.of());
  }

  /** Refuses metadata in which a column is gone, or has another type. */
  static void check(ExternalTable table, TableMetadata metadata) {
    if (!uuid(metadata).equals(table.options().get(UUID))) {
      throw outdated(table, "another table has taken its place");
    }
    check(table, DataType.struct(table.columns()), fields(table), metadata.schema().asStruct(), "");
  }

  private static void check(
      ExternalTable table, DataType type, List<StoredField> members, Type current, String path) {
    if (type.kind() == TypeKind.STRUCT && current.isStructType()) {
      for (int i = 0; i < members.size(); i++) {
        StoredField member = members.get(i);
        String name = path.isEmpty() ? member.name() : path + "." + member.name();
        NestedField field = current.asStructType().field(Objects.requireNonNull(member.id()));
        if (field == null) {
          throw outdated(table, "its column \"" + name + "\" was dropped");
        }
        if (field.initialDefaultLiteral() != null && !path.isEmpty()) {
          throw ErrorCode.NOT_SUPPORTED.error(
              "the default value of the nested field \"" + name + "\" cannot be read");
        }
        check(table, type.members().get(i).type(), member.members(), field.type(), name);
      }
    } else if (type.kind() == TypeKind.ARRAY && current.isListType()) {
      check(
          table,
          type.element(),
          members.get(0).members(),
          current.asListType().elementType(),
          path);
    } else if (type.kind() == TypeKind.MAP && current.isMapType()) {
      List<StoredField> pair = members.get(0).members();
      check(table, type.key(), pair.get(0).members(), current.asMapType().keyType(), path);
      check(table, type.value(), pair.get(1).members(), current.asMapType().valueType(), path);
    } else if (!IcebergTypes.toHalite(current).equals(type)) {
      throw outdated(
          table,
          "its column \"" + path + "\" is " + IcebergTypes.toHalite(current) + ", not " + type);
    }
  }

  private static void addIds(DataType type, Type current, List<Integer> ids) {
    if (type.kind() == TypeKind.STRUCT && current.isStructType()) {
      ColumnNames names = IcebergTypes.names(current.asStructType());
      for (Column member : type.members()) {
        int position = names.indexOf(member.name());
        if (position < 0) {
          throw ErrorCode.UNDEFINED_COLUMN.error(
              "it has no column \""
                  + member.name()
                  + "\""
                  + NearMiss.hint(member.name(), names.names()));
        }
        NestedField field = current.asStructType().fields().get(position);
        ids.add(field.fieldId());
        try {
          addIds(member.type(), field.type(), ids);
        } catch (HaliteException e) {
          throw e.at("column \"" + member.name() + "\"");
        }
      }
    } else if (type.kind() == TypeKind.ARRAY && current.isListType()) {
      addIds(type.element(), current.asListType().elementType(), ids);
    } else if (type.kind() == TypeKind.MAP && current.isMapType()) {
      addIds(type.key(), current.asMapType().keyType(), ids);
      addIds(type.value(), current.asMapType().valueType(), ids);
    } else if (!IcebergTypes.toHalite(current).equals(type)) {
      throw ErrorCode.TYPE_MISMATCH.error(
          "its type is " + IcebergTypes.toHalite(current) + ", not " + type);
    }
  }

  /** A map's entry is a struct too, but its key and value are known by their places. */
  private static List<StoredField> members(DataType type, boolean numbered, Iterator<String> ids) {
    List<StoredField> members = new ArrayList<>();
    for (Column member : type.members()) {
      Integer id = null;
      if (numbered && type.kind() == TypeKind.STRUCT) {
        id = ids.hasNext() ? Ints.tryParse(ids.next()) : null;
        if (id == null) {
          throw wrongIds();
        }
      }
      members.add(
          new StoredField(
              member.name(), id, members(member.type(), type.kind() != TypeKind.MAP, ids)));
    }
    return members;
  }

  /** The first version of the format may have none. */
  private static String uuid(TableMetadata metadata) {
    return Objects.requireNonNullElse(metadata.uuid(), "");
  }

  private static HaliteException wrongIds() {
    return ErrorCode.INVALID_ARGUMENT.error(
        "the option " + IDS + " must have a number for each column and each field of a struct");
  }

  private static HaliteException outdated(ExternalTable table, String change) {
    return ErrorCode.WRONG_STATE.error(change + "; run REFRESH TABLE " + table.name().toSql());
  }
}
