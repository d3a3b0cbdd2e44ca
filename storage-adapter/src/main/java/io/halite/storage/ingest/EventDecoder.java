package io.halite.storage.ingest;

import com.google.common.base.Utf8;
import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.json.JsonEvents;
import io.halite.storage.kept.Meeting;
import io.halite.storage.text.Spelling;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns each event into a row of its table, or else into one of {@link Rejects}. */
final class EventDecoder implements AutoCloseable {
  private final List<Column> columns;
  private final @Nullable EventField[] fields;
  private final boolean hasTextKey;
  private final int timeColumn;
  private final JsonEvents json;

  EventDecoder(ExternalTable table, Spelling spelling, Execution execution) {
    columns = table.columns();
    timeColumn = Meeting.timeColumnOf(table);
    fields = new EventField[columns.size()];
    List<Column> inJson = new ArrayList<>();
    boolean textKey = false;
    for (int i = 0; i < fields.length; i++) {
      fields[i] = EventField.named(columns.get(i));
      textKey |= fields[i] == EventField.KEY && columns.get(i).type().equals(DataType.VARCHAR);
      if (fields[i] == null) {
        inJson.add(columns.get(i));
      }
    }
    hasTextKey = textKey;
    json = new JsonEvents(inJson, spelling, execution);
  }

  void decode(List<Event> events, Consumer<Batch> rows, Consumer<Batch> rejected) {
    Rejects rejects = new Rejects();
    List<Event> left = new ArrayList<>(events.size());
    List<byte[]> texts = new ArrayList<>(events.size());
    for (Event event : events) {
      byte[] value = event.value();
      byte[] key = event.key();
      if (event.damage() != null) {
        rejects.add(event, event.damage());
      } else if (value == null) {
        rejects.add(event, "the event is a tombstone, which has no value");
      } else if (hasTextKey && key != null && !Utf8.isWellFormed(key)) {
        rejects.add(event, "the event's key is not UTF-8 text");
      } else {
        left.add(event);
        texts.add(value);
      }
    }
    int done = 0;
    while (done < left.size()) {
      JsonEvents.Decoded decoded = json.decode(texts.subList(done, texts.size()));
      List<Event> good = new ArrayList<>(decoded.rows().size());
      for (String failure : decoded.failures()) {
        Event event = left.get(done++);
        if (failure == null) {
          good.add(event);
        } else {
          rejects.add(event, failure);
        }
      }
      rows.accept(withoutUntimed(withFields(decoded.rows(), good), good, rejects));
    }
    rejected.accept(rejects.toBatch());
  }

  @Override
  public void close() {
    json.close();
  }

  /** Rows with no time come from the history, so in the log such an event would count nowhere. */
  private Batch withoutUntimed(Batch rows, List<Event> events, Rejects rejects) {
    if (timeColumn < 0) {
      return rows;
    }
    int[] timed = new int[rows.size()];
    int count = 0;
    for (int row = 0; row < timed.length; row++) {
      if (rows.column(timeColumn).isNull(row)) {
        rejects.add(events.get(row), "the event has no value in the table's time_column");
      } else {
        timed[count++] = row;
      }
    }
    return rows.select(Selection.of(timed, count, rows.size()));
  }

  private Batch withFields(Batch fromJson, List<Event> events) {
    Vector[] vectors = new Vector[fields.length];
    int decoded = 0;
    for (int i = 0; i < vectors.length; i++) {
      EventField field = fields[i];
      if (field == null) {
        vectors[i] = fromJson.column(decoded++);
        continue;
      }
      DataType type = columns.get(i).type();
      VectorBuilder values = new VectorBuilder(type, events.size());
      events.forEach(event -> values.add(field.of(event, type)));
      vectors[i] = values.build();
    }
    return new Batch(vectors, events.size());
  }
}
