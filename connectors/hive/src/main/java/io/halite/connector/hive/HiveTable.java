package io.halite.connector.hive;

import com.google.common.base.Ascii;
import io.halite.connector.orc.OrcTypes;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.PathValues;
import io.halite.storage.scan.ColumnNames;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** What a metastore says of one table, and whether Halite can read that as Hive would. */
final class HiveTable {
  private static final Set<String> SPARK_FORMATS = Set.of("hive", "parquet", "orc");

  private final Table table;
  private final Map<String, String> parameters;
  private final List<FieldSchema> stored;
  private final List<FieldSchema> keys;

  HiveTable(Table table) {
    this.table = table;
    parameters = Objects.requireNonNullElse(table.getParameters(), Map.of());
    stored = table.isSetSd() && table.getSd().isSetCols() ? table.getSd().getCols() : List.of();
    keys = Objects.requireNonNullElse(table.getPartitionKeys(), List.of());
  }

  /** Whether it was an Iceberg table when it was defined. */
  static boolean wasIceberg(ExternalTable definition) {
    return definition.options().containsKey(ExternalTable.FIELD_IDS);
  }

  /** ORC has Hive's types, and spells them alike. */
  static TypeDescription type(String spelling) {
    try {
      return TypeDescription.fromString(spelling.replaceAll("\\s*([,:<>()])\\s*", "$1"));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.NOT_SUPPORTED.error("values of the type " + spelling + " cannot be read", e);
    }
  }

  boolean isIceberg() {
    return parameter("table_type").equals("iceberg");
  }

  ExternalTable asIceberg(ExternalTable definition) {
    return new ExternalTable(
            definition.name(),
            FileFormat.ICEBERG,
            Locations.ofHadoop(parameters.getOrDefault("metadata_location", "")),
            definition.options(),
            definition.columns())
        .withRoots(definition.roots());
  }

  List<Column> columns() {
    return fields().map(field -> new Column(field.getName(), dataType(field))).toList();
  }

  /** With text for any type that cannot be read. */
  List<Column> roughColumns() {
    List<Column> columns = new ArrayList<>();
    for (FieldSchema field : fields().toList()) {
      try {
        columns.add(new Column(field.getName(), dataType(field)));
      } catch (HaliteException unreadable) {
        columns.add(new Column(field.getName(), DataType.VARCHAR));
      }
    }
    return columns;
  }

  void refuseUnreadable() {
    if (isIceberg()) {
      if (!parameters.containsKey("metadata_location")) {
        throw refusal("it is an Iceberg table of another catalog's; use STORED AS ICEBERG");
      }
      return;
    }
    String provider = parameter("spark.sql.sources.provider");
    if (parameter("transactional").equals("true")) {
      throw refusal("it is transactional, so its files may hold deleted or uncommitted rows");
    } else if (String.valueOf(table.getTableType()).endsWith("_VIEW")) {
      throw refusal("it is a view, in Hive's own SQL; write it again with CREATE VIEW");
    } else if (parameters.containsKey("storage_handler")) {
      throw refusal("its rows come from " + parameters.get("storage_handler"));
    } else if (!provider.isEmpty() && !SPARK_FORMATS.contains(provider)) {
      throw refusal("Spark keeps it in the format " + provider);
    } else if (isPartitionedBySparkAlone(provider)) {
      throw refusal("the metastore need not have its partitions; run MSCK REPAIR TABLE in Spark");
    } else if (!table.isSetSd() || stored.isEmpty()) {
      throw refusal("the metastore does not have its columns");
    }
    encoding(table.getSd());
  }

  /** Spark then finds partitions by their folders, and writes new ones without a word to Hive. */
  private boolean isPartitionedBySparkAlone(String provider) {
    return !keys.isEmpty()
        && !provider.isEmpty()
        && !provider.equals("hive")
        && !parameter("spark.sql.partitionProvider").equals("catalog");
  }

  /** Refuses a table in which one of a definition's columns is gone, or has another type. */
  void check(ExternalTable definition) {
    refuseUnreadable();
    if (isIceberg() != wasIceberg(definition)) {
      throw outdated(
          definition, isIceberg() ? "is now an Iceberg table" : "is no longer an Iceberg table");
    }
    if (isIceberg()) {
      return;
    }
    Map<String, FieldSchema> byName = new HashMap<>();
    fields().forEach(field -> byName.put(Names.fold(field.getName()), field));
    for (Column column : definition.columns()) {
      FieldSchema field = byName.get(Names.fold(column.name()));
      if (field == null) {
        throw outdated(definition, "has no column \"" + column.name() + "\"");
      }
      if (!dataType(field).equals(column.type())) {
        throw outdated(
            definition,
            "has the column \""
                + column.name()
                + "\" as "
                + dataType(field)
                + ", not "
                + column.type());
      }
    }
  }

  /** Its partitions, or itself if it is not partitioned. */
  List<Part> parts(ExternalTable definition, Metastore metastore) {
    Map<List<Object>, Encoding> encodings = new HashMap<>();
    if (keys.isEmpty()) {
      return List.of(part("", table.getSd(), Map.of(), encodings));
    }
    List<TypeDescription> types = keys.stream().map(key -> type(key.getType())).toList();
    ColumnNames names = new ColumnNames(definition.columns().stream().map(Column::name).toList());
    List<Part> parts = new ArrayList<>();
    for (Partition partition : metastore.partitions(table)) {
      StringBuilder name = new StringBuilder();
      Map<String, @Nullable Object> values = new TreeMap<>();
      for (int i = 0; i < keys.size(); i++) {
        String key = keys.get(i).getName();
        String text = partition.getValues().get(i);
        name.append(key)
            .append('=')
            .append(text.replace("%", "%25").replace("/", "%2F"))
            .append('/');
        int column = names.indexOf(key);
        if (column >= 0) {
          values.put(
              definition.columns().get(column).name(),
              text.equals(PathValues.NULL) ? null : TextValues.scalar(text, types.get(i)));
        }
      }
      parts.add(part(name.toString(), partition.getSd(), values, encodings));
    }
    return parts;
  }

  /** Partitions that are stored alike, as nearly all are, share one encoding. */
  private Part part(
      String name,
      @Nullable StorageDescriptor storage,
      Map<String, @Nullable Object> values,
      Map<List<Object>, Encoding> encodings) {
    if (storage == null || !storage.isSetLocation() || !storage.isSetSerdeInfo()) {
      throw refusal("the metastore does not say where " + (name.isEmpty() ? "it" : name) + " is");
    }
    Encoding encoding =
        encodings.computeIfAbsent(
            List.of(
                String.valueOf(storage.getInputFormat()),
                storage.getSerdeInfo(),
                Objects.requireNonNullElse(storage.getCols(), stored)),
            absent -> encoding(storage));
    return new Part(name, Locations.ofHadoop(storage.getLocation()), values, encoding);
  }

  private Encoding encoding(StorageDescriptor storage) {
    try {
      return Encoding.of(storage, parameters, stored);
    } catch (HaliteException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private Stream<FieldSchema> fields() {
    return Stream.concat(stored.stream(), keys.stream());
  }

  private DataType dataType(FieldSchema field) {
    try {
      return OrcTypes.toHalite(type(field.getType()));
    } catch (HaliteException e) {
      throw refusal("its column \"" + field.getName() + "\" has the type " + field.getType());
    }
  }

  private String parameter(String name) {
    return Ascii.toLowerCase(
        parameters.getOrDefault(name, parameters.getOrDefault(Ascii.toUpperCase(name), "")));
  }

  private HaliteException refusal(String reason) {
    return ErrorCode.NOT_SUPPORTED.error(this + " cannot be read: " + reason);
  }

  private HaliteException outdated(ExternalTable definition, String change) {
    return ErrorCode.WRONG_STATE.error(
        this + " " + change + "; run REFRESH TABLE " + definition.name().toSql());
  }

  @Override
  public String toString() {
    return "the Hive table " + table.getDbName() + "." + table.getTableName();
  }
}
