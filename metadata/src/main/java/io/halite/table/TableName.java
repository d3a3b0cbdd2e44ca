package io.halite.table;

import java.io.Serializable;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The name of a table or view. Equality ignores case. */
public record TableName(String schema, String name) implements Comparable<TableName>, Serializable {
  public static final String DEFAULT_SCHEMA = "main";

  private static final String PART = "(\"(?:[^\"]++|\"\")++\"|[^.\"]++)";
  private static final Pattern TEXT = Pattern.compile("(?:" + PART + "\\.)?" + PART);

  /** A name in the default schema. */
  public static TableName of(String name) {
    return new TableName(DEFAULT_SCHEMA, name);
  }

  /** Reads {@code table} or {@code schema.table}. A part with a dot or a quote in it is quoted. */
  public static Optional<TableName> parse(String text) {
    Matcher parts = TEXT.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String schema = parts.group(1) == null ? DEFAULT_SCHEMA : unquote(parts.group(1));
    return Optional.of(new TableName(schema, unquote(parts.group(2))));
  }

  /** The text that {@link #parse} reads. */
  public String toText() {
    String table = quoteIfNeeded(name);
    return Names.same(schema, DEFAULT_SCHEMA) ? table : quoteIfNeeded(schema) + "." + table;
  }

  private static String quoteIfNeeded(String part) {
    return part.isBlank() || part.contains(".") || part.contains("\"") ? Names.quote(part) : part;
  }

  private static String unquote(String part) {
    return part.startsWith("\"")
        ? part.substring(1, part.length() - 1).replace("\"\"", "\"")
        : part;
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
