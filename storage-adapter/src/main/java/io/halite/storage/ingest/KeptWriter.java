package io.halite.storage.ingest;

import io.halite.engine.expr.value.Times;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Footprint;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.segment.KeptRows.Part;
import io.halite.storage.kept.KeptListings;
import io.halite.storage.parquet.ParquetWriter;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams any number of a kept table's new rows into files of a bounded size. */
public final class KeptWriter implements AutoCloseable {
  static final long MOST_ROWS = 1 << 21;

  /** Of heap, which is several times what the rows take in the file. */
  private static final long MOST_BYTES = 512L << 20;

  private final KeptStore store;
  private final List<Part> parts = new ArrayList<>();
  private long firstRow;
  private @Nullable ParquetWriter writer;
  private String path = "";
  private long rows;
  private long bytes;

  KeptWriter(KeptStore store, long firstRow) {
    this.store = store;
    this.firstRow = firstRow;
  }

  /** Takes a batch of the table's columns. */
  public void write(Batch batch) {
    if (batch.size() == 0) {
      return;
    }
    if (writer == null) {
      path = store.newPath();
      writer = store.create(path);
    }
    Vector[] columns = Arrays.copyOf(batch.columns(), batch.columns().length + 1);
    columns[columns.length - 1] =
        VectorBuilder.constant(KeptListings.APPEND.type(), firstRow, batch.size());
    writer.write(new Batch(columns, batch.size()));
    rows += batch.size();
    bytes += Footprint.of(batch);
    if (rows >= MOST_ROWS || bytes >= MOST_BYTES) {
      finishFile();
    }
  }

  /** The files, which are on the disk by now. */
  public List<Part> finish() {
    finishFile();
    return List.copyOf(parts);
  }

  @Override
  public void close() {
    if (writer != null) {
      writer.close();
    }
  }

  private void finishFile() {
    if (writer != null) {
      parts.add(new Part(store.finish(writer, path), firstRow, Times.micros(Instant.now())));
      writer = null;
      firstRow += rows;
      rows = 0;
      bytes = 0;
    }
  }
}
