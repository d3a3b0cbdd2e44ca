package io.halite.storage.export;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import com.google.common.primitives.Ints;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.storage.PathValues;
import io.halite.type.Column;
import io.halite.type.Values;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes a file in each of the key=value folders. Rows come sorted by the keys, so one is open at a
 * time.
 */
final class PartitionWriter implements RowWriter {
  private static final PercentEscaper ESCAPES = new PercentEscaper("-_.", false);
  private static final HexFormat EVERY_BYTE = HexFormat.of().withPrefix("%").withUpperCase();

  private final String fileName;
  private final RowWriter.Format format;
  private final List<Column> columns;
  private final int[] keys;
  private final int[] others;
  private final Execution execution;
  private @Nullable RowWriter file;

  /** The values that {@link #folder} stands for. */
  private final List<@Nullable Object> current = new ArrayList<>();

  private Path folder;

  PartitionWriter(
      Path root,
      String fileName,
      RowWriter.Format format,
      List<Column> columns,
      int[] keys,
      Execution execution)
      throws IOException {
    folder = Files.createDirectory(root);
    this.fileName = fileName;
    this.format = format;
    this.columns = columns;
    this.keys = keys;
    this.execution = execution;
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
    return sharedKeys(batch, row) == keys.length;
  }

  /** How many leading keys a row has in common with the current folder. */
  private int sharedKeys(Batch batch, int row) {
    int count = 0;
    while (count < current.size()
        && Values.compare(batch.column(keys[count]).get(row), current.get(count)) == 0) {
      count++;
    }
    return count;
  }

  private RowWriter start(Batch batch, int row) throws IOException {
    finish();
    int shared = sharedKeys(batch, row);
    for (; current.size() > shared; current.remove(current.size() - 1)) {
      folder = Objects.requireNonNull(folder.getParent());
    }
    for (int i = shared; i < keys.length; i++) {
      Object value = batch.column(keys[i]).get(row);
      folder = createFolder(columns.get(keys[i]), value);
      current.add(value);
    }
    file =
        format.create(
            folder.resolve(fileName),
            IntStream.of(others).mapToObj(columns::get).toList(),
            execution);
    return file;
  }

  private Path createFolder(Column column, @Nullable Object value) throws IOException {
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
    String key = ESCAPES.escape(column.name()).replaceFirst("^\\.", "%2E") + "=";
    try {
      // Windows drops a point at the end of a name.
      return Files.createDirectory(
          folder.resolve(key + ESCAPES.escape(text).replaceFirst("\\.$", "%2E")));
    } catch (FileAlreadyExistsException sameButForCase) {
      return Files.createDirectory(
          folder.resolve(key + EVERY_BYTE.formatHex(text.getBytes(UTF_8))));
    }
  }
}
