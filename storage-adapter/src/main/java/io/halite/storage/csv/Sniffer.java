package io.halite.storage.csv;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvRecord;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.file.FileErrors;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.text.TextFile;
import io.halite.storage.text.TypeGuess;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds a file's layout from its first records, where the options leave it open. */
final class Sniffer {
  private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|");
  private static final int FIRST_SAMPLE = 16 << 10;
  private static final int RECORDS = 64;
  private static final Pattern LINE_END = Pattern.compile("\r\n?|\n");

  /** Excel reads the separator from such a first line. */
  private static final Pattern SEPARATOR_LINE =
      Pattern.compile("\"?sep=([^\"\r\n])\"?(?:\r\n?|\n)");

  /** A record that is not blank. Its line counts from the sample's first as 0. */
  private record Row(List<String> fields, long line, boolean afterBlank) {
    int filled() {
      return (int) fields.stream().filter(field -> !field.isBlank()).count();
    }
  }

  /**
   * The sample under one delimiter, with the commonest width above 1 and the share of rows of it.
   */
  private record Reading(String delimiter, List<Row> rows, int width, double share) {}

  private final CsvOptions options;
  private final String sample;
  private final boolean isWhole;
  private final long skipped;
  private final @Nullable String delimiter;

  private Sniffer(CsvOptions options, String start, boolean isWhole) {
    this.options = options;
    this.isWhole = isWhole;
    Matcher separator = SEPARATOR_LINE.matcher(start);
    boolean named = separator.lookingAt();
    delimiter = options.delimiter() == null && named ? separator.group(1) : options.delimiter();
    skipped = Math.max(named ? 1 : 0, Objects.requireNonNullElse(options.skip(), 0));
    Matcher lineEnd = LINE_END.matcher(start);
    int from = 0;
    for (int line = 0; line < skipped && from < start.length(); line++) {
      from = lineEnd.find() ? lineEnd.end() : start.length();
    }
    sample = start.substring(from);
  }

  static CsvLayout layout(TextFile file, CsvOptions options) {
    StringBuilder start = new StringBuilder();
    String place = file.path();
    try (Reader text = file.open(new TextFile.Range(0, file.size()), null)) {
      char[] buffer = new char[FIRST_SAMPLE / 2];
      for (int size = FIRST_SAMPLE; ; size *= 4) {
        int count = 0;
        try {
          while (start.length() < size && (count = text.read(buffer)) >= 0) {
            start.append(buffer, 0, count);
          }
        } catch (IOException | HaliteException e) {
          if (e instanceof HaliteException known && known.code() != ErrorCode.INVALID_ENCODING) {
            throw e;
          }
          // The scan will meet this too and tell its column, unless a wrong layout stops it first.
          Sniffer sniffer = new Sniffer(options, start.toString(), false);
          CsvLayout layout = sniffer.layout(1);
          if (layout == null || !sniffer.fitsEveryRow(layout)) {
            place += ", line " + (LINE_END.matcher(start).results().count() + 1);
            throw e;
          }
          return layout;
        }
        boolean isLast = size >= TextFile.MAX_FIELD;
        CsvLayout layout =
            new Sniffer(options, start.toString(), count < 0)
                .layout(isLast ? 1 : size > FIRST_SAMPLE ? 2 : RECORDS / 4);
        if (layout != null) {
          return layout;
        }
        if (isLast) {
          throw ErrorCode.LIMIT_EXCEEDED.error(
              "the first record does not end within "
                  + TextFile.MAX_FIELD
                  + " characters; perhaps a quote is never closed");
        }
      }
    } catch (IOException | HaliteException e) {
      throw FileErrors.at(place, TextFile.explain(e));
    }
  }

  /** Null if the sample has fewer rows than this, and the file may have more. */
  private @Nullable CsvLayout layout(int leastRows) {
    Reading reading = delimiter == null ? bestReading() : read(delimiter, isTrimmed());
    if (!isWhole && reading.rows.size() < leastRows) {
      return null;
    }
    if (reading.rows.isEmpty()) {
      return new CsvLayout(
          reading.delimiter, false, skipped, List.of(), new ColumnNames(List.of()));
    }
    Row first = reading.rows.get(header(reading));
    if (first.line > reading.rows.get(0).line && namesAllButAnIndex(reading)) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          "the header could be line "
              + (skipped + reading.rows.get(0).line + 1)
              + " or line "
              + (skipped + first.line + 1)
              + "; say which with OPTIONS (header 'true') or OPTIONS (skip '"
              + (skipped + first.line)
              + "')");
    }
    List<String> fields = first.fields;
    if (options.header() && fields.stream().anyMatch(name -> name.indexOf('\0') >= 0)) {
      throw ErrorCode.INVALID_ENCODING.error(
          "the header has NUL characters; check STORED AS, or, if the file is text, name its"
              + " encoding, as in OPTIONS (encoding 'UTF-16LE')");
    }
    boolean spaced =
        fields.size() > 1 && fields.stream().skip(1).allMatch(field -> field.startsWith(" "));
    boolean trims = Objects.requireNonNullElse(options.trim(), spaced && options.header());
    if (trims && !isTrimmed()) {
      fields =
          read(reading.delimiter, true).rows.stream()
              .filter(row -> row.line == first.line)
              .findFirst()
              .orElse(first)
              .fields;
    }
    List<String> names =
        options.header()
            ? fields.stream().map(String::strip).toList()
            : Collections.nCopies(fields.size(), "");
    // With no header, a blank line may be a row.
    long title = options.header() ? first.line : 0;
    return new CsvLayout(reading.delimiter, trims, skipped + title, fields, new ColumnNames(names));
  }

  private boolean fitsEveryRow(CsvLayout layout) {
    return read(layout.delimiter(), layout.trims()).rows.stream()
        .filter(row -> skipped + row.line >= layout.titleLines())
        .allMatch(row -> row.fields.size() == layout.width());
  }

  private boolean isTrimmed() {
    return Boolean.TRUE.equals(options.trim());
  }

  /** The one in which most rows agree on a width, and of those the widest. */
  private Reading bestReading() {
    Comparator<Reading> order =
        Comparator.comparingDouble(Reading::share).thenComparingInt(Reading::width);
    List<Reading> readings =
        DELIMITERS.stream()
            .filter(
                candidate -> candidate.charAt(0) != options.quote() && sample.contains(candidate))
            .map(candidate -> read(candidate, isTrimmed()))
            .filter(this::isPlausible)
            .sorted(order.reversed())
            .toList();
    if (readings.size() > 1 && order.compare(readings.get(0), readings.get(1)) == 0) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          ("the fields could be separated by '"
                      + readings.get(0).delimiter
                      + "' or '"
                      + readings.get(1).delimiter
                      + "'")
                  .replace("\t", "\\t")
              + "; choose with OPTIONS (delimiter '...')");
    }
    return readings.isEmpty()
        ? read(options.quote() == ',' ? ";" : ",", isTrimmed())
        : readings.get(0);
  }

  /** A first line that it does not split is a title, or else the whole header of one column. */
  private boolean isPlausible(Reading reading) {
    if (reading.width < 2) {
      return false;
    }
    List<Row> rows = reading.rows;
    return rows.get(0).fields.size() > 1
        || header(reading) > 0
        || (options.header()
            && rows.size() > 2
            && rows.stream().skip(1).allMatch(row -> row.fields.size() == reading.width));
  }

  private Reading read(String separator, boolean trims) {
    List<Row> rows = new ArrayList<>();
    Iterator<CsvRecord> records =
        options
            .parser(separator, trims)
            .allowExtraCharsAfterClosingQuote(!trims && separator.length() == 1)
            .ofCsvRecord(sample)
            .iterator();
    boolean afterBlank = false;
    try {
      while (rows.size() < RECORDS && records.hasNext()) {
        CsvRecord record = records.next();
        Row row = new Row(record.getFields(), record.getStartingLineNumber() - 1, afterBlank);
        afterBlank = row.filled() == 0;
        // The end of the sample may have cut its last record.
        if (!afterBlank && (isWhole || records.hasNext())) {
          rows.add(row);
        }
      }
    } catch (CsvParseException e) {
      // The scan reports it, if this is the delimiter. Until then it must not pass for an empty
      // file.
      if (rows.isEmpty()) {
        rows.add(new Row(List.of("?"), 0, false));
      }
    }
    Multiset<Integer> widths = HashMultiset.create();
    rows.stream().map(row -> row.fields.size()).filter(width -> width > 1).forEach(widths::add);
    int width =
        widths.elementSet().stream()
            .max(Comparator.<Integer>comparingInt(widths::count).thenComparingInt(each -> each))
            .orElse(1);
    return new Reading(
        separator, rows, width, widths.count(width) / (double) Math.max(1, rows.size()));
  }

  /** The index of the row that is surely a header below a title, or else 0. */
  private int header(Reading reading) {
    List<Row> rows = reading.rows;
    boolean stated = !options.headerAssumed() || options.skip() != null;
    if (!options.header() || (stated && rows.get(0).fields.size() == reading.width)) {
      return 0;
    }
    int header = 0;
    int fullest = 0;
    for (int i = 1; i < rows.size() && fullest < reading.width; i++) {
      fullest = Math.max(fullest, rows.get(i - 1).filled());
      Row row = rows.get(i);
      boolean belowTitle = 2 * fullest <= reading.width || (fullest <= 2 && row.afterBlank);
      if (belowTitle
          && row.fields.size() == reading.width
          && row.filled() > Math.max(fullest, reading.width / 2)
          && row.fields.stream().allMatch(TypeGuess::isWord)
          && (row.afterBlank || headsValues(row, rows.subList(i + 1, rows.size())))) {
        header = i;
      }
    }
    return header;
  }

  /** Whether the first row is like a header from pandas or R, which leave an index unnamed. */
  private static boolean namesAllButAnIndex(Reading reading) {
    Row first = reading.rows.get(0);
    return first.fields.size() == reading.width
        && first.fields.get(0).isBlank()
        && !first.fields.get(reading.width - 1).isBlank()
        && 2 * first.filled() >= reading.width;
  }

  /** Whether some name stands above nothing but numbers, dates or the like. */
  private static boolean headsValues(Row names, List<Row> below) {
    for (int i = 0; i < names.fields.size(); i++) {
      int column = i;
      List<String> values =
          below.stream()
              .filter(row -> row.fields.size() == names.fields.size())
              .map(row -> row.fields.get(column))
              .filter(field -> !field.isBlank())
              .toList();
      if (!names.fields.get(i).isBlank()
          && !values.isEmpty()
          && values.stream().noneMatch(TypeGuess::isWord)) {
        return true;
      }
    }
    return false;
  }
}
