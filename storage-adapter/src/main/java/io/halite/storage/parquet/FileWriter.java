package io.halite.storage.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.CREATE_NEW;

import com.google.common.io.CountingOutputStream;
import io.airlift.compress.snappy.SnappyCompressor;
import io.halite.engine.plan.SortKey;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.type.Bounds;
import io.halite.type.Column;
import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.SortingColumn;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Writes row groups of a fixed schema, and then the footer. */
final class FileWriter implements Closeable {
  private final List<Column> columns;
  private final List<SchemaElement> schema;
  private final List<SortingColumn> sorting = new ArrayList<>();
  private final CRC32C checksum = new CRC32C();
  private final CountingOutputStream output;
  private final List<RowGroup> rowGroups = new ArrayList<>();
  private final List<Bounds> bounds;
  private final SnappyCompressor snappy = new SnappyCompressor();
  private final Page dictionary = new Page();
  private final List<Page> data = new ArrayList<>();
  private final @Nullable Lookups lookups;
  private long rows;

  /** A page's bytes as they are, and compressed. */
  private record Page(ByteOutput raw, ByteOutput packed) {
    Page() {
      this(new ByteOutput(), new ByteOutput());
    }

    /** Returns the compressed size. */
    int compress(SnappyCompressor compressor) {
      int room = compressor.maxCompressedLength(raw.size());
      packed.clear();
      packed.extend(room);
      int size = compressor.compress(raw.array(), 0, raw.size(), packed.array(), 0, room);
      packed.clear();
      packed.extend(size);
      return size;
    }
  }

  FileWriter(
      Path path,
      List<Column> columns,
      List<SchemaElement> schema,
      List<SortKey> sortedBy,
      @Nullable Lookups lookups)
      throws IOException {
    this.lookups = lookups;
    this.columns = columns;
    this.schema = List.copyOf(schema);
    for (SortKey key : sortedBy) {
      sorting.add(new SortingColumn(key.column(), key.descending(), key.nullsFirst()));
    }
    bounds = new ArrayList<>(Collections.nCopies(columns.size(), Bounds.EMPTY));
    output =
        new CountingOutputStream(
            new BufferedOutputStream(
                new CheckedOutputStream(Files.newOutputStream(path, CREATE_NEW), checksum),
                64 << 10));
    output.write(Footer.MAGIC.getBytes(US_ASCII));
  }

  /** {@code pieces} holds some vectors for each column. */
  void writeRowGroup(List<List<Vector>> pieces, int size) throws IOException {
    long start = output.getCount();
    List<ColumnChunk> chunks = new ArrayList<>();
    List<ChunkIndexWriter> indexes = new ArrayList<>();
    long rawBytes = 0;
    for (int i = 0; i < columns.size(); i++) {
      ChunkValues values = ChunkValues.of(columns.get(i).type(), pieces.get(i), size);
      ChunkIndexWriter index = null;
      if (lookups != null) {
        index = new ChunkIndexWriter(Objects.requireNonNull(SchemaTypes.read(schema.get(i))));
        if (lookups.bloomColumns().contains(i)) {
          index.addFilter(values);
        }
        indexes.add(index);
      }
      ColumnMetaData chunk = writeChunk(i, values, index);
      rawBytes += chunk.total_uncompressed_size;
      chunks.add(new ColumnChunk(0).setMeta_data(chunk));
    }
    rowGroups.add(
        new RowGroup(chunks, rawBytes, size)
            .setFile_offset(start)
            .setTotal_compressed_size(output.getCount() - start)
            .setSorting_columns(sorting.isEmpty() ? null : sorting));
    for (int i = 0; i < indexes.size(); i++) {
      indexes.get(i).writeTo(output, chunks.get(i));
    }
    rows += size;
  }

  WrittenFile finish() throws IOException {
    List<SchemaElement> elements = new ArrayList<>(schema);
    elements.add(0, new SchemaElement("schema").setNum_children(schema.size()));
    ColumnOrder order = ColumnOrder.TYPE_ORDER(new TypeDefinedOrder());
    long start = output.getCount();
    Util.writeFileMetaData(
        new FileMetaData(1, elements, rows, rowGroups)
            // parquet-java ignores the statistics of text unless it can parse this.
            .setCreated_by("halite version 1.0.0 (build format)")
            .setColumn_orders(Collections.nCopies(schema.size(), order)),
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

  private ColumnMetaData writeChunk(int column, ChunkValues whole, @Nullable ChunkIndexWriter index)
      throws IOException {
    Type physical = schema.get(column).type;
    // A lookup decodes all of a dictionary to read one page.
    ChunkValues chunk =
        index != null && whole.values().size() > Lookups.PAGE_ROWS ? whole.decoded() : whole;
    List<ChunkValues> parts = chunk.pages(index == null ? chunk.rows() : Lookups.PAGE_ROWS);
    boolean coded = chunk.codes() != null;
    Encoding encoding = encodingOf(chunk, physical);
    dictionary.raw.clear();
    if (coded) {
      PlainEncoder.encode(chunk.values(), physical, dictionary.raw);
    }
    long rawSize = dictionary.raw.size();
    long packedSize = coded ? dictionary.compress(snappy) : 0;
    for (int i = 0; i < parts.size(); i++) {
      if (i == data.size()) {
        data.add(new Page());
      }
      encode(parts.get(i), encoding, physical, data.get(i).raw);
      rawSize += data.get(i).raw.size();
      packedSize += data.get(i).compress(snappy);
    }
    // A small saving is not worth decompressing on every read.
    boolean compressed = packedSize < rawSize - rawSize / 8;

    ColumnMetaData metadata =
        new ColumnMetaData()
            .setType(physical)
            .setPath_in_schema(List.of(columns.get(column).name()))
            .setCodec(compressed ? CompressionCodec.SNAPPY : CompressionCodec.UNCOMPRESSED)
            .setNum_values(chunk.rows())
            .setEncodings(new ArrayList<>(List.of(Encoding.RLE, encoding)));
    long start = output.getCount();
    if (coded) {
      metadata.setDictionary_page_offset(start).addToEncodings(Encoding.PLAIN);
      metadata.addToEncoding_stats(
          new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
      DictionaryPageHeader header = new DictionaryPageHeader(chunk.values().size(), Encoding.PLAIN);
      writePage(
          new PageHeader().setType(PageType.DICTIONARY_PAGE).setDictionary_page_header(header),
          dictionary,
          compressed);
    }
    metadata.setData_page_offset(output.getCount());
    metadata.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, encoding, parts.size()));
    for (int i = 0; i < parts.size(); i++) {
      long pageStart = output.getCount();
      DataPageHeader header =
          new DataPageHeader(parts.get(i).rows(), encoding, Encoding.RLE, Encoding.RLE);
      writePage(
          new PageHeader().setType(PageType.DATA_PAGE).setData_page_header(header),
          data.get(i),
          compressed);
      if (index != null) {
        index.addPage(parts.get(i), pageStart, output.getCount());
      }
    }
    long stored = output.getCount() - start;
    Bounds measured = ChunkStatistics.bounds(chunk);
    bounds.set(column, bounds.get(column).union(measured));
    return metadata
        .setTotal_compressed_size(stored)
        .setTotal_uncompressed_size(compressed ? stored - packedSize + rawSize : stored)
        .setStatistics(
            ChunkStatistics.statistics(chunk, measured, columns.get(column).type(), physical));
  }

  private static Encoding encodingOf(ChunkValues chunk, Type physical) {
    if (chunk.codes() != null) {
      return Encoding.RLE_DICTIONARY;
    }
    // Sums and keys seldom need all 64 bits, and packing them is faster than any codec.
    return physical == Type.INT64 && chunk.values().size() > 0
        ? Encoding.DELTA_BINARY_PACKED
        : Encoding.PLAIN;
  }

  private static void encode(ChunkValues chunk, Encoding encoding, Type physical, ByteOutput page) {
    page.clear();
    encodeLevels(chunk.present(), chunk.rows(), page);
    Vector values = chunk.values();
    int[] codes = chunk.codes();
    if (codes != null) {
      int width = Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(values.size() - 1));
      page.write(width, 1);
      HybridEncoder.encode(codes, chunk.present().count(), width, page);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED) {
      DeltaEncoding.encode(PlainEncoder.longs(values), values.size(), page);
    } else {
      PlainEncoder.encode(values, physical, page);
    }
  }

  private static void encodeLevels(Selection present, int rows, ByteOutput page) {
    int start = page.extend(Integer.BYTES);
    if (present.count() == rows) {
      page.writeVarint((long) rows << 1);
      page.write(1, 1);
    } else {
      int[] levels = new int[rows];
      for (int i = 0; i < present.count(); i++) {
        levels[present.row(i)] = 1;
      }
      HybridEncoder.encode(levels, rows, 1, page);
    }
    LittleEndian.putInt(page.array(), start, page.size() - start - Integer.BYTES);
  }

  private void writePage(PageHeader header, Page page, boolean compressed) throws IOException {
    ByteOutput body = compressed ? page.packed : page.raw;
    header.setUncompressed_page_size(page.raw.size()).setCompressed_page_size(body.size());
    // Thrift flushes after each structure, which would be a system call for every page.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Util.writePageHeader(header, bytes);
    bytes.writeTo(output);
    output.write(body.array(), 0, body.size());
  }
}
