package io.halite.storage.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import com.google.common.io.CountingOutputStream;
import io.halite.engine.exec.Execution;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Vector;
import io.halite.storage.parquet.ChunkWriter.WrittenChunk;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Writes row groups of a fixed schema, and then the footer. */
final class FileWriter implements Closeable {
  private final List<Column> columns;
  private final SchemaWriter schema;
  private final Field.Struct record;
  private final List<SortingColumn> sorting = new ArrayList<>();
  private final CRC32C checksum = new CRC32C();
  private final CountingOutputStream output;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<Bounds> bounds;
  private final ChunkWriter chunkWriter;
  private final @Nullable Lookups lookups;
  private final @Nullable ParallelColumns ahead;
  private long rows;

  FileWriter(
      Path path,
      List<Column> columns,
      SchemaWriter schema,
      List<SortKey> sortedBy,
      @Nullable Lookups lookups,
      CompressionCodec codec,
      @Nullable Execution execution)
      throws IOException {
    this.lookups = lookups;
    this.columns = columns;
    this.schema = schema;
    record = SchemaTree.read(schema.elements());
    for (SortKey key : sortedBy) {
      if (!(record.fields().get(key.column()) instanceof Field.Leaf leaf)) {
        break;
      }
      sorting.add(new SortingColumn(leaf.index(), key.descending(), key.nullsFirst()));
    }
    bounds = new ArrayList<>(Collections.nCopies(columns.size(), Bounds.EMPTY));
    output =
        new CountingOutputStream(
            new BufferedOutputStream(
                new CheckedOutputStream(Files.newOutputStream(path, CREATE_NEW), checksum),
                64 << 10));
    chunkWriter = new ChunkWriter(output, schema, codec);
    // A page index holds places in the file, which are not known ahead.
    ahead =
        execution == null || execution.threads() == 1 || lookups != null
            ? null
            : new ParallelColumns(schema, codec, execution);
    output.write(Footer.MAGIC.getBytes(US_ASCII));
  }

  /** {@code pieces} holds some vectors for each column. */
  void writeRowGroup(List<List<Vector>> pieces, int size) throws IOException {
    long start = output.getCount();
    List<ColumnChunk> chunks = new ArrayList<>();
    Map<Integer, ChunkIndexWriter> indexes = new LinkedHashMap<>();
    ParallelColumns.Encoder encoder =
        (column, writer) -> writeColumn(column, pieces.get(column), size, writer, indexes);
    List<List<WrittenChunk>> byColumn = new ArrayList<>();
    if (ahead != null && ParallelColumns.isWorthwhile(columns.size(), size)) {
      byColumn.addAll(ahead.write(columns.size(), encoder, output));
    } else {
      for (int i = 0; i < columns.size(); i++) {
        byColumn.add(encoder.write(i, chunkWriter));
      }
    }
    for (int i = 0; i < columns.size(); i++) {
      List<WrittenChunk> leaves = byColumn.get(i);
      leaves.forEach(leaf -> chunks.add(new ColumnChunk(0).setMeta_data(leaf.metadata())));
      boolean isFlat = record.fields().get(i) instanceof Field.Leaf;
      bounds.set(i, isFlat ? bounds.get(i).union(leaves.get(0).bounds()) : Bounds.UNKNOWN);
    }
    long rawBytes =
        chunks.stream().mapToLong(chunk -> chunk.meta_data.total_uncompressed_size).sum();
    rowGroups.add(
        new RowGroup(chunks, rawBytes, size)
            .setFile_offset(start)
            .setTotal_compressed_size(output.getCount() - start)
            .setSorting_columns(sorting.isEmpty() ? null : sorting));
    for (Map.Entry<Integer, ChunkIndexWriter> index : indexes.entrySet()) {
      index.getValue().writeTo(output, chunks.get(index.getKey()));
    }
    rows += size;
  }

  /** A chunk for each of the column's leaves. */
  private List<WrittenChunk> writeColumn(
      int number,
      List<Vector> pieces,
      int size,
      ChunkWriter writer,
      Map<Integer, ChunkIndexWriter> indexes)
      throws IOException {
    Column column = columns.get(number);
    Field field = record.fields().get(number);
    if (!(field instanceof Field.Leaf leaf)) {
      List<WrittenChunk> leaves = new ArrayList<>();
      for (Shredder.Shreds shreds : Shredder.shred(column, field, pieces)) {
        leaves.add(writer.write(shreds));
      }
      return leaves;
    }
    ChunkValues values = ChunkValues.of(column.type(), pieces, size);
    ChunkIndexWriter index = null;
    if (lookups != null) {
      index = new ChunkIndexWriter(leaf.stored());
      if (lookups.bloomColumns().contains(number)) {
        index.addFilter(values);
      }
      indexes.put(leaf.index(), index);
    }
    return List.of(writer.write(leaf, column.type(), values, index));
  }

  WrittenFile finish() throws IOException {
    ColumnOrder order = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    long start = output.getCount();
    Util.writeFileMetaData(
        new FileMetaData(1, schema.elements(), rows, rowGroups)
            // parquet-java ignores the statistics of text unless it can parse this.
            .setCreated_by("halite version 1.0.0 (build format)")
            .setColumn_orders(Collections.nCopies(record.leaves().size(), order)),
        output);
    byte[] length = new byte[Integer.BYTES];
    LittleEndian.putInt(length, 0, Math.toIntExact(output.getCount() - start));
    output.write(length);
    output.write(Footer.MAGIC.getBytes(US_ASCII));
    output.close();
    return new WrittenFile(rows, output.getCount(), checksum.getValue(), List.copyOf(bounds));
  }

  @Override
  public void close() throws IOException {
    output.close();
  }
}
