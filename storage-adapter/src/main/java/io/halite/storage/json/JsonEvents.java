package io.halite.storage.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.storage.scan.FileScan;
import io.halite.storage.text.Cells;
import io.halite.storage.text.Records;
import io.halite.storage.text.Spelling;
import io.halite.storage.text.TextCursor;
import io.halite.storage.text.TextFile;
import io.halite.type.Column;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads texts of one JSON object each, as a file's rows are read. A bad one spoils no other. */
public final class JsonEvents implements AutoCloseable {
  /**
   * The rows of the first texts.
   *
   * @param failures for each text that was read, why it gave no row; null if it gave one
   */
  public record Decoded(Batch rows, List<@Nullable String> failures) {}

  private final List<Column> columns;
  private final TextCursor cursor;

  /** Each text has a parser of its own, and they share buffers. */
  private final JsonFactory parsers =
      JsonRows.FACTORY.rebuild().recyclerPool(JsonRecyclerPools.newConcurrentDequePool()).build();

  private final CharsetDecoder utf8 = UTF_8.newDecoder();
  private CharBuffer characters = CharBuffer.allocate(1024);
  private List<byte[]> texts = List.of();
  private List<@Nullable String> failures = new ArrayList<>();

  public JsonEvents(List<Column> columns, Spelling spelling, Execution execution) {
    this.columns = columns;
    List<Integer> all = IntStream.range(0, columns.size()).boxed().toList();
    cursor =
        new TextCursor(
            new FileScan(columns, all, column -> false, Map.of(), execution, group -> true),
            spelling,
            cells -> new Texts(cells, new JsonFields(columns, spelling, cells)));
  }

  /** Reads at least one of the texts, and as many as fit in a batch. */
  public Decoded decode(List<byte[]> some) {
    texts = some;
    failures = new ArrayList<>();
    cursor.next();
    texts = List.of();
    Vector[] vectors = new Vector[columns.size()];
    Selection rows = goodRows();
    int stale = 0;
    for (int column = 0; column < vectors.length; column++) {
      try {
        vectors[column] = cursor.read(column, rows);
      } catch (HaliteException someRow) {
        findFailures(column, rows);
        rows = goodRows();
        stale = column + 1;
      }
    }
    for (int column = 0; column < stale; column++) {
      vectors[column] = cursor.read(column, rows);
    }
    return new Decoded(new Batch(vectors, rows.count()), failures);
  }

  @Override
  public void close() {
    cursor.close();
  }

  private Selection goodRows() {
    int[] rows = new int[failures.size()];
    int count = 0;
    for (int row = 0; row < rows.length; row++) {
      if (failures.get(row) == null) {
        rows[count++] = row;
      }
    }
    return Selection.of(rows, count, rows.length);
  }

  private void findFailures(int column, Selection rows) {
    for (int i = 0; i < rows.count(); i++) {
      try {
        cursor.read(column, new Selection(new int[] {rows.row(i)}, 1));
      } catch (HaliteException failure) {
        failures.set(rows.row(i), reason(failure));
      }
    }
  }

  /** A lack of memory is no fault of the event's. */
  private static String reason(HaliteException failure) {
    if (failure.code().category() != ErrorCode.Category.USER) {
      throw failure;
    }
    // A message may quote half of a character, which no file could hold.
    return new String(String.valueOf(failure.getMessage()).getBytes(UTF_8), UTF_8);
  }

  /** Gives each text a row of the cells, so that the two have the same number. */
  private final class Texts implements Records {
    private final Cells cells;
    private final JsonFields fields;

    Texts(Cells cells, JsonFields fields) {
      this.cells = cells;
      this.fields = fields;
    }

    @Override
    public void fill() {
      while (failures.size() < texts.size() && !cells.isFull()) {
        cells.startRow();
        failures.add(read(texts.get(failures.size())));
        cells.endRow(0);
      }
    }

    private @Nullable String read(byte[] text) {
      if (characters.capacity() < text.length) {
        characters = CharBuffer.allocate(text.length);
      }
      if (utf8.reset().decode(ByteBuffer.wrap(text), characters.clear(), true).isError()) {
        return "the event is not UTF-8 text";
      }
      try (JsonParser parser = parsers.createParser(characters.array(), 0, characters.position())) {
        if (parser.nextToken() != JsonToken.START_OBJECT) {
          return "the event is not a JSON object";
        }
        fields.read(parser);
        return parser.nextToken() == null ? null : "the event has more than one JSON value";
      } catch (JsonProcessingException e) {
        return reason(
            ErrorCode.BAD_FILE_FORMAT.error("the event is not valid JSON: " + JsonRows.words(e)));
      } catch (IOException | HaliteException e) {
        return reason(TextFile.explain(e));
      }
    }

    @Override
    public String describe(long place) {
      return "the event";
    }

    @Override
    public void close() {}
  }
}
