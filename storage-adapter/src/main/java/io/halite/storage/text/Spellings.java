package io.halite.storage.text;

import io.halite.engine.expr.CommonTypes;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.SourceFile;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Settles how a table's numbers and dates are written, where its values allow only one reading. */
public final class Spellings {
  private Spellings() {}

  /**
   * The given options, with any that the values settle. Fails where two readings fit.
   *
   * @param columns by name
   * @param commaSeparates whether commas separate fields, so that one within a field may be a
   *     list's
   */
  public static Map<String, String> settle(
      List<SourceFile> files,
      Map<String, TypeGuess> columns,
      Map<String, String> given,
      boolean commaSeparates) {
    Map<String, String> settled = new HashMap<>(given);
    try {
      if (Spelling.NUMBER_OPTIONS.stream().noneMatch(given::containsKey)) {
        settled.putAll(numbers(columns, commaSeparates));
      }
      if (!given.containsKey("date_order")) {
        settled.putAll(dates(columns));
      }
    } catch (HaliteException e) {
      throw e.at(files.get(0).location() + (files.size() > 1 ? " and the files beside it" : ""));
    }
    return settled;
  }

  private static Map<String, String> numbers(
      Map<String, TypeGuess> columns, boolean commaSeparates) {
    Set<OtherSpelling> fitting =
        EnumSet.range(OtherSpelling.THOUSANDS_COMMAS, OtherSpelling.DECIMAL_COMMA_AND_SPACES);
    String example = null;
    boolean hasPoints = false;
    for (Map.Entry<String, TypeGuess> column : columns.entrySet()) {
      TypeGuess guess = column.getValue();
      if (guess.hasComma()
          && guess.otherSpellings().stream().anyMatch(OtherSpelling::isOfNumbers)) {
        example = example == null ? example(column) : example;
        fitting.retainAll(guess.otherSpellings());
      } else if (CommonTypes.isNumber(guess.type())) {
        hasPoints |= !guess.otherSpellings().contains(OtherSpelling.DECIMAL_COMMA);
        fitting.retainAll(guess.otherSpellings());
      }
    }
    if (example == null || fitting.isEmpty()) {
      return Map.of();
    }
    OtherSpelling first = fitting.iterator().next();
    if (first == OtherSpelling.THOUSANDS_COMMAS
        ? fitting.size() > 1
        : commaSeparates || hasPoints) {
      OtherSpelling comma =
          List.copyOf(fitting).get(first == OtherSpelling.THOUSANDS_COMMAS ? 1 : 0);
      throw ErrorCode.BAD_FILE_FORMAT.error(
          example
              + ", whose comma may be a decimal one; if it is, say OPTIONS ("
              + toSql(comma.options())
              + ")"
              + (comma == first ? "" : "; if it separates thousands, OPTIONS (thousands ',')")
              + "; to keep such values as text, OPTIONS (decimal_separator '.')");
    }
    return first.options();
  }

  private static Map<String, String> dates(Map<String, TypeGuess> columns) {
    Set<OtherSpelling> fitting = EnumSet.of(OtherSpelling.DAY_FIRST, OtherSpelling.MONTH_FIRST);
    String example = null;
    String asText = "; to keep them as text, OPTIONS (date_order 'none')";
    for (Map.Entry<String, TypeGuess> column : columns.entrySet()) {
      Set<OtherSpelling> others = column.getValue().otherSpellings();
      if (column.getValue().example() == null) {
        continue;
      }
      if (others.contains(OtherSpelling.SHORT_YEAR)) {
        throw ErrorCode.BAD_FILE_FORMAT.error(
            example(column)
                + ", which look like dates with a year of two digits; give their pattern, as in"
                + " OPTIONS (dateformat '%m/%d/%y') or (timestampformat '%m/%d/%y %H:%M')"
                + asText);
      }
      if (others.contains(OtherSpelling.DAY_FIRST) || others.contains(OtherSpelling.MONTH_FIRST)) {
        example = example == null ? example(column) : example;
        fitting.retainAll(others);
      }
    }
    if (example == null) {
      return Map.of();
    }
    if (fitting.size() != 1) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          example
              + ", and the table's dates do not show whether the day or the month comes first; say"
              + " which with OPTIONS (date_order 'dmy') or (date_order 'mdy')"
              + asText);
    }
    return fitting.iterator().next().options();
  }

  private static String example(Map.Entry<String, TypeGuess> column) {
    return "column \""
        + column.getKey()
        + "\" has values such as "
        + TextForms.excerpt(String.valueOf(column.getValue().example()));
  }

  private static String toSql(Map<String, String> options) {
    return new TreeMap<>(options)
        .entrySet().stream()
            .map(option -> option.getKey() + " '" + option.getValue() + "'")
            .collect(Collectors.joining(", "));
  }
}
