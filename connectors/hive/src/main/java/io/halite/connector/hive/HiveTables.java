package io.halite.connector.hive;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.base.Ascii;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.error.NearMiss;
import io.halite.storage.file.SourceFile;
import io.halite.storage.lake.ManagedTables;
import io.halite.storage.lake.SourceFiles;
import io.halite.storage.scan.TableReader;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.FileVersion;
import io.halite.table.Names;
import io.halite.table.Roots;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The tables of Hive metastores. Each listing asks the metastore, and then each partition's folder.
 */
final class HiveTables implements ManagedTables {
  private static final int MAX_TABLES = 1_000;

  /** Stands in for the columns of a table that is refused, so that naming it can say why. */
  private static final List<Column> UNREADABLE =
      List.of(new Column("unreadable", DataType.VARCHAR));

  private final SourceFiles files;
  private final PartitionFiles partitionFiles;
  private final Map<String, Metastore> metastores = new ConcurrentHashMap<>();
  private final Cache<ExternalTable, List<SourceFile>> latest =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_TABLES).softValues().build();

  HiveTables(SourceFiles files) {
    this.files = files;
    partitionFiles = new PartitionFiles(files);
  }

  @Override
  public ExternalTable define(ExternalTable declared) {
    return define(declared, require(declared.location()));
  }

  @Override
  public List<Found> defineAll(
      String schema, String url, @Nullable Roots roots, Predicate<String> wanted) {
    HiveAddress address = HiveAddress.ofDatabase(url);
    String database =
        Ascii.toLowerCase(address.names().isEmpty() ? schema : address.names().get(0));
    Metastore metastore = metastore(address);
    // Of a database that is not there, a metastore lists no tables and reports no error.
    List<String> databases = metastore.databases();
    if (!databases.contains(database)) {
      throw ErrorCode.UNDEFINED_SCHEMA.error(
          "the Hive metastore at "
              + address.metastore()
              + " has no database "
              + Names.quote(database)
              + (address.names().isEmpty() ? "; name one, as in " + url + "/default" : "")
              + NearMiss.hint(database, databases));
    }
    List<Found> tables = new ArrayList<>();
    for (String name : metastore.tables(database).stream().filter(wanted).toList()) {
      ExternalTable bare =
          new ExternalTable(
              new TableName(schema, name),
              FileFormat.HIVE,
              String.join("/", address.metastore(), database, name),
              Map.of(),
              List.of(),
              null,
              roots);
      Found defined = defineIfThere(bare, metastore, database);
      if (defined != null) {
        tables.add(defined);
      }
    }
    return tables;
  }

  @Override
  public List<SourceFile> list(ExternalTable table) {
    HiveTable current = require(table.location());
    current.check(table);
    if (current.isIceberg()) {
      return iceberg().list(current.asIceberg(table));
    }
    Metastore metastore = metastore(HiveAddress.ofTable(table.location()));
    List<Part> parts = current.parts(table, metastore);
    parts.stream().map(Part::folder).forEach(files.guard(table));
    List<SourceFile> found = partitionFiles.list(parts);
    return latest.asMap().merge(table, found, (known, now) -> known.equals(now) ? known : now);
  }

  @Override
  public TableReader reader(ExternalTable table) {
    return HiveTable.wasIceberg(table) ? iceberg().reader(table) : new HiveReader(files);
  }

  @Override
  public List<Compaction> compactions(ExternalTable table, Set<FileVersion> missing) {
    if (!HiveTable.wasIceberg(table)) {
      return List.of();
    }
    HiveTable current = require(table.location());
    current.check(table);
    return iceberg().compactions(current.asIceberg(table), missing);
  }

  @Override
  public void close() {
    partitionFiles.close();
    metastores.values().forEach(Metastore::close);
  }

  /** One table that cannot be read does not keep a database's others from being used. */
  private @Nullable Found defineIfThere(ExternalTable bare, Metastore metastore, String database) {
    List<Column> columns = UNREADABLE;
    try {
      HiveTable table =
          metastore.table(database, bare.name().name()).map(HiveTable::new).orElse(null);
      if (table == null) {
        return null;
      }
      columns = table.roughColumns().isEmpty() ? columns : table.roughColumns();
      return new Found(define(bare, table), /* wasRead= */ true);
    } catch (HaliteException refusal) {
      if (refusal.code() == ErrorCode.SOURCE_UNAVAILABLE || refusal.code() == ErrorCode.CANCELLED) {
        throw refusal;
      }
      return new Found(
          new ExternalTable(bare.name(), bare.format(), bare.location(), Map.of(), columns),
          /* wasRead= */ false);
    }
  }

  private ExternalTable define(ExternalTable declared, HiveTable table) {
    table.refuseUnreadable();
    if (table.isIceberg()) {
      ExternalTable own = iceberg().define(table.asIceberg(declared));
      return new ExternalTable(
          declared.name(), declared.format(), declared.location(), own.options(), own.columns());
    }
    if (!declared.options().isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a Hive table takes no option; remove " + String.join(", ", declared.options().keySet()));
    }
    return declared.columns().isEmpty()
        ? new ExternalTable(
            declared.name(), declared.format(), declared.location(), Map.of(), table.columns())
        : declared;
  }

  private HiveTable require(String url) {
    HiveAddress address = HiveAddress.ofTable(url);
    String name = String.join(".", address.names());
    return metastore(address)
        .table(address.names().get(0), address.names().get(1))
        .map(HiveTable::new)
        .orElseThrow(
            () ->
                // As for a folder that is gone, so that a model's frozen history can outlive it.
                ErrorCode.UNDEFINED_FILE.error(
                    "the Hive metastore at " + address.metastore() + " has no table " + name));
  }

  private Metastore metastore(HiveAddress address) {
    return metastores.computeIfAbsent(address.metastore(), absent -> new Metastore(address));
  }

  private ManagedTables iceberg() {
    return files.tables(FileFormat.ICEBERG);
  }
}
