package io.halite.storage.parquet;

import com.google.common.io.CountingOutputStream;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.storage.parquet.ChunkWriter.WrittenChunk;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.jspecify.annotations.Nullable;

/**
 * Encodes a row group's columns into memory on all of a statement's threads. It then takes them in
 * order, so the bytes and the first error are those of one thread.
 */
final class ParallelColumns {
  /** Fewer are encoded sooner than they are handed to another thread. */
  private static final int MANY_CELLS = 1 << 15;

  /** Writes one column's chunks. */
  interface Encoder {
    List<WrittenChunk> write(int column, ChunkWriter writer) throws IOException;
  }

  private final SchemaWriter schema;
  private final CompressionCodec codec;
  private final Execution execution;

  ParallelColumns(SchemaWriter schema, CompressionCodec codec, Execution execution) {
    this.schema = schema;
    this.codec = codec;
    this.execution = execution;
  }

  static boolean isWorthwhile(int columns, int rows) {
    return columns > 1 && (long) columns * rows >= MANY_CELLS;
  }

  /** Returns each column's chunks, with their places in the file. */
  List<List<WrittenChunk>> write(int columns, Encoder encoder, CountingOutputStream file)
      throws IOException {
    Encoded[] encoded = new Encoded[columns];
    Parallel.work(
        execution,
        execution.threads(),
        columns,
        tasks -> {
          ByteArrayOutputStream bytes = new ByteArrayOutputStream();
          CountingOutputStream output = new CountingOutputStream(bytes);
          ChunkWriter writer = new ChunkWriter(output, schema, codec);
          for (int i = tasks.nextTask(); i >= 0; i = tasks.nextTask()) {
            long start = output.getCount();
            bytes.reset();
            try {
              List<WrittenChunk> chunks = encoder.write(i, writer);
              encoded[i] = new Encoded(chunks, start, bytes.toByteArray(), null);
            } catch (IOException e) {
              encoded[i] = Encoded.failed(new UncheckedIOException(e));
            } catch (RuntimeException e) {
              encoded[i] = Encoded.failed(e);
            }
          }
        });
    List<List<WrittenChunk>> written = new ArrayList<>();
    for (Encoded column : encoded) {
      Parallel.rethrow(column.failure);
      column.chunks.forEach(chunk -> move(chunk.metadata(), file.getCount() - column.start));
      file.write(column.bytes);
      written.add(column.chunks);
    }
    return written;
  }

  private static void move(ColumnMetaData chunk, long distance) {
    chunk.setData_page_offset(chunk.getData_page_offset() + distance);
    if (chunk.isSetDictionary_page_offset()) {
      chunk.setDictionary_page_offset(chunk.getDictionary_page_offset() + distance);
    }
  }

  /** The chunks' offsets put the first byte at {@code start}. */
  private record Encoded(
      List<WrittenChunk> chunks, long start, byte[] bytes, @Nullable RuntimeException failure) {
    static Encoded failed(RuntimeException failure) {
      return new Encoded(List.of(), 0, new byte[0], failure);
    }
  }
}
