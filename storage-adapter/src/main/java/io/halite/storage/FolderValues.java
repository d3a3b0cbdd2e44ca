package io.halite.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.storage.TableStatistics.ColumnStatistics;
import io.halite.storage.csv.TypeGuess;
import io.halite.storage.scan.ColumnNames;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns that a file gets from the key=value folders above it. They override its own. */
final class FolderValues {
  private static final Set<String> NULLS = Set.of("__HIVE_DEFAULT_PARTITION__", "NULL", "");

  private final List<Column> table;
  private final Map<Integer, @Nullable Object> values = new HashMap<>();

  private record Folder(String key, String text) {}

  FolderValues(SourceFile file, List<Column> table) {
    this.table = table;
    for (Folder folder : folders(file)) {
      for (int i = 0; i < table.size(); i++) {
        if (ColumnNames.fold(table.get(i).name()).equals(ColumnNames.fold(folder.key))) {
          values.put(i, parse(folder, table.get(i), file));
        }
      }
    }
  }

  /** The files' own columns, with those of their folders. */
  static List<Column> addColumns(List<Column> own, List<SourceFile> files) {
    Map<String, Column> columns = new LinkedHashMap<>();
    own.forEach(column -> columns.put(ColumnNames.fold(column.name()), column));
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, TypeGuess> guesses = new HashMap<>();
    for (SourceFile file : files) {
      for (Folder folder : folders(file)) {
        String key = ColumnNames.fold(folder.key);
        names.putIfAbsent(key, folder.key);
        guesses
            .computeIfAbsent(key, absent -> new TypeGuess())
            .add(NULLS.contains(folder.text) ? null : folder.text);
      }
    }
    names.forEach(
        (key, name) ->
            columns.putIfAbsent(
                key, new Column(name, guesses.getOrDefault(key, new TypeGuess()).type())));
    return List.copyOf(columns.values());
  }

  boolean isEmpty() {
    return values.isEmpty();
  }

  boolean has(int column) {
    return values.containsKey(column);
  }

  @Nullable Object get(int column) {
    return values.get(column);
  }

  TableStatistics addTo(TableStatistics own) {
    List<ColumnStatistics> columns = new ArrayList<>(own.columns());
    values.forEach(
        (column, value) ->
            columns.set(
                column,
                new ColumnStatistics(new Bounds(value, value, value == null, value != null), 1)));
    return new TableStatistics(own.rows(), columns);
  }

  Chunk addTo(Chunk own) {
    return new Chunk() {
      @Override
      public int size() {
        return own.size();
      }

      @Override
      public Vector read(int column, Selection rows) {
        return has(column)
            ? VectorBuilder.constant(table.get(column).type(), get(column), rows.count())
            : own.read(column, rows);
      }
    };
  }

  private static @Nullable Object parse(Folder folder, Column column, SourceFile file) {
    try {
      return NULLS.contains(folder.text) ? null : TextForms.parse(folder.text, column.type());
    } catch (HaliteException e) {
      throw e.at(file.location() + ", folder \"" + folder.key + "\"");
    }
  }

  private static List<Folder> folders(SourceFile file) {
    String path = file.version().path();
    List<Folder> folders = new ArrayList<>();
    for (int start = 0, end; (end = path.indexOf('/', start)) >= 0; start = end + 1) {
      int equals = path.indexOf('=', start);
      if (equals > start && equals < end) {
        folders.add(
            new Folder(
                unescape(path.substring(start, equals)),
                unescape(path.substring(equals + 1, end))));
      }
    }
    return folders;
  }

  private static String unescape(String name) {
    try {
      return URLDecoder.decode(name.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException notEscaped) {
      return name;
    }
  }
}
