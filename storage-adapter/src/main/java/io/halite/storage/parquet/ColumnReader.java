package io.halite.storage.parquet;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.file.RangedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** Decodes selected rows of one column chunk, going forwards. Other pages stay compressed. */
final class ColumnReader implements AutoCloseable {
  /** Numbers stay as codes if entries are this much fewer than rows, so work per entry pays. */
  private static final int ROWS_PER_NUMERIC_ENTRY = 32;

  private final ColumnType column;
  private final boolean optional;
  private final Footer.ChunkInfo chunk;
  private final long chunkRows;
  private final PageReader pages;

  /** Ends with a NULL if the chunk may have one. */
  private @Nullable Vector dictionary;

  private int entries;
  private boolean keepsCodes;
  private @Nullable PageHeader header;
  private @Nullable PageValues values;
  private long pageStart;
  private long pageEnd;

  ColumnReader(
      RangedFile file,
      ColumnType column,
      boolean optional,
      Footer.ChunkInfo chunk,
      long chunkRows,
      BufferPool buffers) {
    this.column = column;
    this.optional = optional;
    this.chunk = chunk;
    this.chunkRows = chunkRows;
    pages = new PageReader(file, chunk, buffers);
  }

  /** Given before anything is read, an index spares the bytes of pages that are passed over. */
  void jumpBy(@Nullable PageIndex index) {
    pages.jumpBy(index);
  }

  /** Whether the dictionary proves that no row is in the set. Asked before any row is read. */
  boolean excludes(ValueSet wanted) throws IOException {
    if (!chunk.coded()) {
      return false;
    }
    seek(0);
    Vector all = dictionary;
    for (int i = 0; all != null && i < all.size(); i++) {
      if (wanted.contains(all.get(i))) {
        return false;
      }
    }
    return all != null;
  }

  /** The values at {@code first} plus each selected row. */
  Vector read(long first, Selection rows) throws IOException {
    if (rows.count() == 0) {
      return new VectorBuilder(column.type(), 0).build();
    }
    PageValues page = pageOf(first + rows.row(0));
    Vector result =
        first >= pageStart && first + rows.row(rows.count() - 1) < pageEnd
            ? page.read((int) (first - pageStart), rows)
            : readAcrossPages(first, rows);
    return keepsCodes ? result : result.flatten();
  }

  @Override
  public void close() {
    pages.close();
  }

  private Vector readAcrossPages(long first, Selection selection) throws IOException {
    List<Vector> pieces = new ArrayList<>();
    int[] rows = selection.rows();
    for (int from = 0; from < selection.count(); ) {
      PageValues page = pageOf(first + selection.row(from));
      int base = (int) (first - pageStart);
      int to = from;
      while (to < selection.count() && first + selection.row(to) < pageEnd) {
        to++;
      }
      if (rows == null) {
        pieces.add(page.read(base + from, Selection.all(to - from)));
      } else {
        int[] inPage = new int[to - from];
        for (int i = from; i < to; i++) {
          inPage[i - from] = base + rows[i];
        }
        pieces.add(page.read(0, new Selection(inPage, inPage.length)));
      }
      from = to;
    }
    return concatenate(pieces, selection.count());
  }

  private Vector concatenate(List<Vector> pieces, int count) {
    int[] codes = new int[count];
    int coded = 0;
    for (Vector piece : pieces) {
      if (piece instanceof DictionaryVector part) {
        System.arraycopy(part.codes(), 0, codes, coded, part.size());
        coded += part.size();
      }
    }
    if (dictionary != null && coded == count) {
      return new DictionaryVector(codes, dictionary, count);
    }
    VectorBuilder flat = new VectorBuilder(column.type(), count);
    pieces.forEach(flat::addAll);
    return flat.build();
  }

  private PageValues pageOf(long row) throws IOException {
    PageHeader current = seek(row);
    if (values == null) {
      values = open(current);
    }
    return values;
  }

  private PageHeader seek(long row) throws IOException {
    while (header == null || row >= pageEnd) {
      pageEnd = pages.jumpTowards(row, pageEnd);
      PageHeader next = pages.next();
      if (next.type == PageType.DICTIONARY_PAGE) {
        readDictionary(next);
      } else if (next.type != PageType.INDEX_PAGE) {
        int count =
            next.type == PageType.DATA_PAGE
                ? next.data_page_header.num_values
                : next.data_page_header_v2.num_values;
        Malformed.unless(
            count >= 0 && count <= chunkRows - pageEnd, "a page has more values than rows");
        header = next;
        values = null;
        pageStart = pageEnd;
        pageEnd += count;
      }
    }
    return header;
  }

  private void readDictionary(PageHeader page) throws IOException {
    Malformed.unless(dictionary == null, "a column has two dictionaries");
    entries = page.dictionary_page_header.num_values;
    ByteInput bytes = pages.decompress(pages.body(page), page.uncompressed_page_size);
    Vector all = PlainValues.open(column, bytes, entries).read(0, Selection.all(entries));
    if (chunk.bounds().mayHaveNull()) {
      boolean[] nulls = new boolean[entries + 1];
      nulls[entries] = true;
      all = NullableValues.spread(all, nulls);
    }
    dictionary = all;
    keepsCodes = all instanceof ObjectVector || entries <= chunkRows / ROWS_PER_NUMERIC_ENTRY;
  }

  private PageValues open(PageHeader page) throws IOException {
    int count = (int) (pageEnd - pageStart);
    ByteInput body = pages.body(page);
    int size = page.uncompressed_page_size;
    if (page.type == PageType.DATA_PAGE) {
      ByteInput bytes = pages.decompress(body, size);
      int[] ranks = null;
      if (optional && page.data_page_header.definition_level_encoding == Encoding.BIT_PACKED) {
        ranks = packedRanks(bytes, count);
      } else if (optional) {
        ranks = ranks(bytes.slice(bytes.readInt()), count);
      }
      return open(page.data_page_header.encoding, bytes, ranks, count);
    }
    DataPageHeaderV2 second = page.data_page_header_v2;
    body.skip(second.repetition_levels_byte_length);
    int[] ranks = ranks(body.slice(second.definition_levels_byte_length), count);
    size -= second.repetition_levels_byte_length + second.definition_levels_byte_length;
    ByteInput bytes = second.is_compressed ? pages.decompress(body, size) : body;
    return open(second.encoding, bytes, ranks, count);
  }

  private PageValues open(Encoding encoding, ByteInput bytes, int @Nullable [] ranks, int count) {
    int stored = ranks == null ? count : ranks[count];
    PageValues present =
        Footer.isCode(encoding)
            ? codes(bytes, stored)
            : Encodings.open(stored == 0 ? Encoding.PLAIN : encoding, column, bytes, stored);
    return ranks == null || stored == count ? present : new NullableValues(ranks, present);
  }

  /** Null if every row has a value. */
  private int @Nullable [] ranks(ByteInput levels, int count) {
    if (!optional) {
      return null;
    }
    // The levels decide, not the statistics: asking them costs one byte when there is no NULL.
    HybridDecoder decoder = new HybridDecoder(levels, 1);
    return decoder.repeats(1, count)
        ? null
        : checked(NullableValues.ranks(decoder.read(0, Selection.all(count))));
  }

  /** The deprecated form of levels, packed from the highest bit down. */
  private int[] packedRanks(ByteInput bytes, int count) {
    int start = bytes.skip((count + 7L) / Byte.SIZE);
    int[] levels = new int[count];
    Arrays.setAll(levels, i -> (bytes.array[start + i / Byte.SIZE] >> (7 - i % Byte.SIZE)) & 1);
    return checked(NullableValues.ranks(levels));
  }

  private int[] checked(int[] ranks) {
    Malformed.unless(
        chunk.bounds().mayHaveNull() || ranks[ranks.length - 1] == ranks.length - 1,
        "a column has NULLs, though its statistics say that it has none");
    return ranks;
  }

  private PageValues codes(ByteInput bytes, int stored) {
    Vector all = dictionary;
    if (all == null) {
      Malformed.unless(stored == 0, "a page refers to a dictionary that is missing");
      return PlainValues.open(column, bytes, 0);
    }
    int width = stored == 0 ? 0 : bytes.readByte();
    HybridDecoder decoder = new HybridDecoder(bytes, width);
    int last = entries - 1;
    return (first, rows) -> {
      int[] codes = decoder.read(first, rows);
      int outside = 0;
      for (int code : codes) {
        outside |= (last - code) | code;
      }
      Malformed.unless(outside >= 0, "a page refers to an entry beyond its dictionary");
      return new DictionaryVector(codes, all, codes.length);
    };
  }
}
