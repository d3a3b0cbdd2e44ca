package io.halite.session.result;

import io.halite.table.TableName;

/** Something that a query can name in FROM, as tools list it. */
public record ListedTable(TableName name, Kind kind) {
  /** The labels are JDBC's table types. */
  public enum Kind {
    TABLE,
    VIEW,
    SYSTEM_TABLE;

    public String label() {
      return name().replace('_', ' ');
    }
  }
}
