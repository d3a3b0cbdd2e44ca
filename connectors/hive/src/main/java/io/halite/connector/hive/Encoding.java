package io.halite.connector.hive;

import io.halite.error.ErrorCode;
import io.halite.table.FileFormat;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;

/** How one partition's files hold their rows. Its text is all that decides how they are read. */
sealed interface Encoding extends Serializable permits Encoding.Columnar, TextLayout {
  /** The table's columns in order, less those of its partitions. */
  List<String> names();

  /**
   * Parquet or ORC.
   *
   * @param positional whether a file's columns count by their places, whatever their names
   */
  record Columnar(FileFormat format, List<String> names, boolean positional) implements Encoding {}

  /** Both the input format and the SerDe must be known, since Hudi and others replace just one. */
  static Encoding of(
      StorageDescriptor storage, Map<String, String> tableParameters, List<FieldSchema> columns) {
    SerDeInfo serde = Objects.requireNonNullElseGet(storage.getSerdeInfo(), SerDeInfo::new);
    Map<String, String> parameters =
        new HashMap<>(Objects.requireNonNullElse(serde.getParameters(), Map.of()));
    parameters.putAll(tableParameters);
    List<String> names = columns.stream().map(FieldSchema::getName).toList();
    return switch (storage.getInputFormat() + " " + serde.getSerializationLib()) {
      case "org.apache.hadoop.hive.ql.io.parquet.MapredParquetInputFormat"
              + " org.apache.hadoop.hive.ql.io.parquet.serde.ParquetHiveSerDe" ->
          new Columnar(
              FileFormat.PARQUET,
              names,
              Boolean.parseBoolean(parameters.get("parquet.column.index.access")));
      case "org.apache.hadoop.hive.ql.io.orc.OrcInputFormat"
              + " org.apache.hadoop.hive.ql.io.orc.OrcSerde" ->
          new Columnar(
              FileFormat.ORC,
              names,
              Boolean.parseBoolean(parameters.get("orc.force.positional.evolution")));
      case "org.apache.hadoop.mapred.TextInputFormat"
              + " org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe" ->
          TextLayout.of(names, Objects.requireNonNullElse(storage.getCols(), columns), parameters);
      default ->
          throw ErrorCode.NOT_SUPPORTED.error(
              "it is stored by "
                  + storage.getInputFormat()
                  + " and "
                  + serde.getSerializationLib()
                  + ", not as Parquet, ORC or delimited text");
    };
  }
}
