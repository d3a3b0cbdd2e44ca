package io.halite.storage.json;

import io.halite.storage.scan.ColumnNames;
import io.halite.type.Column;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the column or field for an object's key, whatever its case. */
final class KeyPositions {
  private static final int MOST_REMEMBERED = 4096;

  private final ColumnNames names;

  /** By the key as it is spelt, since the same few come in every row. */
  private final Map<String, Integer> remembered = new HashMap<>();

  KeyPositions(List<Column> columns) {
    names = new ColumnNames(columns.stream().map(Column::name).toList());
  }

  /** The position, or -1. */
  int of(String key) {
    Integer position = remembered.get(key);
    if (position == null) {
      position = names.indexOf(JsonShape.name(key));
      if (remembered.size() < MOST_REMEMBERED) {
        remembered.put(key, position);
      }
    }
    return position;
  }
}
