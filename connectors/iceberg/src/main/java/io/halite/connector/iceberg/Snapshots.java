package io.halite.connector.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.StoredField;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.type.Bounds;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The snapshots in one version of a table's metadata, each as a list of source files. */
final class Snapshots {
  private static final int HEX_DIGITS = 32;

  private final SourceIo io;
  private final Table table;
  private final List<StoredField> columns;
  private final DataDetails.Shared shared;

  /** What the name mapping says of the table's columns, which decides an adopted file's values. */
  private final String mappedNames;

  Snapshots(ExternalTable definition, TableMetadata metadata, SourceIo io) {
    this.io = io;
    table =
        new BaseTable(
            new StaticTableOperations(metadata, io), definition.name().toString(), report -> {});
    columns = Definitions.fields(definition);
    if (metadata.properties().containsKey(TableProperties.ENCRYPTION_TABLE_KEY)) {
      throw encrypted();
    }
    String json = metadata.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
    NameMapping mapping = json == null ? null : NameMappingParser.fromJson(json);
    mappedNames =
        mapping == null
            ? ""
            : columns.stream()
                .map(column -> String.valueOf(mapping.find(Objects.requireNonNull(column.id()))))
                .collect(joining());
    shared =
        new DataDetails.Shared(
            Stream.concat(Stream.of(metadata.schema()), metadata.schemas().stream()).toList(),
            mapping);
  }

  Table table() {
    return table;
  }

  /** In the order of their paths. A table that has no snapshot has no files. */
  List<SourceFile> files(@Nullable Snapshot snapshot) {
    List<SourceFile> files = new ArrayList<>();
    if (snapshot != null) {
      try (CloseableIterable<FileScanTask> tasks =
          table.newScan().useSnapshot(snapshot.snapshotId()).includeColumnStats().planFiles()) {
        tasks.forEach(task -> files.add(describe(task)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    files.sort(Comparator.comparing(file -> file.version().path()));
    for (int i = 1; i < files.size(); i++) {
      if (files.get(i).location().equals(files.get(i - 1).location())) {
        throw ErrorCode.NOT_SUPPORTED.error(
            "a snapshot lists " + files.get(i).location() + " twice");
      }
    }
    return Collections.unmodifiableList(files);
  }

  /** The kind of reader that a data or delete file needs. */
  static FileFormat formatOf(ContentFile<?> file) {
    if (file.keyMetadata() != null) {
      throw encrypted();
    }
    return switch (file.format()) {
      case PARQUET -> FileFormat.PARQUET;
      case ORC -> FileFormat.ORC;
      default ->
          throw ErrorCode.NOT_SUPPORTED.error(
              SourceIo.file(file.location(), 0).location()
                  + " is "
                  + file.format()
                  + ", and only Parquet and ORC files can be read");
    };
  }

  /** A file's rows change only with its deletes and the name mapping, so those make its version. */
  private SourceFile describe(FileScanTask task) {
    DataFile file = task.file();
    SourceFile stored = SourceIo.file(file.location(), file.fileSizeInBytes());
    List<Object> partition = new ArrayList<>(List.of(file.specId()));
    Map<Integer, @Nullable Object> identities = new HashMap<>();
    for (PartitionField field : task.spec().fields()) {
      Object value = file.partition().get(partition.size() - 1, Object.class);
      partition.add(
          value instanceof byte[] || value instanceof ByteBuffer
              ? "binary"
              : String.valueOf(value));
      Type type = table.schema().findType(field.sourceId());
      if (field.transform().isIdentity() && type != null) {
        identities.put(field.sourceId(), IcebergTypes.value(type, value));
      }
    }
    Map<String, @Nullable Object> constants = new HashMap<>();
    for (StoredField column : columns) {
      if (identities.containsKey(column.id())) {
        constants.put(column.name(), identities.get(column.id()));
      }
    }
    List<DeleteFile> deletes = List.copyOf(task.deletes());
    deletes.forEach(delete -> io.check(delete.location()));
    return new SourceFile(
        stored.location(),
        new FileVersion(file.location(), file.fileSizeInBytes(), 0, digest(deletes)),
        new DataDetails(
            stored,
            formatOf(file),
            partition,
            identities,
            constants,
            columns.stream()
                .map(column -> bounds(file, Objects.requireNonNull(column.id())))
                .toList(),
            file.recordCount(),
            deletes,
            shared));
  }

  private @Nullable String digest(List<DeleteFile> deletes) {
    if (deletes.isEmpty() && mappedNames.isEmpty()) {
      return null;
    }
    String all =
        deletes.stream()
            .map(file -> file.location() + "@" + file.contentOffset())
            .sorted()
            .collect(joining("\n", mappedNames, ""));
    return Hashing.sha256().hashString(all, UTF_8).toString().substring(0, HEX_DIGITS);
  }

  private Bounds bounds(DataFile file, int id) {
    Type type = table.schema().findType(id);
    if (!type.isPrimitiveType() || formatOf(file) != FileFormat.PARQUET) {
      return Bounds.UNKNOWN;
    }
    Long nulls = file.nullValueCounts() == null ? null : file.nullValueCounts().get(id);
    return new Bounds(
        limit(type, file.lowerBounds(), id),
        limit(type, file.upperBounds(), id),
        nulls == null || nulls != 0,
        nulls == null || nulls != file.recordCount());
  }

  /** Floating-point limits leave NaN out, and a timestamp's may be from when it was a date. */
  private static @Nullable Object limit(Type type, @Nullable Map<Integer, ByteBuffer> all, int id) {
    ByteBuffer bytes = all == null ? null : all.get(id);
    boolean usable =
        bytes != null
            && switch (type.typeId()) {
              case INTEGER, LONG, DECIMAL, DATE, STRING -> true;
              case TIMESTAMP -> bytes.remaining() == Long.BYTES;
              default -> false;
            };
    return usable ? IcebergTypes.value(type, Conversions.fromByteBuffer(type, bytes)) : null;
  }

  private static RuntimeException encrypted() {
    return ErrorCode.NOT_SUPPORTED.error("encrypted tables cannot be read");
  }
}
