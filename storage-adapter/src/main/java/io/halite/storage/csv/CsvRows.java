package io.halite.storage.csv;

import com.google.common.base.Throwables;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.FileErrors;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.type.DataType;
import io.halite.type.TypeKind;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of one CSV file, each checked to have as many fields as the first. */
final class CsvRows implements AutoCloseable {
  private final RangedFile file;
  private final CsvOptions options;
  private final Reader text;
  private final Iterator<CsvRecord> records;
  private final List<String> firstLine;
  private final ColumnNames names;

  /** The next record, which is read ahead so as to know the last from the end of the file. */
  private @Nullable CsvRecord ahead;

  private long lastLine;

  /** Takes over the file, and closes it even if this fails. */
  CsvRows(RangedFile file, CsvOptions options) {
    this.file = file;
    this.options = options;
    try {
      BufferedReader opened = CsvText.open(file.stream(), options);
      text = opened;
      String delimiter = options.delimiter();
      records =
          CsvReader.builder()
              .fieldSeparator(
                  delimiter == null ? CsvText.delimiter(opened, options.quote()) : delimiter)
              .quoteCharacter(options.quote())
              .skipEmptyLines(false)
              .allowExtraFields(true)
              .allowMissingFields(true)
              .ofCsvRecord(opened)
              .iterator();
      CsvRecord first;
      do {
        first = advance();
      } while (first != null && isBlank(first));
      firstLine = first == null ? List.of() : first.getFields();
      names =
          new ColumnNames(
              options.header()
                  ? firstLine.stream().map(String::strip).toList()
                  : Collections.nCopies(firstLine.size(), ""));
      ahead = options.header() ? advance() : first;
    } catch (IOException | RuntimeException e) {
      file.close();
      throw failure(e);
    }
  }

  Path path() {
    return file.path();
  }

  /** From the header, or numbered if there is none. An empty file has no names. */
  ColumnNames names() {
    return names;
  }

  /**
   * Refuses a supposed header that looks like a title, or like a row that would then be lost.
   *
   * @param types those of the fields
   */
  void checkHeader(List<DataType> types) {
    long named = firstLine.stream().filter(field -> !field.isBlank()).count();
    if (options.headerAssumed() && named <= 1 && firstLine.size() > 2) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          file.path()
              + ": the first line looks like a title, not a header; pass over it with"
              + " OPTIONS (skip '1'), or keep it with OPTIONS (header 'true')");
    }
    boolean typed = false;
    for (int i = 0; i < types.size(); i++) {
      String field = firstLine.get(i);
      DataType type = types.get(i);
      if (!field.isBlank() && type.kind() != TypeKind.VARCHAR) {
        // A cast would also take names such as y and n for booleans.
        TypeGuess guess = new TypeGuess();
        guess.add(field);
        if (guess.type().kind() == TypeKind.VARCHAR || TextForms.tryParse(field, type) == null) {
          return;
        }
        typed = true;
      }
    }
    if (typed && options.headerAssumed()) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          file.path()
              + ": the first line looks like a row, not a header; say which with"
              + " OPTIONS (header 'false') or OPTIONS (header 'true')");
    }
  }

  /** The next record, or null after the last. */
  @Nullable CsvRecord next() {
    int width = names.names().size();
    try {
      while (ahead != null) {
        CsvRecord record = ahead;
        ahead = advance();
        // In a file of one column a blank line is a NULL, unless it is just the last line's end.
        boolean lineEnd = ahead == null && record.getField(0).isEmpty();
        if (isBlank(record) && (width > 1 || lineEnd)) {
          continue;
        }
        if (record.getFieldCount() != width) {
          throw wrongWidth(record, width);
        }
        return record;
      }
      return null;
    } catch (RuntimeException e) {
      throw failure(e);
    }
  }

  /** The field's text, or null for NULL. */
  @Nullable String field(CsvRecord record, int field) {
    String value = record.getField(field);
    return value.isEmpty() || value.equals(options.nullText()) ? null : value;
  }

  /** Where a record is, for a message. */
  String place(CsvRecord record) {
    return file.path() + ", " + line(record);
  }

  @Override
  public void close() {
    try (file) {
      text.close();
    } catch (IOException e) {
      throw failure(e);
    }
  }

  private @Nullable CsvRecord advance() {
    if (!records.hasNext()) {
      return null;
    }
    CsvRecord record = records.next();
    lastLine = record.getStartingLineNumber();
    int count = record.getFieldCount();
    if (record.getField(count - 1).endsWith(CsvText.END) && !records.hasNext()) {
      if (count == 1 && record.getField(0).equals(CsvText.END)) {
        return null;
      }
      throw ErrorCode.BAD_FILE_FORMAT.error(
          line(record) + ", column " + count + ": a quote is opened and never closed");
    }
    for (int field = 0; field < count; field++) {
      if (record.getField(field).indexOf(CsvText.UNDECODABLE) >= 0) {
        throw ErrorCode.INVALID_ENCODING.error(
            line(record)
                + ", column "
                + (field + 1)
                + ": the text is not valid "
                + options.encoding().name()
                + "; name the encoding, as in OPTIONS (encoding 'windows-1252')");
      }
    }
    return record;
  }

  private static boolean isBlank(CsvRecord record) {
    return record.getFieldCount() == 1 && record.getField(0).isBlank();
  }

  private String line(CsvRecord record) {
    return "line " + (record.getStartingLineNumber() + options.skip());
  }

  private HaliteException wrongWidth(CsvRecord record, int width) {
    return ErrorCode.BAD_FILE_FORMAT.error(
        line(record)
            + " has "
            + record.getFieldCount()
            + (record.getFieldCount() == 1 ? " field" : " fields")
            + ", but the first line has "
            + width
            + "; check its quotes, or set the option delimiter, or skip for lines above the header");
  }

  private HaliteException failure(Exception failure) {
    for (Throwable cause : Throwables.getCausalChain(failure)) {
      if (cause instanceof HaliteException known) {
        return FileErrors.at(file.path().toString(), known);
      }
    }
    Throwable root = Throwables.getRootCause(failure);
    String problem = root instanceof EOFException ? "the file is truncated" : root.getMessage();
    return ErrorCode.BAD_FILE_FORMAT.error(
        file.path() + ", after line " + (lastLine + options.skip()) + ": " + problem, failure);
  }
}
