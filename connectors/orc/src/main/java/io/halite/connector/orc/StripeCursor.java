package io.halite.connector.orc;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.memory.Reservation;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.file.RangedFile;
import io.halite.storage.scan.FileScan;
import io.halite.storage.scan.PlacedChunk;
import io.halite.storage.text.TextCursor;
import io.halite.type.Column;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.orc.Reader;
import org.apache.orc.RecordReader;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** Steps through a stripe. It is its own chunk, and converts a column only when that is read. */
final class StripeCursor implements Cursor<Chunk>, PlacedChunk {
  private final RangedFile file;
  private final OrcFooter footer;
  private final OrcFooter.Stripe stripe;
  private final FileScan scan;
  private final Execution execution;
  private final Reservation memory;
  private final boolean[] included;
  private final @Nullable OrcColumn[] columns;
  private final boolean decodes;
  private @Nullable RecordReader records;
  private @Nullable VectorizedRowBatch batch;
  private long first;
  private int size;

  /** Closing the cursor closes the file. */
  StripeCursor(RangedFile file, OrcFooter footer, OrcFooter.Stripe stripe, FileScan scan) {
    this.file = file;
    this.footer = footer;
    this.stripe = stripe;
    this.scan = scan;
    execution = scan.execution();
    memory = execution.newReservation();
    columns = new OrcColumn[scan.table().size()];
    included = new boolean[footer.schema().getMaximumId() + 1];
    for (int column : TextCursor.columns(scan)) {
      TypeDescription stored = footer.typeOf(scan.table().get(column));
      if (stored != null) {
        included[0] = true;
        Arrays.fill(included, stored.getId(), stored.getMaximumId() + 1, true);
      }
    }
    decodes = included[0];
  }

  @Override
  public @Nullable Chunk next() {
    execution.checkCancelled();
    first += size;
    if (first == stripe.rows()) {
      size = 0;
      return null;
    }
    try {
      size = decodes ? decode() : (int) Math.min(execution.batchSize(), stripe.rows() - first);
    } catch (IOException | RuntimeException e) {
      throw OrcInput.failure(file.path(), e);
    }
    execution.count(Counter.ROWS_SCANNED, size);
    return this;
  }

  @Override
  public long firstRow() {
    return stripe.firstRow() + first;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public Vector read(int column, Selection rows) {
    Column wanted = scan.table().get(column);
    int position = footer.names().indexOf(wanted.name());
    if (position < 0 || batch == null) {
      return VectorBuilder.constant(wanted.type(), null, rows.count());
    }
    try {
      OrcColumn reader = columns[column];
      if (reader == null) {
        reader = OrcColumn.of(footer.schema().getChildren().get(position), wanted.type());
        columns[column] = reader;
      }
      return reader.read(batch.cols[position], rows);
    } catch (RuntimeException e) {
      throw OrcInput.failure(file.path() + ", column \"" + wanted.name() + "\"", e);
    }
  }

  @Override
  public void close() {
    try (file;
        memory) {
      if (records != null) {
        records.close();
      }
    } catch (IOException e) {
      throw OrcInput.failure(file.path(), e);
    }
  }

  private int decode() throws IOException {
    if (records == null || batch == null) {
      List<TypeDescription> all = footer.schema().getChildren();
      long share = all.stream().filter(type -> included[type.getId()]).count();
      // The library holds all that it will decode of a stripe.
      memory.overdraw(
          stripe.length() * share / all.size(), "An ORC stripe", "write smaller stripes");
      Reader reader = OrcInput.reader(file, footer.tail(), execution);
      records =
          reader.rows(reader.options().range(stripe.offset(), stripe.length()).include(included));
      batch =
          footer
              .schema()
              .createRowBatch(TypeDescription.RowBatchVersion.USE_DECIMAL64, execution.batchSize());
    }
    if (!records.nextBatch(batch) || first + batch.size > stripe.rows()) {
      throw new IOException("a stripe does not have the rows that the footer says");
    }
    return batch.size;
  }
}
