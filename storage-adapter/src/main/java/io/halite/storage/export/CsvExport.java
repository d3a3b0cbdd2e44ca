package io.halite.storage.export;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.value.NumberText;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.storage.scan.Options;
import io.halite.type.Column;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** CSV as DuckDB writes it, with a guard for text that a spreadsheet would run. */
final class CsvExport {
  static final List<String> OPTIONS =
      List.of("header", "delimiter", "quote", "null", "force_quote", "new_line", "bom", "formulas");

  /** A reader that has to guess may take one of these for the separator. */
  private static final char[] SEPARATORS = {',', ';', '|', '\t'};

  private static final CharMatcher FORMULA_STARTS =
      CharMatcher.anyOf("=+-@\uFF1D\uFF0B\uFF0D\uFF20");

  private final TextOutput output;
  private final boolean header;
  private final char delimiter;
  private final char quote;
  private final String nullText;
  private final boolean quotesAll;
  private final LineDelimiter lineEnd;
  private final boolean byteOrderMark;
  private final String formulas;

  CsvExport(Options options, TextOutput output, char usualDelimiter) {
    this.output = output;
    header = options.flag("header", true);
    delimiter = options.character("delimiter", usualDelimiter);
    quote = options.character("quote", '"');
    if (delimiter == quote) {
      throw options.invalid(
          options.has("quote") ? "quote" : "delimiter",
          "different from the other of quote and delimiter");
    }
    nullText = options.text("null", "");
    if (CharMatcher.anyOf("\r\n" + delimiter + quote).matchesAnyOf(nullText)) {
      throw options.invalid("null", "free of the delimiter, the quote and line breaks");
    }
    quotesAll = options.text("force_quote", "").equals("*") || options.flag("force_quote", false);
    lineEnd =
        options.choice("new_line", "\\n", "\\r\\n").equals("\\n")
            ? LineDelimiter.LF
            : LineDelimiter.CRLF;
    byteOrderMark = options.flag("bom", false);
    formulas = options.choice("formulas", "refuse", "escape", "keep");
  }

  Lines lines(Writer text, List<Column> columns) {
    return new Rows(text, columns);
  }

  /** A sign alone, or a number, is not one. */
  private static boolean isFormula(String text) {
    String start = text.strip();
    return start.length() > 1
        && FORMULA_STARTS.matches(start.charAt(0))
        && NumberText.decimal(start) == null;
  }

  private static boolean hasSeparator(String text) {
    for (char separator : SEPARATORS) {
      if (text.indexOf(separator) >= 0) {
        return true;
      }
    }
    return false;
  }

  private final class Rows implements Lines, QuoteStrategy {
    private final Writer text;
    private final CsvWriter csv;
    private final List<Column> columns;
    private final @Nullable String[] fields;
    private final boolean[] quoted;

    Rows(Writer text, List<Column> columns) {
      this.text = text;
      this.columns = columns;
      fields = new String[columns.size()];
      quoted = new boolean[columns.size()];
      // The library would quote a first field that starts with its comment character, NULL's text
      // too.
      csv =
          CsvWriter.builder()
              .fieldSeparator(delimiter)
              .quoteCharacter(quote)
              .commentCharacter('\0')
              .lineDelimiter(lineEnd)
              .quoteStrategy(this)
              .build(text);
    }

    @Override
    public void write(Batch batch, int row, boolean isFirst) throws IOException {
      boolean allNull = true;
      for (int i = 0; i < fields.length; i++) {
        Object value = batch.column(i).get(row);
        allNull &= value == null;
        if (value == null) {
          fields[i] = nullText;
          quoted[i] = false;
        } else {
          DataType type = columns.get(i).type();
          put(
              i,
              output.format(value, type),
              type.kind() == TypeKind.VARCHAR || type.kind() == TypeKind.VARBINARY);
        }
      }
      // Bare separators would be taken for a spreadsheet's blank row.
      quoted[0] |= allNull && nullText.isEmpty() && fields.length > 1;
      csv.writeRecord(fields);
    }

    @Override
    public void flush() throws IOException {
      csv.flush();
    }

    @Override
    public void end(boolean hasRows) throws IOException {
      csv.close();
    }

    @Override
    public boolean quoteEmpty(int line, int field) {
      return quoted[field];
    }

    @Override
    public boolean quoteValue(int line, int field, String value) {
      return quoted[field];
    }

    @Override
    public void start() throws IOException {
      text.write(byteOrderMark ? "\uFEFF" : "");
      if (header) {
        for (int i = 0; i < fields.length; i++) {
          put(i, columns.get(i).name(), true);
        }
        csv.writeRecord(fields);
      }
    }

    private void put(int column, String value, boolean isText) {
      boolean guarded = isText && isFormula(value) && !formulas.equals("keep");
      if (guarded && formulas.equals("refuse")) {
        throw ErrorCode.INVALID_TEXT.error(
            "column \""
                + columns.get(column).name()
                + "\" has the text "
                + TextForms.excerpt(value)
                + ", which a spreadsheet would run as a formula. For a spreadsheet, the option"
                + " FORMULAS 'escape' puts an apostrophe before such text; for a program, FORMULAS"
                + " 'keep' writes it as it is");
      }
      fields[column] = guarded ? "'" + value : value;
      quoted[column] =
          quotesAll
              || value.isBlank()
              || value.equals(nullText)
              || (isText && (value.charAt(0) == ' ' || hasSeparator(value)));
    }
  }
}
