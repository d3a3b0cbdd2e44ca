package io.halite.cli.kylin;

import java.util.List;
import java.util.regex.Pattern;

/** What Spark's SQL and Halite's both accept, with different results. */
final class Differences {
  private record Difference(Pattern pattern, String inHalite) {
    Difference(String regex, String inHalite) {
      this(Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL), inHalite);
    }
  }

  private static final List<Difference> ALL =
      List.of(
          new Difference(call("CONCAT"), "CONCAT skips NULL, where || gives NULL"),
          new Difference(
              call("DAYOFWEEK|WEEKDAY") + "|\\b(DOW|DAYOFWEEK)('|\\s+FROM\\b)",
              "the day of the week is 0 on Sunday"),
          new Difference(
              call("SUBSTR|SUBSTRING") + ".*(,\\s*0\\s*,|\\bFROM\\s+0\\s+FOR\\b)",
              "position 0 of a text is before its first character"),
          new Difference(call("LEFT|RIGHT") + ".*,\\s*-", "a negative length leaves that many out"),
          new Difference(
              "\\bAS\\s+((TINY|SMALL|BIG)?INT|LONG|SHORT)", "a cast to an integer rounds"),
          new Difference(
              call("CAST|TO_DATE|TO_TIMESTAMP|UNIX_TIMESTAMP"),
              "a value that cannot be converted is an error; TRY_CAST and TRY_TO_TIMESTAMP give NULL"),
          new Difference(
              "([/%]|\\bDIV\\b)\\s*+(?!0?\\.0*[1-9])[^\\s1-9]|" + call("P?MOD"),
              "division by zero is an error; NULLIF avoids it"),
          new Difference(call("LOG"), "LOG of one number has base 10, and LN is the natural one"),
          new Difference(
              call("LN|LOG|LOG2|LOG10|LOG1P"),
              "a logarithm outside its domain is NaN or an infinity, and not NULL"),
          new Difference("\\^", "^ raises to a power, and BITXOR is the exclusive or"),
          new Difference(
              call("REGEXP_REPLACE"),
              "REGEXP_REPLACE replaces every match only with the option 'g', and a group is \\1"),
          new Difference(
              call("REGEXP_EXTRACT(_ALL)?"),
              "REGEXP_EXTRACT with no group's number gives the whole match"),
          new Difference(call("SPLIT"), "SPLIT takes plain text, and no regular expression"),
          new Difference("\\[", "a list's positions count from 1"),
          new Difference(call("SIZE|CARDINALITY"), "the size of NULL is NULL, and not -1"),
          new Difference(
              "\\bSECONDS?('|\\s+FROM\\b)", "the field SECOND is a whole number, with no fraction"),
          new Difference("\\\\", "a backslash escapes nothing in a text, or in a LIKE pattern"));

  private Differences() {}

  private static String call(String names) {
    return "\\b(" + names + ")\\s*\\(";
  }

  /** Adds a note for each that the text may have. */
  static void note(String where, String sql, Notes notes) {
    for (Difference difference : ALL) {
      if (difference.pattern.matcher(sql).find()) {
        notes.add("Check " + where + ": in Halite, " + difference.inHalite + ".");
      }
    }
  }
}
