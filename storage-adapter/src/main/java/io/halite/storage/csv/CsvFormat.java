package io.halite.storage.csv;

import io.halite.engine.exec.Execution;
import io.halite.engine.plan.Split;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.Inferred;
import io.halite.storage.scan.Options;
import io.halite.storage.scan.TableFormat;
import io.halite.storage.scan.TableStatistics;
import io.halite.storage.text.Pieces;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.Spellings;
import io.halite.storage.text.TextCursor;
import io.halite.type.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** CSV source files. A large one is cut into splits at line ends that are outside quotes. */
public final class CsvFormat implements TableFormat {
  private final CsvFiles known;
  private final Map<String, String> given;
  private final CsvOptions options;
  private final Spelling spelling;

  /** Whether a field with another name is another column, even in the same position. */
  private final boolean byNameOnly;

  /** Refuses an option that it does not know. */
  public CsvFormat(CsvFiles known, Map<String, String> given) {
    this.known = known;
    this.given = given;
    Options all = new Options("CSV", given, CsvOptions.NAMES);
    options = CsvOptions.parse(all);
    spelling = new Spelling(all);
    byNameOnly = all.flag(CsvOptions.BY_NAME, false);
  }

  @Override
  public Inferred infer(List<SourceFile> sources, Execution execution) {
    List<CsvFile> files = sources.stream().map(file -> known.get(file, options)).toList();
    CsvInference inference = new CsvInference(files, spelling, execution);
    if (inference.guesses().isEmpty()) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          sources.get(0).location() + " is empty; declare the table's columns, or add a header");
    }
    boolean commas = files.stream().anyMatch(file -> file.layout().delimiter().equals(","));
    Map<String, String> settled = Spellings.settle(sources, inference.guesses(), given, commas);
    if (!settled.equals(given)) {
      return new CsvFormat(known, settled).infer(sources, execution);
    }
    if (options.header()) {
      // These names came from the files, so a later file's other names are other columns.
      settled.putIfAbsent(CsvOptions.BY_NAME, "true");
    }
    return new Inferred(inference.columns(), settled);
  }

  @Override
  public List<Split> splits(SourceFile source, FileScan scan) {
    CsvFile file = known.get(source, options);
    return file.pieces(scan.execution())
        .splits(
            scan,
            range ->
                new TextCursor(
                    scan,
                    spelling,
                    cells ->
                        new CsvRecords(
                            file, range, slots(file, scan), cells, false, scan.execution())));
  }

  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    return Pieces.statistics(file, table);
  }

  /** The slot of each of the file's fields, or -1. */
  private int[] slots(CsvFile file, FileScan scan) {
    int[] own = IntStream.range(0, scan.table().size()).filter(scan.inFolders().negate()).toArray();
    // A file of nothing but rows of NULLs has shown no width.
    int width =
        file.layout().width() == 0 && !options.header() ? own.length : file.layout().width();
    int[] fields = matchFields(file, scan.table(), own, width);
    int[] slots = new int[width];
    Arrays.fill(slots, -1);
    List<Integer> columns = TextCursor.columns(scan);
    for (int slot = 0; slot < columns.size(); slot++) {
      if (fields[columns.get(slot)] >= 0) {
        slots[fields[columns.get(slot)]] = slot;
      }
    }
    return slots;
  }

  /**
   * Each column's field, or -1 if the file lacks it. Declared names may also replace the file's,
   * unless shared ones show a new order. {@code own} are the columns that no folder gives.
   */
  private int[] matchFields(CsvFile file, List<Column> table, int[] own, int width) {
    CsvLayout layout = file.layout();
    int[] fields = table.stream().map(Column::name).mapToInt(layout.names()::indexOf).toArray();
    boolean noName = IntStream.of(own).allMatch(column -> fields[column] < 0);
    boolean inOrder =
        IntStream.range(0, own.length).allMatch(i -> fields[own[i]] < 0 || fields[own[i]] == i);
    boolean sameWidth =
        own.length == width || (options.header() && own.length == layout.namedWidth());
    if (sameWidth && inOrder && !byNameOnly) {
      for (int i = 0; i < own.length; i++) {
        fields[own[i]] = i;
      }
      if (noName && options.headerAssumed()) {
        layout.checkHeader(
            IntStream.of(own).mapToObj(i -> table.get(i).type()).toList(),
            spelling,
            file.text().path());
      }
    } else if (noName && layout.width() > 0) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          file.text().path()
              + ": the table has "
              + own.length
              + " columns and the file has "
              + layout.width()
              + ", with none of the table's names");
    }
    return fields;
  }
}
