package io.halite.storage.scan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** A file's column names, made distinct, and found whatever their case. */
public final class ColumnNames {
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

  /** The form in which equal names are equal strings. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public List<String> names() {
    return names;
  }

  /** The column's position, or -1. */
  public int indexOf(String name) {
    return positions.getOrDefault(fold(name), -1);
  }
}
