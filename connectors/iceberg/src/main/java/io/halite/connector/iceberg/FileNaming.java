package io.halite.connector.iceberg;

import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.StoredField;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.jspecify.annotations.Nullable;

/** Gives columns the names that their ids have in one file, since readers match by name. */
final class FileNaming {
  /** No file has a column whose name starts so. */
  private static final String ABSENT = "\uFFFF";

  private final List<StoredField> stored;
  private final @Nullable MappedFields mapping;

  FileNaming(SourceFile file, List<StoredField> stored, @Nullable NameMapping mapping) {
    this.stored = stored;
    boolean numbered = stored.stream().anyMatch(field -> field.id() != null);
    if (!numbered && mapping == null) {
      throw ErrorCode.NOT_SUPPORTED.error(
          file.location() + " has no field ids, and its table has no name mapping");
    }
    this.mapping = numbered || mapping == null ? null : mapping.asMappedFields();
  }

  static boolean isAbsent(Column named) {
    return named.name().startsWith(ABSENT);
  }

  Column inFile(StoredField wanted, DataType type) {
    return member(wanted, type, stored, mapping);
  }

  private static Column member(
      StoredField wanted, DataType type, List<StoredField> stored, @Nullable MappedFields mapping) {
    for (StoredField field : stored) {
      Integer id = mapping == null ? field.id() : mapping.id(field.name());
      if (Objects.equals(id, wanted.id())) {
        return new Column(field.name(), type(wanted, type, field, within(mapping, field.name())));
      }
    }
    return new Column(ABSENT + wanted.id(), type);
  }

  private static DataType type(
      StoredField wanted, DataType type, StoredField stored, @Nullable MappedFields mapping) {
    if (stored.members().isEmpty()) {
      return type;
    }
    StoredField first = stored.members().get(0);
    return switch (type.kind()) {
      case STRUCT -> {
        List<Column> members = new ArrayList<>();
        for (int i = 0; i < type.members().size(); i++) {
          members.add(
              member(
                  wanted.members().get(i),
                  type.members().get(i).type(),
                  stored.members(),
                  mapping));
        }
        yield DataType.struct(members);
      }
      case ARRAY ->
          DataType.array(
              type(wanted.members().get(0), type.element(), first, within(mapping, "element")));
      case MAP -> {
        List<StoredField> pair = wanted.members().get(0).members();
        yield first.members().size() != pair.size()
            ? type
            : DataType.map(
                type(pair.get(0), type.key(), first.members().get(0), within(mapping, "key")),
                type(pair.get(1), type.value(), first.members().get(1), within(mapping, "value")));
      }
      default -> type;
    };
  }

  private static @Nullable MappedFields within(@Nullable MappedFields mapping, String name) {
    Integer id = mapping == null ? null : mapping.id(name);
    MappedField field = mapping == null || id == null ? null : mapping.field(id);
    return field == null ? null : field.nestedMapping();
  }
}
