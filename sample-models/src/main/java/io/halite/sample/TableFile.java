package io.halite.sample;

import io.halite.type.Column;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** One Parquet file of a table, and the code that makes its rows. */
public record TableFile(String table, String name, List<Column> columns, Consumer<RowWriter> rows) {
  /** The only file of a table. */
  public TableFile(String table, List<Column> columns, Consumer<RowWriter> rows) {
    this(table, table, columns, rows);
  }

  /** Writes the files on all cores, starting them in order: list the largest first. */
  public static void writeAll(Path folder, List<TableFile> files) {
    Iterator<TableFile> waiting = files.iterator();
    IntStream.range(0, files.size()).parallel().forEach(turn -> take(waiting).write(folder));
  }

  private static TableFile take(Iterator<TableFile> waiting) {
    synchronized (waiting) {
      return waiting.next();
    }
  }

  private void write(Path folder) {
    try (RowWriter writer =
        new RowWriter(
            Files.createDirectories(folder.resolve(table)).resolve(name + ".parquet"), columns)) {
      rows.accept(writer);
      writer.finish();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
