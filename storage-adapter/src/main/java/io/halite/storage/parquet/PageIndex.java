package io.halite.storage.parquet;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.halite.engine.expr.ValueSet;
import io.halite.storage.file.RangedFile;
import io.halite.type.Bounds;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.OffsetIndex;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** Where each data page of a column chunk starts, in the file and in rows. */
final class PageIndex {
  private final Footer.ChunkInfo chunk;

  /** Both end with the chunk's own end. */
  private final long[] offsets;

  private final long[] firstRows;

  /** Of each page, once they are read; none if the file has none. */
  private volatile @Nullable List<Bounds> bounds;

  private PageIndex(Footer.ChunkInfo chunk, long[] offsets, long[] firstRows) {
    this.chunk = chunk;
    this.offsets = offsets;
    this.firstRows = firstRows;
  }

  /** Null if the file has none, or one that does not fit the chunk. */
  static @Nullable PageIndex read(RangedFile file, Footer.ChunkInfo chunk, long rows) {
    ChunkIndexes places = chunk.indexes();
    ByteArrayInputStream bytes =
        ChunkIndexes.read(file, places.offsetsStart(), places.offsetsLength());
    if (bytes == null) {
      return null;
    }
    List<PageLocation> pages;
    try {
      pages = Thrift.read(new OffsetIndex(), bytes).page_locations;
    } catch (IOException undecodable) {
      return null;
    }
    long[] offsets = new long[pages.size() + 1];
    long[] firstRows = new long[offsets.length];
    offsets[pages.size()] = chunk.end();
    firstRows[pages.size()] = rows;
    for (int page = pages.size() - 1; page >= 0; page--) {
      offsets[page] = pages.get(page).offset;
      firstRows[page] = pages.get(page).first_row_index;
      if (offsets[page] >= offsets[page + 1] || firstRows[page] >= firstRows[page + 1]) {
        return null;
      }
    }
    return offsets[0] >= chunk.start() && firstRows[0] == 0
        ? new PageIndex(chunk, offsets, firstRows)
        : null;
  }

  int pageOf(long row) {
    int found = Arrays.binarySearch(firstRows, row);
    return found >= 0 ? found : -found - 2;
  }

  long offset(int page) {
    return offsets[page];
  }

  long firstRow(int page) {
    return firstRows[page];
  }

  /** Takes out the rows of each page whose bounds show that it has no wanted value. */
  void removeUnwanted(RangedFile file, Field.Leaf leaf, ValueSet wanted, RangeSet<Long> rows) {
    List<Bounds> known = bounds;
    if (known == null) {
      known = decode(readBounds(file), leaf);
      bounds = known;
    }
    int next = 0;
    while (next < known.size()) {
      int first = next;
      while (next < known.size() && !wanted.overlaps(known.get(next))) {
        next++;
      }
      if (next > first) {
        rows.remove(Range.closedOpen(firstRows[first], firstRows[next]));
      }
      next++;
    }
  }

  private List<Bounds> decode(@Nullable ColumnIndex index, Field.Leaf leaf) {
    List<Bounds> decoded = new ArrayList<>();
    for (int page = 0; index != null && page < offsets.length - 1; page++) {
      long rows = firstRows[page + 1] - firstRows[page];
      decoded.add(ChunkBounds.of(statistics(index, page), leaf, chunk.indexes().trust(), rows));
    }
    return decoded;
  }

  private @Nullable ColumnIndex readBounds(RangedFile file) {
    ChunkIndexes places = chunk.indexes();
    ByteArrayInputStream bytes =
        ChunkIndexes.read(file, places.boundsStart(), places.boundsLength());
    if (bytes == null) {
      return null;
    }
    try {
      ColumnIndex index = Thrift.read(new ColumnIndex(), bytes);
      int pages = offsets.length - 1;
      return index.getNull_pagesSize() == pages
              && index.getMin_valuesSize() == pages
              && index.getMax_valuesSize() == pages
          ? index
          : null;
    } catch (IOException undecodable) {
      return null;
    }
  }

  /** Some writers mark a page with no statistics as all NULL, so only its count can say so. */
  private static Statistics statistics(ColumnIndex index, int page) {
    Statistics statistics = new Statistics();
    if (!index.null_pages.get(page)) {
      statistics.setMin_value(index.min_values.get(page)).setMax_value(index.max_values.get(page));
    }
    if (index.getNull_countsSize() == index.getNull_pagesSize()) {
      statistics.setNull_count(index.null_counts.get(page));
    }
    if (index.getNan_countsSize() == index.getNull_pagesSize()) {
      statistics.setNan_count(index.nan_counts.get(page));
    }
    return statistics;
  }
}
