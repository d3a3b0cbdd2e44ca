package io.halite.storage.parquet;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.halite.error.ErrorCode;
import io.halite.storage.file.RangedFile;
import io.halite.type.Bounds;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * What a scan needs of a file's metadata. The schema's fields are the file's columns.
 *
 * @param writerZone see {@link io.halite.storage.scan.TableFormat#writerZone}
 */
record Footer(Field.Struct schema, List<RowGroup> rowGroups, @Nullable String writerZone) {
  static final String MAGIC = "PAR1";
  private static final String ENCRYPTED_MAGIC = "PARE";
  private static final long BYTES_PER_CHUNK = 150;
  private static final int TAIL = Integer.BYTES + MAGIC.length();

  /** One chunk for each leaf. */
  record RowGroup(long firstRow, long rows, List<ChunkInfo> chunks) {
    ChunkInfo chunk(Field.Leaf leaf) {
      return chunks.get(leaf.index());
    }
  }

  /**
   * @param entries how many values, NULLs and empty lists it has
   * @param coded whether every value is in the chunk's dictionary
   * @param distinct an estimate
   */
  record ChunkInfo(
      long start,
      long end,
      long uncompressedBytes,
      long entries,
      CompressionCodec codec,
      Bounds bounds,
      boolean coded,
      long distinct,
      ChunkIndexes indexes) {}

  long heapBytes() {
    return BYTES_PER_CHUNK * (rowGroups.size() + 2) * (schema.leaves().size() + 1);
  }

  /** False if the statistics show that the leaf is NULL throughout the file. */
  boolean mayHaveValue(Field.Leaf leaf) {
    return rowGroups.stream().anyMatch(group -> group.chunk(leaf).bounds().mayHaveValue());
  }

  static Footer read(RangedFile file) {
    try {
      return of(
          Thrift.read(new FileMetaData(), new ByteArrayInputStream(bytes(file))), file.size());
    } catch (IOException | RuntimeException e) {
      throw Malformed.at(file.path(), e);
    }
  }

  private static byte[] bytes(RangedFile file) {
    byte[] tail = file.size() < TAIL + MAGIC.length() ? null : file.read(file.size() - TAIL, TAIL);
    String magic = tail == null ? "" : new String(tail, Integer.BYTES, MAGIC.length(), US_ASCII);
    if (magic.equals(ENCRYPTED_MAGIC)) {
      throw encrypted();
    }
    if (tail == null || !magic.equals(MAGIC)) {
      byte[] head = file.read(0, (int) Math.min(file.size(), MAGIC.length()));
      throw MAGIC.startsWith(new String(head, US_ASCII))
          ? ErrorCode.DATA_CORRUPTED.error(
              "the file has no Parquet footer: it is truncated, or still being written")
          : ErrorCode.BAD_FILE_FORMAT.error(
              "this is not a Parquet file; check STORED AS, or leave it out of LOCATION");
    }
    int length = LittleEndian.getInt(tail, 0);
    Malformed.unless(
        length > 0 && length <= file.size() - TAIL, "the footer's length is impossible");
    return file.read(file.size() - TAIL - length, length);
  }

  private static RuntimeException encrypted() {
    return ErrorCode.NOT_SUPPORTED.error("encrypted Parquet files cannot be read");
  }

  private static Footer of(FileMetaData metadata, long fileSize) {
    if (metadata.isSetEncryption_algorithm()) {
      throw encrypted();
    }
    Field.Struct schema = SchemaTree.read(metadata.schema);
    List<Field.Leaf> leaves = schema.leaves();
    WriterFaults faults = new WriterFaults(metadata);
    List<RowGroup> rowGroups = new ArrayList<>();
    long firstRow = 0;
    for (org.apache.parquet.format.RowGroup group : metadata.row_groups) {
      Malformed.unless(
          group.num_rows >= 0 && group.columns.size() == leaves.size(),
          "a row group does not match the schema");
      if (group.num_rows > 0 && !leaves.isEmpty()) {
        List<ChunkInfo> chunks = new ArrayList<>();
        for (Field.Leaf leaf : leaves) {
          chunks.add(chunk(faults, group, leaf, fileSize));
        }
        rowGroups.add(new RowGroup(firstRow, group.num_rows, chunks));
        firstRow += group.num_rows;
      }
    }
    return new Footer(schema, rowGroups, writerZone(metadata));
  }

  /** Hive notes its zone in every file, but converts only the times that it writes as INT96. */
  private static @Nullable String writerZone(FileMetaData metadata) {
    if (metadata.isSetKey_value_metadata()) {
      for (KeyValue entry : metadata.key_value_metadata) {
        if (entry.key.equals("writer.time.zone")
            && metadata.schema.stream().anyMatch(element -> element.type == Type.INT96)) {
          return entry.value;
        }
      }
    }
    return null;
  }

  private static ChunkInfo chunk(
      WriterFaults faults,
      org.apache.parquet.format.RowGroup group,
      Field.Leaf leaf,
      long fileSize) {
    ColumnType type = leaf.stored();
    ColumnChunk chunk = group.columns.get(leaf.index());
    if (chunk.isSetFile_path() && !chunk.file_path.isEmpty()) {
      throw ErrorCode.NOT_SUPPORTED.error("this is a summary of other files, with no rows itself");
    }
    ColumnMetaData column = chunk.meta_data;
    long start = column.data_page_offset;
    if (column.dictionary_page_offset > 0 && column.dictionary_page_offset < start) {
      start = column.dictionary_page_offset;
    }
    long length = column.total_compressed_size;
    Malformed.unless(
        start >= 0 && length >= 0 && length <= fileSize - start && column.type == type.physical(),
        "a column does not match the schema, or lies outside the file");
    // Counting rows reads no page, so this is the only check of a row count.
    long entries = column.num_values;
    Malformed.unless(
        leaf.repetition() == 0 ? entries == group.num_rows : entries >= group.num_rows,
        "a column does not have as many rows as its row group");
    Trust trust = faults.trust(leaf, column);
    Bounds bounds = ChunkBounds.of(column.statistics, leaf, trust, entries);
    boolean coded = isCoded(column);
    // Without a count, the size of the dictionary page gives the order of magnitude.
    long dictionaryBytes = coded ? column.data_page_offset - start : 0;
    long distinct = dictionaryBytes > 0 ? dictionaryBytes / Integer.BYTES + 1 : entries;
    if (column.statistics != null && column.statistics.distinct_count > 0) {
      distinct = column.statistics.distinct_count;
    }
    return new ChunkInfo(
        start,
        start + length,
        column.total_uncompressed_size,
        entries,
        column.codec,
        bounds,
        coded,
        Math.min(entries, distinct),
        ChunkIndexes.of(chunk, trust));
  }

  private static boolean isCoded(ColumnMetaData column) {
    if (column.isSetEncoding_stats() && !column.encoding_stats.isEmpty()) {
      return column.encoding_stats.stream()
          .allMatch(pages -> pages.page_type == PageType.DICTIONARY_PAGE || isCode(pages.encoding));
    }
    // PLAIN in this list may be the dictionary's own encoding, or a fallback from it.
    return column.encodings.stream().anyMatch(Footer::isCode)
        && column.encodings.stream()
            .allMatch(used -> isCode(used) || used == Encoding.RLE || used == Encoding.BIT_PACKED);
  }

  static boolean isCode(Encoding encoding) {
    return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
  }
}
