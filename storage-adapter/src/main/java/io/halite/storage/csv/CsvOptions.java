package io.halite.storage.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.type.DataType;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A CSV table's OPTIONS.
 *
 * @param headerAssumed whether there is a header only because nothing says otherwise
 * @param delimiter absent if each file's first line is to decide
 * @param nullText what stands for NULL, as an empty field always does
 * @param skip how many lines come before the header
 */
record CsvOptions(
    boolean header,
    boolean headerAssumed,
    @Nullable String delimiter,
    char quote,
    String nullText,
    int skip,
    Charset encoding) {
  private static final List<String> NAMES =
      List.of("header", "delimiter", "quote", "null", "skip", "encoding");

  static CsvOptions parse(Map<String, String> options) {
    for (String name : options.keySet()) {
      if (!NAMES.contains(name)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "unknown CSV option \""
                + name
                + "\"; the options are "
                + String.join(", ", NAMES)
                + NearMiss.hint(name, NAMES));
      }
    }
    Object header = TextForms.tryParse(options.getOrDefault("header", "true"), DataType.BOOLEAN);
    if (header == null) {
      throw invalid(options, "header", "'true' or 'false'");
    }
    String quote = options.getOrDefault("quote", "\"");
    if (quote.length() != 1 || hasLineBreak(quote)) {
      throw invalid(options, "quote", "one character");
    }
    String delimiter = options.get("delimiter");
    if (delimiter != null) {
      delimiter = delimiter.equals("\\t") ? "\t" : delimiter;
      if (delimiter.isEmpty() || delimiter.contains(quote) || hasLineBreak(delimiter)) {
        throw invalid(options, "delimiter", "some text with no quote or line break");
      }
    }
    Integer skip = Ints.tryParse(options.getOrDefault("skip", "0"));
    if (skip == null || skip < 0) {
      throw invalid(options, "skip", "a number of lines");
    }
    return new CsvOptions(
        header.equals(1L),
        !options.containsKey("header"),
        delimiter,
        quote.charAt(0),
        options.getOrDefault("null", ""),
        skip,
        encoding(options));
  }

  private static Charset encoding(Map<String, String> options) {
    try {
      return Charset.forName(options.getOrDefault("encoding", UTF_8.name()));
    } catch (IllegalArgumentException e) {
      throw invalid(options, "encoding", "a name such as 'UTF-8' or 'windows-1252'");
    }
  }

  private static boolean hasLineBreak(String text) {
    return text.contains("\n") || text.contains("\r");
  }

  private static RuntimeException invalid(Map<String, String> options, String name, String valid) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "the CSV option " + name + " must be " + valid + ", not '" + options.get(name) + "'");
  }
}
