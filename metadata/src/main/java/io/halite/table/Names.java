package io.halite.table;

import io.halite.error.NearMiss;
import io.halite.type.Column;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** Names are case-insensitive and keep their spelling. */
public final class Names {
  private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\p{N}_]+");
  private static final int MAX_SLUG_CHARACTERS = 60;

  private Names() {}

  /** The form in which two spellings of one name are equal. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static boolean same(String left, String right) {
    return left.equals(right) || fold(left).equals(fold(right));
  }

  /** A short name of lower-case letters, digits and underscores: sum_delay for SUM(delay). */
  public static String slug(String text) {
    String slug = PUNCTUATION.matcher(fold(text)).replaceAll(" ").strip().replace(' ', '_');
    int kept = Math.min(slug.codePointCount(0, slug.length()), MAX_SLUG_CHARACTERS);
    return slug.isEmpty() ? "_" : slug.substring(0, slug.offsetByCodePoints(0, kept));
  }

  /** The name, with a number after it if need be, which is then added to the folded names. */
  public static String unique(String name, Set<String> taken) {
    String candidate = name;
    for (int i = 2; !taken.add(fold(candidate)); i++) {
      candidate = name + "_" + i;
    }
    return candidate;
  }

  /** The name as a delimited SQL identifier. */
  public static String quote(String name) {
    return Column.quote(name);
  }

  /** The message for a name that is none of those known. */
  public static String missing(String kind, String name, Iterable<String> known) {
    return kind + " " + quote(name) + " does not exist" + NearMiss.hint(name, known);
  }
}
