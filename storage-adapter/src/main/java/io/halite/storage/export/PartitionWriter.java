package io.halite.storage.export;

import com.google.common.net.PercentEscaper;
import com.google.common.primitives.Ints;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.storage.PathValues;
import io.halite.type.Column;
import io.halite.type.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file in each of the key=value folders. Rows come sorted by the keys, so one is open at a
 * time.
 */
final class PartitionWriter implements RowWriter {
  private static final PercentEscaper ESCAPES = new PercentEscaper("-_.", false);

  private final Path root;
  private final String fileName;
  private final RowWriter.Format format;
  private final List<Column> columns;
  private final int[] keys;
  private final int[] others;
  private @Nullable RowWriter file;
  private List<@Nullable Object> current = List.of();

  PartitionWriter(
      Path root, String fileName, RowWriter.Format format, List<Column> columns, int[] keys)
      throws IOException {
    this.root = Files.createDirectory(root);
    this.fileName = fileName;
    this.format = format;
    this.columns = columns;
    this.keys = keys;
    others =
        IntStream.range(0, columns.size()).filter(column -> !Ints.contains(keys, column)).toArray();
  }

  @Override
  public void write(Batch batch) throws IOException {
    for (int from = 0, to; from < batch.size(); from = to) {
      RowWriter open = file != null && isCurrent(batch, from) ? file : start(batch, from);
      to = from + 1;
      while (to < batch.size() && isCurrent(batch, to)) {
        to++;
      }
      open.write(batch.project(others).slice(from, to));
    }
  }

  @Override
  public void finish() throws IOException {
    if (file != null) {
      file.finish();
      file.close();
      file = null;
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }

  private boolean isCurrent(Batch batch, int row) {
    for (int i = 0; i < keys.length; i++) {
      if (Values.compare(batch.column(keys[i]).get(row), current.get(i)) != 0) {
        return false;
      }
    }
    return true;
  }

  private RowWriter start(Batch batch, int row) throws IOException {
    finish();
    current = new ArrayList<>();
    Path folder = root;
    for (int key : keys) {
      Object value = batch.column(key).get(row);
      current.add(value);
      folder = folder.resolve(folderName(columns.get(key), value));
    }
    file =
        format.create(
            Files.createDirectories(folder).resolve(fileName),
            IntStream.of(others).mapToObj(columns::get).toList());
    return file;
  }

  private static String folderName(Column column, @Nullable Object value) {
    String text = value == null ? PathValues.NULL : TextForms.format(value, column.type());
    if (value != null && PathValues.meansNull(text)) {
      throw ErrorCode.INVALID_TEXT.error(
          "column \""
              + column.name()
              + "\" has the text "
              + TextForms.excerpt(text)
              + ", which in a folder's name means NULL; replace it, or partition by another"
              + " column");
    }
    // Tables skip a folder whose name starts with a point.
    return ESCAPES.escape(column.name()).replaceFirst("^\\.", "%2E") + "=" + ESCAPES.escape(text);
  }
}
