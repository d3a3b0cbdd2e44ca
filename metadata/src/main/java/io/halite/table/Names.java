package io.halite.table;

import java.util.Locale;

/** Names are case-insensitive and keep their spelling. */
public final class Names {
  private Names() {}

  /** The form in which two spellings of one name are equal. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String left, String right) {
    return left.equals(right) || fold(left).equals(fold(right));
  }

  /** The name as a delimited SQL identifier. */
  public static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }
}
