package io.halite.table;

import java.io.Serializable;

/** The name of a table or view. Equality ignores case. */
public record TableName(String schema, String name) implements Comparable<TableName>, Serializable {
  public static final String DEFAULT_SCHEMA = "main";

  /** A name in the default schema. */
  public static TableName of(String name) {
    return new TableName(DEFAULT_SCHEMA, name);
  }

  /** Both parts, quoted, for use in generated SQL. */
  public String toSql() {
    return Names.quote(schema) + "." + Names.quote(name);
  }

  @Override
  public int compareTo(TableName other) {
    int order = Names.fold(schema).compareTo(Names.fold(other.schema));
    return order != 0 ? order : Names.fold(name).compareTo(Names.fold(other.name));
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof TableName that
        && Names.same(name, that.name)
        && Names.same(schema, that.schema);
  }

  @Override
  public int hashCode() {
    return 31 * Names.fold(schema).hashCode() + Names.fold(name).hashCode();
  }

  /** For messages: the default schema is left out. */
  @Override
  public String toString() {
    return Names.same(schema, DEFAULT_SCHEMA) ? name : schema + "." + name;
  }
}
