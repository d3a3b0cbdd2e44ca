package io.halite.storage.scan;

import static io.halite.table.Names.fold;

import com.google.common.base.Splitter;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A file's column names, made distinct, and found whatever their case. */
public final class ColumnNames {
  /** Joins the steps of a path. A dot would not do, since names may have dots. */
  private static final char STEP = '\0';

  private final List<String> names = new ArrayList<>();
  private final Map<String, Integer> positions = new HashMap<>();

  /** A blank name becomes {@code column3}, by its position, and a repeated one {@code name_1}. */
  public ColumnNames(List<String> written) {
    Set<String> taken = new HashSet<>();
    written.forEach(name -> taken.add(fold(name)));
    Map<String, Integer> repeats = new HashMap<>();
    for (String original : written) {
      String stem = original.isBlank() ? "column" + names.size() : original;
      String name = stem;
      while (positions.containsKey(fold(name))
          || (!name.equals(original) && taken.contains(fold(name)))) {
        name = stem + "_" + repeats.merge(fold(stem), 1, Integer::sum);
      }
      positions.put(fold(name), names.size());
      names.add(name);
    }
  }

  /** The same columns, with their names made distinct. */
  public static List<Column> distinct(List<Column> columns) {
    List<String> names = new ColumnNames(columns.stream().map(Column::name).toList()).names;
    return IntStream.range(0, names.size())
        .mapToObj(i -> new Column(names.get(i), columns.get(i).type()))
        .toList();
  }

  /** The name by which a scan asks for a field of a struct column, as a column of its own. */
  public static String path(List<String> steps) {
    return String.join(String.valueOf(STEP), steps);
  }

  /** The parts of a {@link #path}; of any other name, itself. */
  public static List<String> steps(String name) {
    return Splitter.on(STEP).splitToList(name);
  }

  /** A name or a path, as a message shows it. */
  public static String dotted(String name) {
    return name.replace(STEP, '.');
  }

  public List<String> names() {
    return names;
  }

  /** The column's position, or -1. */
  public int indexOf(String name) {
    return positions.getOrDefault(fold(name), -1);
  }
}
