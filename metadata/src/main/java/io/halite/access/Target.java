package io.halite.access;

import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.Locale;

/**
 * What a grant is on. Its names are folded, so that equal targets are equal values.
 *
 * @param schema empty for the database and for a model
 * @param name empty for the database and for a schema
 */
public record Target(Kind kind, String schema, String name) {
  public static final Target DATABASE = new Target(Kind.DATABASE, "", "");

  /** TABLE is a view's kind too. */
  public enum Kind {
    DATABASE,
    SCHEMA,
    TABLE,
    MODEL
  }

  public Target {
    schema = Names.fold(schema);
    name = Names.fold(name);
  }

  public static Target ofSchema(String schema) {
    return new Target(Kind.SCHEMA, schema, "");
  }

  public static Target ofTable(TableName table) {
    return new Target(Kind.TABLE, table.schema(), table.name());
  }

  public static Target ofModel(String model) {
    return new Target(Kind.MODEL, "", model);
  }

  public TableName asTable() {
    return new TableName(schema, name);
  }

  /** For messages. */
  @Override
  public String toString() {
    String word = kind.name().toLowerCase(Locale.ROOT);
    return switch (kind) {
      case DATABASE -> "the database";
      case SCHEMA -> word + " " + Names.quote(schema);
      case TABLE -> word + " " + Names.quote(asTable().toString());
      case MODEL -> word + " " + Names.quote(name);
    };
  }
}
