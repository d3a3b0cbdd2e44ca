package io.halite.storage.csv;

import com.google.common.base.CharMatcher;
import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.csv.CsvOptions.Totals;
import io.halite.storage.file.FileErrors;
import io.halite.storage.text.Cells;
import io.halite.storage.text.Records;
import io.halite.storage.text.TextFile;
import io.halite.storage.text.TextFile.Range;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Takes fields from the parser as it finds them, and checks that each record has as many as the
 * first.
 */
final class CsvRecords extends CsvCallbackHandler<Cells> implements Records {
  private static final Pattern TOTAL =
      Pattern.compile("(?:grand |sub-?)?totals?:?", Pattern.CASE_INSENSITIVE);

  private final CsvFile file;
  private final Range range;
  private final int[] slots;
  private final Cells cells;
  private final Execution execution;
  private final boolean trims;
  private final char[] nullText;
  private final boolean quotedNulls;

  /** Whether every field that is not empty is its own value. */
  private final boolean isPlain;

  private final boolean watchesTotals;
  private final long skippedLines;
  private @Nullable Reader text;
  private @Nullable Iterator<Cells> parser;
  private boolean inHeader;
  private boolean ended;
  private long totalLine;

  // Of the current record.
  private long line = 1;
  private int fields;
  private boolean blank;
  private boolean isTotal;

  /**
   * @param slots for each field, or -1 if it is not wanted
   * @param watchesTotals whether {@link #totalAtEnd} will be asked
   */
  CsvRecords(
      CsvFile file,
      Range range,
      int[] slots,
      Cells cells,
      boolean watchesTotals,
      Execution execution) {
    this.file = file;
    this.range = range;
    this.slots = slots;
    this.cells = cells;
    this.execution = execution;
    CsvOptions options = file.options();
    this.watchesTotals = watchesTotals || options.totals() == Totals.SKIP;
    trims = file.layout().trims();
    nullText = options.nullText().toCharArray();
    isPlain = !trims && nullText.length == 0;
    quotedNulls = options.quotedNulls();
    skippedLines = range.from() == 0 ? file.layout().titleLines() : 0;
    inHeader = range.from() == 0 && options.header();
    ended = slots.length == 0;
  }

  @Override
  public void fill() {
    try {
      if (!ended) {
        parser = parser == null ? open() : parser;
        ended = !parser.hasNext();
      }
      if (!ended) {
        Objects.requireNonNull(parser).next();
      }
    } catch (IOException | UncheckedIOException | CsvParseException | HaliteException e) {
      throw explain(e);
    }
  }

  @Override
  public String describe(long place) {
    return file.text().path() + ", line " + (file.text().linesBefore(range) + skippedLines + place);
  }

  /** The place of the last row so far, if it is labelled as a total. */
  @Nullable String totalAtEnd() {
    return totalLine == 0 ? null : describe(totalLine);
  }

  @Override
  public void close() {
    try {
      if (text != null) {
        text.close();
      }
    } catch (IOException e) {
      throw FileErrors.failed("close", file.text().path(), e);
    }
  }

  @Override
  protected void beginRecord(long startingLine) {
    line = startingLine;
    fields = 0;
    blank = true;
    isTotal = false;
    cells.startRow();
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean quoted) {
    int slot = fields < slots.length ? slots[fields] : -1;
    fields++;
    if (blank) {
      noteLeadingField(buffer, offset, length, quoted);
    }
    if (slot >= 0) {
      if (isPlain && length > 0 && !quoted) {
        cells.put(slot, buffer, offset, length);
      } else {
        putUnlessNull(slot, buffer, offset, offset + length, quoted);
      }
    }
  }

  /** Null lets the parser go on to the next record. */
  @Override
  protected @Nullable Cells buildRecord() {
    if (inHeader) {
      inHeader = false;
      if (fields != slots.length) {
        throw wrongWidth();
      }
      return null;
    }
    if ((blank && isBlankRow()) || (isTotal && file.options().totals() == Totals.SKIP)) {
      execution.checkCancelled();
      return null;
    }
    if (fields != slots.length) {
      throw wrongWidth();
    }
    totalLine = isTotal ? line : 0;
    cells.endRow(line);
    return cells.isFull() ? cells : null;
  }

  @Override
  protected void setEmpty() {
    fields = 1;
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("The parser was told of no comments");
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return fields;
  }

  private Iterator<Cells> open() throws IOException {
    CsvOptions options = file.options();
    String syntax = file.layout().delimiter() + options.quote() + options.nullText();
    // A total's label may have any of Unicode's spaces around it.
    Reader opened =
        CharMatcher.ascii().matchesAllOf(syntax) && !watchesTotals
            ? file.text().openForAsciiSyntax(range, cells)
            : file.text().open(range, cells);
    text = opened;
    if (skippedLines > 0) {
      BufferedReader lines = new BufferedReader(opened);
      for (long i = 0; i < skippedLines; i++) {
        String unused = lines.readLine();
      }
      opened = lines;
    }
    return options
        .parser(file.layout().delimiter(), trims)
        .allowUnclosedQuote(false)
        .build(this, opened)
        .iterator();
  }

  private void putUnlessNull(int slot, char[] buffer, int from, int to, boolean quoted) {
    int start = from;
    int end = to;
    if (trims && !quoted) {
      start = skipBlanks(buffer, start, end);
      while (end > start && buffer[end - 1] <= ' ') {
        end--;
      }
    }
    boolean isNull =
        start == end || Arrays.equals(buffer, start, end, nullText, 0, nullText.length);
    if (quoted && !(isNull && quotedNulls)) {
      // The parser undoes doubled quotes in its own buffer.
      cells.putCopy(slot, buffer, start, end - start);
    } else if (!isNull) {
      cells.put(slot, buffer, start, end - start);
    }
  }

  /** Looks at the fields up to the first that is not blank. */
  private void noteLeadingField(char[] buffer, int offset, int length, boolean quoted) {
    // Its first character nearly always tells, and spares each record a loop.
    boolean mayBeBlank = !quoted && (length == 0 || buffer[offset] <= ' ');
    blank = mayBeBlank && skipBlanks(buffer, offset, offset + length) == offset + length;
    if (watchesTotals
        && !blank
        && length > 0
        && length <= "grand totals: ".length()
        && buffer[offset] > '9') {
      isTotal = TOTAL.matcher(new String(buffer, offset, length).strip()).matches();
    }
  }

  /**
   * In a file of one column a blank line is a NULL. Elsewhere a row of NULLs is told from a
   * spreadsheet's blank row by a quoted field.
   */
  private boolean isBlankRow() {
    return slots.length > 1
        && (fields == 1 || (fields == slots.length && file.options().skipsBlankRows()));
  }

  private static int skipBlanks(char[] buffer, int from, int to) {
    int i = from;
    while (i < to && (buffer[i] == ' ' || buffer[i] == '\t')) {
      i++;
    }
    return i;
  }

  private HaliteException wrongWidth() {
    return ErrorCode.BAD_FILE_FORMAT.error(
        "the record has "
            + fields
            + (fields == 1 ? " field" : " fields")
            + ", but the first has "
            + slots.length
            + (fields < slots.length ? "; the file may be truncated. If not," : ";")
            + " check its quotes, or set the option delimiter, or skip for lines above the header");
  }

  private HaliteException explain(Exception failure) {
    HaliteException known = TextFile.explain(failure);
    if (known.code() == ErrorCode.CANCELLED) {
      return known;
    }
    String message = String.valueOf(known.getMessage());
    int column = fields + 1;
    if (message.startsWith("Unclosed quoted field")) {
      known =
          ErrorCode.BAD_FILE_FORMAT.error(
              "a quote is opened and never closed; the file may be truncated");
    } else if (message.startsWith("Unexpected character after closing quote")) {
      known =
          ErrorCode.BAD_FILE_FORMAT.error(
              "text follows a closing quote; if the file's quotes are ordinary text, say OPTIONS"
                  + " (quote '')");
    } else if (message.startsWith("The maximum buffer size")) {
      known = TextFile.fieldTooLong();
    } else if (message.startsWith("the record has")) {
      column = Math.min(fields, slots.length) + 1;
    }
    return FileErrors.at(describe(line) + ", column " + column, known);
  }
}
