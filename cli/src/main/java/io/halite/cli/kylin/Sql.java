package io.halite.cli.kylin;

import com.google.common.base.Ascii;
import io.halite.sql.parser.Tokens;
import io.halite.table.Names;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes names with quotes only where they need them, since people go on to edit the result. */
final class Sql {
  private static final Pattern PLAIN = Pattern.compile("[A-Za-z_][A-Za-z0-9_]*");
  private static final Set<String> RESERVED = Set.copyOf(Tokens.reservedWords());

  private Sql() {}

  static String name(String name) {
    return PLAIN.matcher(name).matches() && !RESERVED.contains(Ascii.toUpperCase(name))
        ? name
        : Names.quote(name);
  }
}
