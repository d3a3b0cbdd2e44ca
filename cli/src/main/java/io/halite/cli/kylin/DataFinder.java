package io.halite.cli.kylin;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Streams;
import com.google.common.io.MoreFiles;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.storage.file.FileNames;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows of Kylin's tables where the user says that they are.
 *
 * @param data a folder to search, or a location with {@code {db}} and {@code {table}} in it
 * @param hive a metastore's address, in place of that
 * @param format null to go by the files' names
 * @param options for CSV and JSON files; {@code table.name} is one for that table alone
 */
public record DataFinder(
    @Nullable String data,
    @Nullable String hive,
    @Nullable FileFormat format,
    Map<String, String> options) {

  private static final String TABLE = "{table}";

  /** What is the same in any path, glob and address. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_-]*");

  private static final Map<String, String> HEADERLESS =
      Map.of("header", "false", "delimiter", ",", "null", "\\N");

  record Place(FileFormat format, String location, Map<String, String> options) {}

  public DataFinder {
    if (data != null && !data.contains(TABLE)) {
      if (Locations.isUrl(data)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "A remote location needs " + TABLE + ", as in hdfs://host/warehouse/{db}.db/{table}");
      }
      if (!Files.isDirectory(Path.of(data))) {
        throw ErrorCode.UNDEFINED_FILE.error(
            "There is no folder " + Path.of(data).toAbsolutePath());
      }
    }
  }

  boolean isGiven() {
    return data != null || hive != null;
  }

  /**
   * Null if the folder has nothing of that name, or the user named no place.
   *
   * @param hasNamesake whether another of the project's databases has a table of that name
   */
  @Nullable Place find(TableName table, boolean hasNamesake) throws IOException {
    if (hive != null) {
      String address = CharMatcher.is('/').trimTrailingFrom(hive) + "/{db}/{table}";
      return new Place(FileFormat.HIVE, fill(address, table), Map.of());
    }
    if (data == null) {
      return null;
    }
    if (hasNamesake && data.contains(TABLE) && !data.contains("{db}")) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "another database has a table of that name, so its location needs {db}");
    }
    if (Locations.isUrl(data)) {
      return at(table, fill(data, table), null);
    }
    Path found =
        data.contains(TABLE)
            ? Path.of(fill(data, table))
            : search(Path.of(data), table, hasNamesake);
    if (found == null || !Files.exists(found)) {
      return null;
    }
    return at(table, found.toAbsolutePath().normalize().toString(), firstFile(found));
  }

  /** A location, with the format of this file unless the user chose one. */
  Place at(TableName table, String location, @Nullable Path file) {
    String extension = FileNames.extension(file == null ? location : file.toString());
    FileFormat chosen = format == null ? formatOf(extension) : format;
    Map<String, String> all = new HashMap<>(chosen == FileFormat.CSV ? HEADERLESS : Map.of());
    if (chosen == FileFormat.CSV && extension.equals("tsv")) {
      all.put("delimiter", "\\t");
    }
    all.putAll(chosen.isText() ? optionsOf(table) : Map.of());
    return new Place(chosen, location, all);
  }

  private Map<String, String> optionsOf(TableName table) {
    Map<String, String> own = new HashMap<>();
    options.forEach(
        (key, value) -> {
          if (tableIn(key).isEmpty()) {
            own.putIfAbsent(key, value);
          } else if (Names.same(tableIn(key), table.name())) {
            own.put(key.substring(key.lastIndexOf('.') + 1), value);
          }
        });
    return own;
  }

  private static String tableIn(String option) {
    return option.substring(0, Math.max(0, option.lastIndexOf('.')));
  }

  /** Refuses an option for a table that has none of these names. */
  void checkOptions(List<String> tables) {
    for (String key : options.keySet()) {
      String wanted = tableIn(key);
      if (!wanted.isEmpty() && tables.stream().noneMatch(name -> Names.same(name, wanted))) {
        throw ErrorCode.UNDEFINED_TABLE.error(
            "The project has no table " + Names.quote(wanted) + NearMiss.hint(wanted, tables));
      }
    }
  }

  private static FileFormat formatOf(String extension) {
    return Stream.of(FileFormat.PARQUET, FileFormat.ORC, FileFormat.JSON)
        .filter(each -> Ascii.equalsIgnoreCase(extension, each.name()))
        .findFirst()
        .orElse(FileFormat.CSV);
  }

  private static String fill(String pattern, TableName table) {
    if (!PLAIN_NAME.matcher(table.schema()).matches()
        || !PLAIN_NAME.matcher(table.name()).matches()) {
      throw ErrorCode.NOT_SUPPORTED.error("its name cannot be part of a location");
    }
    return pattern
        .replace("{db}", Names.fold(table.schema()))
        .replace(TABLE, Names.fold(table.name()));
  }

  /** Names are only compared with those that the folder lists, so none leads out of it. */
  private static @Nullable Path search(Path folder, TableName table, boolean hasNamesake)
      throws IOException {
    Path qualified = child(folder, table.schema() + "." + table.name());
    if (qualified != null) {
      return qualified;
    }
    Path inHive = child(folder, table.schema() + ".db");
    for (Path database : Arrays.asList(inHive, child(folder, table.schema()))) {
      Path found =
          database != null && Files.isDirectory(database) ? child(database, table.name()) : null;
      if (found != null) {
        return found;
      }
    }
    // A bare name may be another database's table: Hive keeps its default one's at the top.
    boolean mayBeBare =
        Names.same(table.schema(), KylinTable.DEFAULT_DATABASE) || (inHive == null && !hasNamesake);
    return mayBeBare ? child(folder, table.name()) : null;
  }

  /** The folder of this name, or else the file that has it with an extension. Case is ignored. */
  private static @Nullable Path child(Path folder, String name) throws IOException {
    Pattern file =
        Pattern.compile(
            Pattern.quote(Names.fold(name)) + "\\.(csv|tsv|txt|json|parquet|orc)(\\.gz|\\.zst)?");
    return MoreFiles.listFiles(folder).stream()
        .sorted()
        .filter(
            path -> {
              String own = Names.fold(String.valueOf(path.getFileName()));
              return Files.isDirectory(path)
                  ? own.equals(Names.fold(name))
                  : file.matcher(own).matches();
            })
        .findFirst()
        .orElse(null);
  }

  private static @Nullable Path firstFile(Path location) throws IOException {
    try (Stream<Path> files = Files.walk(location, FileVisitOption.FOLLOW_LINKS)) {
      return files
          .filter(file -> Files.isRegularFile(file) && !isHidden(location.relativize(file)))
          .findFirst()
          .orElse(null);
    }
  }

  private static boolean isHidden(Path relative) {
    return Streams.stream(relative).anyMatch(name -> FileNames.isHidden(name.toString()));
  }
}
