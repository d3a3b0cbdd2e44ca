package io.halite.type;

import java.io.Serializable;

/** A name, in the spelling that it was given, and a type. */
public record Column(String name, DataType type) implements Serializable {
  /** The name as a delimited SQL identifier, which a STRUCT's type needs for its fields. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
