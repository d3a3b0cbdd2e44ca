package io.halite.storage.parquet;

import com.google.common.io.CountingOutputStream;
import io.airlift.compress.Compressor;
import io.airlift.compress.snappy.SnappyCompressor;
import io.airlift.compress.zstd.ZstdCompressor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes, compresses and writes column chunks. */
final class ChunkWriter {
  private final CountingOutputStream output;
  private final SchemaWriter schema;
  private final CompressionCodec codec;
  private final Compressor compressor;
  private final Page dictionary = new Page();
  private final List<Page> data = new ArrayList<>();

  /** A page's bytes as they are, and compressed. */
  private record Page(ByteOutput raw, ByteOutput packed) {
    Page() {
      this(new ByteOutput(), new ByteOutput());
    }

    /** Returns the compressed size. */
    int compress(Compressor compressor) {
      int room = compressor.maxCompressedLength(raw.size());
      packed.clear();
      packed.extend(room);
      int size = compressor.compress(raw.array(), 0, raw.size(), packed.array(), 0, room);
      packed.clear();
      packed.extend(size);
      return size;
    }
  }

  /** What was written. */
  record WrittenChunk(ColumnMetaData metadata, Bounds bounds) {}

  ChunkWriter(CountingOutputStream output, SchemaWriter schema, CompressionCodec codec) {
    this.codec = codec;
    compressor = codec == CompressionCodec.ZSTD ? new ZstdCompressor() : new SnappyCompressor();
    this.output = output;
    this.schema = schema;
  }

  /** A column that is not nested. With an index, it has small pages. */
  WrittenChunk write(
      Field.Leaf leaf, DataType type, ChunkValues values, @Nullable ChunkIndexWriter index)
      throws IOException {
    // A lookup decodes all of a dictionary to read one page.
    ChunkValues chunk =
        index != null && values.values().size() > Lookups.DICTIONARY_ENTRIES
            ? values.decoded()
            : values;
    return write(leaf, type, chunk, index, ChunkWriter::encodePresence);
  }

  /** A leaf of a nested column, as one page. */
  WrittenChunk write(Shredder.Shreds shreds) throws IOException {
    Field.Leaf leaf = shreds.leaf();
    Levels levels = shreds.levels();
    int[] present = new int[levels.count];
    int count = 0;
    for (int i = 0; i < levels.count; i++) {
      present[count] = i;
      count += levels.definitions[i] == leaf.definition() ? 1 : 0;
    }
    ChunkValues stored = ChunkValues.of(shreds.type(), shreds.values(), count);
    return write(
        leaf,
        shreds.type(),
        new ChunkValues(
            levels.count, new Selection(present, count), stored.values(), stored.codes()),
        null,
        (part, page) -> {
          encodeLevels(levels.repetitions, levels.count, leaf.repetition(), page);
          encodeLevels(levels.definitions, levels.count, leaf.definition(), page);
        });
  }

  private WrittenChunk write(
      Field.Leaf leaf,
      DataType type,
      ChunkValues chunk,
      @Nullable ChunkIndexWriter index,
      BiConsumer<ChunkValues, ByteOutput> levels)
      throws IOException {
    Type physical = leaf.stored().physical();
    List<ChunkValues> parts = chunk.pages(index == null ? chunk.rows() : Lookups.PAGE_ROWS);
    boolean coded = chunk.codes() != null;
    Encoding encoding = encodingOf(chunk, physical);
    dictionary.raw.clear();
    if (coded) {
      PlainEncoder.encode(chunk.values(), physical, dictionary.raw);
    }
    long rawSize = dictionary.raw.size();
    long packedSize = coded ? dictionary.compress(compressor) : 0;
    for (int i = 0; i < parts.size(); i++) {
      if (i == data.size()) {
        data.add(new Page());
      }
      data.get(i).raw.clear();
      levels.accept(parts.get(i), data.get(i).raw);
      encode(parts.get(i), encoding, physical, data.get(i).raw);
      rawSize += data.get(i).raw.size();
      packedSize += data.get(i).compress(compressor);
    }
    // A small saving is not worth decompressing on every read.
    boolean compressed =
        codec != CompressionCodec.UNCOMPRESSED && packedSize < rawSize - rawSize / 8;

    ColumnMetaData metadata =
        new ColumnMetaData()
            .setType(physical)
            .setPath_in_schema(schema.path(leaf))
            .setCodec(compressed ? codec : CompressionCodec.UNCOMPRESSED)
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
    metadata
        .setTotal_compressed_size(stored)
        .setTotal_uncompressed_size(compressed ? stored - packedSize + rawSize : stored)
        .setStatistics(ChunkStatistics.statistics(chunk, measured, type, physical));
    return new WrittenChunk(metadata, measured);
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
    Vector values = chunk.values();
    int[] codes = chunk.codes();
    if (codes != null) {
      int width = Math.max(1, HybridEncoder.width(values.size() - 1));
      page.write(width, 1);
      HybridEncoder.encode(codes, chunk.present().count(), width, page);
    } else if (encoding == Encoding.DELTA_BINARY_PACKED) {
      DeltaEncoder.encode(PlainEncoder.longs(values), values.size(), page);
    } else {
      PlainEncoder.encode(values, physical, page);
    }
  }

  private static void encodePresence(ChunkValues chunk, ByteOutput page) {
    Selection present = chunk.present();
    if (present.count() == chunk.rows()) {
      int start = page.extend(Integer.BYTES);
      HybridEncoder.repeat(1, chunk.rows(), 1, page);
      endLevels(start, page);
      return;
    }
    int[] levels = new int[chunk.rows()];
    for (int i = 0; i < present.count(); i++) {
      levels[present.row(i)] = 1;
    }
    encodeLevels(levels, levels.length, 1, page);
  }

  private static void encodeLevels(int[] levels, int count, int highest, ByteOutput page) {
    if (highest > 0) {
      int start = page.extend(Integer.BYTES);
      HybridEncoder.encode(levels, count, HybridEncoder.width(highest), page);
      endLevels(start, page);
    }
  }

  /** Levels are preceded by their length. */
  private static void endLevels(int start, ByteOutput page) {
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
