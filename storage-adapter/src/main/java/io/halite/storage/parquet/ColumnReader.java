package io.halite.storage.parquet;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ObjectVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Sieve;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.storage.file.RangedFile;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * Decodes one column chunk, going forwards. Pages that hold nothing wanted stay compressed. Its
 * positions count entries, which are rows unless the leaf is repeated.
 */
final class ColumnReader implements AutoCloseable {
  /** Numbers stay as codes if entries are this much fewer than rows, so work per entry pays. */
  private static final int ROWS_PER_NUMERIC_ENTRY = 32;

  private final Field.Leaf leaf;
  private final ColumnType column;
  private final Footer.ChunkInfo chunk;
  private final PageReader pages;
  private final Spares spares = new Spares();

  private @Nullable ChunkDictionary dictionary;
  private @Nullable SiftedEntries siftedEntries;

  /** While rows are sifted by their entries, this takes the dictionary's place. */
  private @Nullable Vector substitute;

  private boolean sparse;

  /** Whether, at the present rate, fewer rows will be read than the dictionary has entries. */
  private boolean fewRows;

  private @Nullable PageHeader header;
  private @Nullable DataPage current;
  private long pageStart;
  private long pageEnd;

  /** {@code column} is how to read the leaf's values. */
  ColumnReader(
      RangedFile file,
      Field.Leaf leaf,
      ColumnType column,
      Footer.ChunkInfo chunk,
      Buffers buffers) {
    this.leaf = leaf;
    this.column = column;
    this.chunk = chunk;
    pages = new PageReader(file, chunk, buffers);
  }

  /** Given before anything is read, an index spares the bytes of pages that are passed over. */
  void jumpBy(@Nullable PageIndex index) {
    pages.jumpBy(index);
    sparse = index != null;
  }

  /** Whether the dictionary proves that no row is in the set. Asked before any row is read. */
  boolean excludes(ValueSet wanted) throws IOException {
    if (!chunk.coded()) {
      return false;
    }
    pages.setFrugal(true);
    seek(0);
    pages.setFrugal(false);
    return dictionary != null && !dictionary.containsAny(wanted);
  }

  /**
   * The values of a leaf that is not repeated, at {@code first} plus each of one or more rows. The
   * levels become theirs, or empty if all have a value.
   */
  Vector read(long first, Selection rows, Levels levels) throws IOException {
    return finish(readStored(first, rows, levels, false));
  }

  /** As {@link #read}, but it looks up the codes, and keeps the values, of only those that pass. */
  Sieve.Sifted sift(long first, Selection rows, Levels levels, Sieve sieve) throws IOException {
    seek(first + rows.row(0));
    TextVector bytes = chunk.coded() && !sparse && dictionary != null ? dictionary.asBytes() : null;
    if (bytes != null) {
      return siftByEntry(bytes, first, rows, levels, sieve);
    }
    Sieve.Sifted sifted = sieve.sift(readStored(first, rows, levels, true));
    return new Sieve.Sifted(sifted.passed(), finish(sifted.values()));
  }

  @SuppressWarnings("ReferenceEquality") // A sieve's work is remembered by its identity.
  private Sieve.Sifted siftByEntry(
      TextVector bytes, long first, Selection rows, Levels levels, Sieve sieve) throws IOException {
    if (siftedEntries == null || siftedEntries.sieve != sieve) {
      siftedEntries = new SiftedEntries(sieve, bytes);
    }
    substitute = siftedEntries.positions;
    try {
      return siftedEntries.sift(readStored(first, rows, levels, true));
    } finally {
      substitute = null;
    }
  }

  private Vector readStored(long first, Selection rows, Levels levels, boolean mayLend)
      throws IOException {
    levels.clear();
    DataPage page = pageOf(first + rows.row(0));
    long span = rows.row(rows.count() - 1) + 1L;
    boolean inOnePage = first >= pageStart && first + span <= pageEnd;
    fewRows = inOnePage && rows.count() * chunk.entries() < dictionarySize() * span;
    spares.setLending(mayLend && inOnePage);
    return inOnePage
        ? page.read((int) (first - pageStart), rows, levels)
        : readAcrossPages(first, rows, levels);
  }

  /** Looks codes up, unless they are worth keeping. */
  Vector finish(Vector values) {
    return values instanceof DictionaryVector coded
            && !(coded.dictionary() instanceof ObjectVector)
            && dictionarySize() > chunk.entries() / ROWS_PER_NUMERIC_ENTRY
        ? values.flatten()
        : values;
  }

  long bytesRead() {
    return pages.bytesRead();
  }

  @Override
  public void close() {
    pages.close();
  }

  private Vector readAcrossPages(long first, Selection selection, Levels levels)
      throws IOException {
    List<Vector> pieces = new ArrayList<>();
    int[] rows = selection.rows();
    for (int from = 0; from < selection.count(); ) {
      DataPage page = pageOf(first + selection.row(from));
      int base = (int) (first - pageStart);
      int to = from;
      while (to < selection.count() && first + selection.row(to) < pageEnd) {
        to++;
      }
      if (rows == null) {
        pieces.add(page.read(base + from, Selection.all(to - from), levels));
      } else {
        int[] inPage = new int[to - from];
        for (int i = from; i < to; i++) {
          inPage[i - from] = base + rows[i];
        }
        pieces.add(page.read(0, new Selection(inPage, inPage.length), levels));
      }
      if (page.isFull()) {
        levels.extend(to - from);
        Arrays.fill(levels.definitions, from, to, leaf.definition());
      }
      from = to;
    }
    return concatenate(pieces);
  }

  /** Joins values that came from the chunk's pages. */
  Vector concatenate(List<Vector> pieces) {
    if (pieces.size() == 1) {
      return pieces.get(0);
    }
    int count = pieces.stream().mapToInt(Vector::size).sum();
    int[] codes = new int[count];
    int coded = 0;
    for (Vector piece : pieces) {
      if (piece instanceof DictionaryVector part) {
        System.arraycopy(part.codes(), 0, codes, coded, part.size());
        coded += part.size();
      }
    }
    Vector shared = substitute == null ? decodedDictionary() : substitute;
    if (shared != null && coded == count) {
      return new DictionaryVector(codes, shared, count);
    }
    VectorBuilder flat = new VectorBuilder(column.type(), count);
    pieces.forEach(flat::addAll);
    return flat.build();
  }

  DataPage pageOf(long entry) throws IOException {
    PageHeader found = seek(entry);
    if (current == null) {
      current = open(found);
      Malformed.unless(
          chunk.bounds().mayHaveNull() || current.isFull(),
          "a column has NULLs, though its statistics say that it has none");
    }
    return current;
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
            count >= 0 && count <= chunk.entries() - pageEnd,
            "a page has more values than its column");
        header = next;
        current = null;
        pageStart = pageEnd;
        pageEnd += count;
      }
    }
    return header;
  }

  private void readDictionary(PageHeader page) throws IOException {
    Malformed.unless(dictionary == null, "a column has two dictionaries");
    dictionary =
        new ChunkDictionary(
            column,
            pages.decompress(pages.body(page), page.uncompressed_page_size, false),
            page.dictionary_page_header.num_values,
            chunk.bounds().mayHaveNull(),
            sparse);
  }

  /** The dictionary, if one has been read and decoded. */
  @Nullable Vector decodedDictionary() {
    return dictionary == null ? null : dictionary.ifDecoded();
  }

  private int dictionarySize() {
    return dictionary == null ? 0 : dictionary.size();
  }

  private DataPage open(PageHeader page) throws IOException {
    int count = (int) (pageEnd - pageStart);
    ByteInput body = pages.body(page);
    if (page.type == PageType.DATA_PAGE) {
      DataPageHeader first = page.data_page_header;
      ByteInput bytes =
          pages.decompress(body, page.uncompressed_page_size, isIntegers(first.encoding));
      ByteInput repetitions =
          DataPage.takeLevels(bytes, first.repetition_level_encoding, leaf.repetition(), count);
      ByteInput definitions =
          DataPage.takeLevels(bytes, first.definition_level_encoding, leaf.definition(), count);
      return new DataPage(
          leaf, count, repetitions, definitions, stored -> values(first.encoding, bytes, stored));
    }
    DataPageHeaderV2 second = page.data_page_header_v2;
    ByteInput repetitions = body.slice(second.repetition_levels_byte_length);
    ByteInput definitions = body.slice(second.definition_levels_byte_length);
    int size = page.uncompressed_page_size - repetitions.remaining() - definitions.remaining();
    return new DataPage(
        leaf,
        count,
        repetitions,
        definitions,
        stored ->
            values(
                second.encoding,
                second.is_compressed
                    ? pages.decompress(body, size, isIntegers(second.encoding))
                    : body,
                stored));
  }

  private boolean isIntegers(Encoding encoding) {
    return encoding == Encoding.PLAIN
        && (column.physical() == Type.INT32 || column.physical() == Type.INT64);
  }

  private PageValues values(Encoding encoding, ByteInput bytes, int stored) {
    if (Footer.isCode(encoding)) {
      return codes(bytes, stored);
    }
    Encoding used = stored == 0 ? Encoding.PLAIN : encoding;
    return used == Encoding.PLAIN && column.isText()
        ? new PlainTexts(bytes, stored, spares::isLending)
        : Encodings.open(used, column, bytes, stored, spares);
  }

  private PageValues codes(ByteInput bytes, int stored) {
    ChunkDictionary entries = dictionary;
    if (entries == null) {
      Malformed.unless(stored == 0, "a page refers to a dictionary that is missing");
      return PlainValues.open(column, bytes, 0);
    }
    int width = stored == 0 ? 0 : bytes.readByte();
    HybridDecoder decoder = new HybridDecoder(bytes, width);
    int last = entries.size() - 1;
    return (first, rows) -> {
      int[] codes = decoder.read(first, rows, spares.ints(rows.count()));
      int outside = 0;
      for (int code : codes) {
        outside |= (last - code) | code;
      }
      Malformed.unless(outside >= 0, "a page refers to an entry beyond its dictionary");
      return substitute == null
          ? entries.lookUp(codes, fewRows)
          : new DictionaryVector(codes, substitute, codes.length);
    };
  }
}
