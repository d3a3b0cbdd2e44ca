package io.halite.storage.csv;

import com.google.common.base.Ascii;
import com.google.common.primitives.Ints;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import io.halite.storage.scan.Options;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TextFile;
import java.nio.charset.Charset;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The OPTIONS that say how a CSV table's text falls into records and fields.
 *
 * @param headerAssumed whether there is a header only because nothing says otherwise
 * @param delimiter absent if each file is to decide
 * @param trim likewise
 * @param nullText what stands for NULL, as an empty field does
 * @param quotedNulls whether those mean NULL in quotes too
 * @param skip how many lines come before the header; absent if each file is to decide
 */
record CsvOptions(
    boolean header,
    boolean headerAssumed,
    @Nullable String delimiter,
    char quote,
    @Nullable Boolean trim,
    String nullText,
    boolean quotedNulls,
    @Nullable Integer skip,
    boolean skipsBlankRows,
    Totals totals,
    Charset encoding) {
  static final String BY_NAME = "by_name";
  static final List<String> NAMES =
      Stream.of(
              List.of(
                  "header",
                  BY_NAME,
                  "delimiter",
                  "quote",
                  "trim",
                  "null",
                  "allow_quoted_nulls",
                  "skip",
                  "blank_rows",
                  "totals",
                  "encoding"),
              Spelling.NUMBER_OPTIONS,
              Spelling.DATE_OPTIONS)
          .flatMap(List::stream)
          .toList();

  /** What to do with a row that is labelled as a total. */
  enum Totals {
    UNKNOWN,
    KEEP,
    SKIP
  }

  static CsvOptions parse(Options options) {
    // The parser must have a quote, and no field of text starts with NUL.
    char quote = options.text("quote", "\"").isEmpty() ? '\0' : options.character("quote", '"');
    String delimiter = options.has("delimiter") ? options.separator("delimiter", "") : null;
    if (delimiter != null && delimiter.indexOf(quote) >= 0) {
      throw options.invalid("delimiter", "free of the quote");
    }
    Integer skip = Ints.tryParse(options.text("skip", ""));
    if (options.has("skip") && (skip == null || skip < 0)) {
      throw options.invalid("skip", "a number of lines");
    }
    return new CsvOptions(
        options.flag("header", true),
        !options.has("header"),
        delimiter,
        quote,
        options.has("trim") ? options.flag("trim", false) : null,
        options.text("null", ""),
        options.flag("allow_quoted_nulls", true),
        skip,
        options.choice("blank_rows", "skip", "keep").equals("skip"),
        options.has("totals")
            ? Totals.valueOf(Ascii.toUpperCase(options.choice("totals", "keep", "skip")))
            : Totals.UNKNOWN,
        options.encoding());
  }

  /** A parser that leaves blank lines and the count of fields to its caller. */
  CsvReader.CsvReaderBuilder parser(String separator, boolean trims) {
    return CsvReader.builder()
        .fieldSeparator(separator)
        .quoteCharacter(quote)
        .trimWhitespacesAroundQuotes(trims)
        .maxBufferSize(TextFile.MAX_FIELD)
        .skipEmptyLines(false)
        .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
        .missingFieldStrategy(FieldMismatchStrategy.IGNORE);
  }
}
