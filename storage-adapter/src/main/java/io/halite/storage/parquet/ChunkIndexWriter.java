package io.halite.storage.parquet;

import static java.util.Objects.requireNonNull;

import com.google.common.io.CountingOutputStream;
import io.halite.storage.bloom.FilterBuilder;
import io.halite.storage.bloom.FilterSizes;
import io.halite.type.Bounds;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.BloomFilterAlgorithm;
import org.apache.parquet.format.BloomFilterCompression;
import org.apache.parquet.format.BloomFilterHash;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.BoundaryOrder;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.SplitBlockAlgorithm;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Uncompressed;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.XxHash;
import org.jspecify.annotations.Nullable;

/** Collects one column chunk's page index and Bloom filter, to write after its row group. */
final class ChunkIndexWriter {
  private static final FilterSizes SIZES = new FilterSizes(0.001);

  private final ColumnType column;
  private final List<PageLocation> pages = new ArrayList<>();
  private final ColumnIndex bounds = new ColumnIndex().setBoundary_order(BoundaryOrder.UNORDERED);

  /** The format has no way to leave out one page's bounds. */
  private boolean everyPageIsBounded = true;

  private byte @Nullable [] filter;
  private long rows;

  ChunkIndexWriter(ColumnType column) {
    this.column = column;
  }

  /** Notes the data page that lies between these positions. */
  void addPage(ChunkValues page, long start, long end) {
    pages.add(new PageLocation(start, Math.toIntExact(end - start), rows));
    rows += page.rows();
    ChunkValues plain = page.decoded();
    Bounds measured = ChunkStatistics.bounds(plain);
    Statistics statistics =
        ChunkStatistics.statistics(plain, measured, column.type(), column.physical());
    boolean bounded = statistics.isSetMin_value();
    everyPageIsBounded &= bounded || !measured.mayHaveValue();
    bounds.addToNull_pages(!measured.mayHaveValue());
    bounds.addToMin_values(bounded ? statistics.min_value : ByteBuffer.allocate(0));
    bounds.addToMax_values(bounded ? statistics.max_value : ByteBuffer.allocate(0));
    bounds.addToNull_counts(statistics.null_count);
    if (column.type().isFloating()) {
      bounds.addToNan_counts(0);
    }
  }

  /** Readers take no filter of booleans, and none can be asked about NaN. */
  void addFilter(ChunkValues chunk) {
    FilterBuilder builder = new FilterBuilder(SIZES.bytesFor(chunk.values().size()));
    StoredHashes hashes = new StoredHashes(column);
    boolean listed = true;
    for (int i = 0; i < chunk.values().size(); i++) {
      Object value = requireNonNull(chunk.values().get(i));
      listed &= hashes.list(value, builder::add) || value instanceof Double;
    }
    filter = listed ? builder.finish(SIZES) : null;
  }

  /** Writes what it has collected, and records the places in the chunk. */
  void writeTo(CountingOutputStream output, ColumnChunk chunk) throws IOException {
    long start = output.getCount();
    // Thrift flushes after each structure.
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    if (filter != null) {
      Util.writeBloomFilterHeader(
          new BloomFilterHeader(
              filter.length,
              BloomFilterAlgorithm.BLOCK(new SplitBlockAlgorithm()),
              BloomFilterHash.XXHASH(new XxHash()),
              BloomFilterCompression.UNCOMPRESSED(new Uncompressed())),
          bytes);
      bytes.write(filter);
      chunk.meta_data.setBloom_filter_offset(start).setBloom_filter_length(bytes.size());
    }
    int before = bytes.size();
    if (everyPageIsBounded) {
      Util.writeColumnIndex(bounds, bytes);
      chunk.setColumn_index_offset(start + before).setColumn_index_length(bytes.size() - before);
      before = bytes.size();
    }
    Util.writeOffsetIndex(new OffsetIndex(pages), bytes);
    chunk.setOffset_index_offset(start + before).setOffset_index_length(bytes.size() - before);
    bytes.writeTo(output);
  }
}
