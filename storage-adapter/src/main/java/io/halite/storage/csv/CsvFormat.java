package io.halite.storage.csv;

import de.siegmar.fastcsv.reader.CsvRecord;
import io.halite.engine.plan.Split;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.error.ErrorCode;
import io.halite.storage.SourceFile;
import io.halite.storage.TableStatistics;
import io.halite.storage.TableStatistics.ColumnStatistics;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.ColumnNames;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.TableFormat;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.nio.file.FileSystem;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** CSV source files. A file is one split, since a quoted line break hides where records start. */
public final class CsvFormat implements TableFormat {
  private static final int USUAL_FIELD_BYTES = 8;

  private final FileSystem fileSystem;
  private final CsvOptions options;

  private record Guess(String name, TypeGuess type) {}

  /** Refuses an option that it does not know. */
  public CsvFormat(FileSystem fileSystem, Map<String, String> options) {
    this.fileSystem = fileSystem;
    this.options = CsvOptions.parse(options);
  }

  /** Reads every record, so that no later one can fail to fit. */
  @Override
  public List<Column> inferColumns(List<SourceFile> files) {
    Map<String, Guess> columns = new LinkedHashMap<>();
    for (SourceFile file : files) {
      try (CsvRows rows = open(file)) {
        List<TypeGuess> guesses = new ArrayList<>();
        for (String name : rows.names().names()) {
          String key = ColumnNames.fold(name);
          guesses.add(
              columns.computeIfAbsent(key, absent -> new Guess(name, new TypeGuess())).type);
        }
        for (CsvRecord record = rows.next(); record != null; record = rows.next()) {
          for (int field = 0; field < guesses.size(); field++) {
            guesses.get(field).add(rows.field(record, field));
          }
        }
        rows.checkHeader(guesses.stream().map(TypeGuess::type).toList());
      }
    }
    if (columns.isEmpty()) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          files.get(0).location() + " is empty; declare the table's columns, or add a header");
    }
    return columns.values().stream()
        .map(guess -> new Column(guess.name, guess.type.type()))
        .toList();
  }

  @Override
  public List<Split> splits(SourceFile file, FileScan scan) {
    return List.of(
        new Split() {
          @Override
          public long estimatedRows() {
            return guessRows(file, scan.table());
          }

          @Override
          public Cursor<Chunk> open() {
            return new CsvCursor(CsvFormat.this.open(file), scan);
          }
        });
  }

  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    long rows = guessRows(file, table);
    return new TableStatistics(
        rows, Collections.nCopies(table.size(), new ColumnStatistics(Bounds.UNKNOWN, rows)));
  }

  private static long guessRows(SourceFile file, List<Column> table) {
    return file.version().size() / USUAL_FIELD_BYTES / table.size() + 1;
  }

  private CsvRows open(SourceFile file) {
    return new CsvRows(
        RangedFile.open(fileSystem.getPath(file.location()), file.version()), options);
  }
}
