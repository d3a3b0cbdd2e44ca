package io.halite.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.error.HaliteException;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.scan.TableStatistics.ColumnStatistics;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TypeGuess;
import io.halite.table.Names;
import io.halite.type.Bounds;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a file gets from its path: those of the key=value folders above it, which
 * override its own, and after all of the table's the hidden one that holds the path itself.
 */
public final class PathValues {
  /** How Hive names the folder of NULL. */
  public static final String NULL = "__HIVE_DEFAULT_PARTITION__";

  private static final Set<String> NULLS = Set.of(NULL, "NULL", "");

  private final List<Column> table;
  private final Map<Integer, @Nullable Object> values = new HashMap<>();

  private record Folder(String key, String text) {}

  PathValues(SourceFile file, List<Column> table) {
    this.table = table;
    values.put(table.size(), file.location());
    SourceFile.Details details = file.details();
    if (details != null) {
      for (int i = 0; i < table.size(); i++) {
        if (details.constants().containsKey(table.get(i).name())) {
          values.put(i, details.constants().get(table.get(i).name()));
        }
      }
      return;
    }
    for (Folder folder : folders(file)) {
      for (int i = 0; i < table.size(); i++) {
        if (Names.same(table.get(i).name(), folder.key)) {
          values.put(i, parse(folder, table.get(i), file));
        }
      }
    }
  }

  /** The files' own columns, with those of their folders. */
  static List<Column> addColumns(List<Column> own, List<SourceFile> files) {
    Map<String, Column> columns = new LinkedHashMap<>();
    own.forEach(column -> columns.put(Names.fold(column.name()), column));
    Map<String, String> names = new LinkedHashMap<>();
    Map<String, TypeGuess> guesses = new HashMap<>();
    for (SourceFile file : files) {
      for (Folder folder : folders(file)) {
        String key = Names.fold(folder.key);
        names.putIfAbsent(key, folder.key);
        guesses
            .computeIfAbsent(key, absent -> new TypeGuess(Spelling.STANDARD))
            .add(NULLS.contains(folder.text) ? null : folder.text);
      }
    }
    names.forEach(
        (key, name) ->
            columns.putIfAbsent(
                key,
                new Column(
                    name, guesses.getOrDefault(key, new TypeGuess(Spelling.STANDARD)).type())));
    return List.copyOf(columns.values());
  }

  /** Of the value in a folder's name. */
  public static boolean meansNull(String text) {
    return NULLS.contains(text);
  }

  boolean has(int column) {
    return values.containsKey(column);
  }

  @Nullable Object get(int column) {
    return values.get(column);
  }

  Bounds bounds(int column) {
    Object value = get(column);
    return new Bounds(value, value, value == null, value != null);
  }

  TableStatistics addTo(TableStatistics own) {
    List<ColumnStatistics> columns = new ArrayList<>(own.columns());
    columns.add(new ColumnStatistics(Bounds.UNKNOWN, 1));
    values.keySet().forEach(column -> columns.set(column, new ColumnStatistics(bounds(column), 1)));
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
            ? VectorBuilder.constant(type(column), get(column), rows.count())
            : own.read(column, rows);
      }

      @Override
      public Sieve.Sifted sift(int column, Selection rows, Sieve sieve) {
        return has(column) ? Chunk.super.sift(column, rows, sieve) : own.sift(column, rows, sieve);
      }

      @Override
      public @Nullable Vector possibleValues(int column) {
        return has(column) ? null : own.possibleValues(column);
      }
    };
  }

  /** Whether one of the conjuncts that read only these columns rejects all of the file's rows. */
  boolean fails(List<Expr> conjuncts) {
    for (Expr conjunct : conjuncts) {
      BitSet read = Exprs.columns(conjunct);
      if (read.stream().allMatch(this::has)) {
        try {
          Chunk row = addTo(new Batch(new Vector[0], 1));
          if (new RowFilter(List.of(conjunct)).apply(row, List.of()).size() == 0) {
            return true;
          }
        } catch (HaliteException leftToTheScan) {
          // It counts only if the file has a row that nothing else rejects.
        }
      }
    }
    return false;
  }

  private DataType type(int column) {
    return column == table.size() ? DataType.VARCHAR : table.get(column).type();
  }

  private static @Nullable Object parse(Folder folder, Column column, SourceFile file) {
    try {
      return NULLS.contains(folder.text)
          ? null
          : Spelling.STANDARD.parse(folder.text, column.type());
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
      // ISO 8859-1 gives each byte as a character, where UTF-8 would hide a bad one.
      String escaped = new String(name.replace("+", "%2B").getBytes(UTF_8), ISO_8859_1);
      byte[] bytes = URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1);
      return Utf8.isWellFormed(bytes) ? new String(bytes, UTF_8) : name;
    } catch (IllegalArgumentException notEscaped) {
      return name;
    }
  }
}
