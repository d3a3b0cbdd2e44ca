package io.halite.storage.json;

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
import io.halite.storage.text.TextFile;
import io.halite.storage.text.TypeGuess;
import io.halite.type.Column;
import java.nio.charset.Charset;
import java.nio.file.FileSystem;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** JSON source files. A large one of objects on their own lines is cut into splits. */
public final class JsonFormat implements TableFormat {
  private static final List<String> NAMES =
      Stream.concat(Stream.of("encoding"), Spelling.DATE_OPTIONS.stream()).toList();

  private final FileSystem fileSystem;
  private final Map<String, String> given;
  private final Charset encoding;
  private final Spelling spelling;

  /** Refuses an option that it does not know. */
  public JsonFormat(FileSystem fileSystem, Map<String, String> given) {
    this.fileSystem = fileSystem;
    this.given = given;
    Options options = new Options("JSON", given, NAMES);
    encoding = options.encoding();
    spelling = new Spelling(options);
  }

  /** Reads every row, so that no later one can fail to fit. */
  @Override
  public Inferred infer(List<SourceFile> sources, Execution execution) {
    List<JsonShape> shapes = new ArrayList<>();
    List<Runnable> tasks = new ArrayList<>();
    for (SourceFile source : sources) {
      TextFile file = new TextFile(fileSystem, source, encoding);
      Pieces pieces = pieces(file, execution);
      for (int i = 0; i < pieces.count(); i++) {
        int piece = i;
        JsonShape shape = new JsonShape(spelling, true);
        shapes.add(shape);
        tasks.add(
            () -> {
              try (JsonRows rows = new JsonRows(file, pieces.range(piece, execution), null)) {
                while (rows.next(shape::add)) {
                  execution.checkCancelled();
                }
              }
            });
      }
    }
    Pieces.readAll(tasks, execution);
    JsonShape all = new JsonShape(spelling, true);
    shapes.forEach(all::addAll);
    if (all.columns().isEmpty()) {
      throw ErrorCode.BAD_FILE_FORMAT.error(
          sources.get(0).location()
              + " is empty, or its objects have no keys; declare the table's columns");
    }
    Map<String, TypeGuess> guesses = new LinkedHashMap<>();
    all.collectGuesses("", guesses);
    Map<String, String> settled = Spellings.settle(sources, guesses, given, false);
    return settled.equals(given)
        ? new Inferred(all.columns(), given)
        : new JsonFormat(fileSystem, settled).infer(sources, execution);
  }

  @Override
  public List<Split> splits(SourceFile source, FileScan scan) {
    TextFile file = new TextFile(fileSystem, source, encoding);
    List<Column> columns = TextCursor.columns(scan).stream().map(scan.table()::get).toList();
    return pieces(file, scan.execution())
        .splits(
            scan,
            range ->
                new TextCursor(
                    scan,
                    spelling,
                    cells ->
                        new JsonRecords(
                            new JsonRows(file, range, cells), columns, spelling, cells)));
  }

  @Override
  public TableStatistics statistics(SourceFile file, List<Column> table) {
    return Pieces.statistics(file, table);
  }

  private static Pieces pieces(TextFile file, Execution execution) {
    return new Pieces(
        file.size(),
        execution,
        () ->
            file.hasPlainBytes() && startsWithObject(file)
                ? (known, least, run) -> file.search(least, new ObjectStarts(run))
                : null);
  }

  private static boolean startsWithObject(TextFile file) {
    return file.search(file.start(), (block, length, position) -> block[0] == '{' ? 0 : 1)
        == file.start();
  }

  /**
   * Finds an opening brace at the start of a line that follows a closing one. No string has a line
   * break, and within a value a comma would lie between, so a row starts there.
   */
  private static final class ObjectStarts implements TextFile.Search {
    private final Execution execution;
    private boolean closed;
    private byte previous;

    ObjectStarts(Execution execution) {
      this.execution = execution;
    }

    @Override
    public int find(byte[] block, int length, long position) {
      execution.checkCancelled();
      for (int i = 0; i < length; i++) {
        byte next = block[i];
        if (next == '{' && closed && (previous == '\n' || previous == '\r')) {
          return i;
        }
        closed = next == '}' || (closed && (next == '\n' || next == '\r' || next == ' '));
        previous = next;
      }
      return -1;
    }
  }
}
