package io.halite.table;

/**
 * A named query, kept as the text that the user wrote.
 *
 * @param confined made by an admin of its schema alone, so that a grant on it opens no other schema
 */
public record View(TableName name, String sql, boolean confined) implements Relation {
  public View(TableName name, String sql) {
    this(name, sql, false);
  }
}
