package io.halite.storage.parquet;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.ValueSet;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.TextVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column chunk's dictionary, decoded no further than its rows need. As a vector it ends with a
 * NULL if the chunk may have one.
 */
final class ChunkDictionary {
  /** Up to this many values are picked out of a dictionary of text before all of it is decoded. */
  private static final int PICKED_ENTRIES = 4;

  /** A dictionary of this many texts stays as bytes, until a row's value is read. */
  private static final int MANY_TEXTS = 1024;

  private final ColumnType column;
  private final int size;
  private final boolean mayHaveNull;
  private final boolean sparse;

  private @Nullable Vector decoded;

  /** The page's bytes and padding, until they are decoded. */
  private byte @Nullable [] undecoded;

  private @Nullable TextVector texts;
  private int picked;

  /** {@code sparse} says that few of the chunk's pages will be read. */
  ChunkDictionary(
      ColumnType column, ByteInput page, int size, boolean mayHaveNull, boolean sparse) {
    this.column = column;
    this.size = size;
    this.mayHaveNull = mayHaveNull;
    this.sparse = sparse;
    if (column.physical() == Type.BYTE_ARRAY
        && (sparse || (column.isText() && size >= MANY_TEXTS))) {
      undecoded = new byte[page.remaining() + LittleEndian.PADDING];
      System.arraycopy(page.array, page.position(), undecoded, 0, page.remaining());
    } else {
      decoded = allOf(PlainValues.open(column, page, size));
    }
  }

  /** Without the NULL. */
  int size() {
    return size;
  }

  boolean containsAny(ValueSet wanted) {
    TextVector bytes = asBytes();
    return wanted.containsAny(bytes == null ? decode() : bytes);
  }

  @Nullable Vector ifDecoded() {
    return decoded;
  }

  /** Null unless it is of text, and not yet decoded. */
  @Nullable TextVector asBytes() {
    if (texts == null && undecoded != null && column.isText()) {
      texts = (TextVector) allOf(new PlainTexts(unpadded(undecoded), size, () -> true));
    }
    return texts;
  }

  /** {@code fewRows} says that fewer rows will be read than there are entries. */
  Vector lookUp(int[] codes, boolean fewRows) {
    if (undecoded == null || !sparse || codes.length > PICKED_ENTRIES - picked) {
      TextVector bytes = fewRows ? asBytes() : null;
      return bytes != null
          ? bytes.gather(codes, codes.length)
          : new DictionaryVector(codes, decode(), codes.length);
    }
    picked += codes.length;
    VectorBuilder values = new VectorBuilder(column.type(), codes.length);
    for (int code : codes) {
      values.addAll(entriesIn(undecoded).read(code, Selection.all(1)));
    }
    return values.build();
  }

  private Vector decode() {
    if (undecoded != null) {
      decoded = texts != null ? texts.flatten() : allOf(entriesIn(undecoded));
      undecoded = null;
      texts = null;
    }
    return requireNonNull(decoded);
  }

  private PageValues entriesIn(byte[] padded) {
    return PlainValues.open(column, unpadded(padded), size);
  }

  private static ByteInput unpadded(byte[] padded) {
    return new ByteInput(padded, 0, padded.length - LittleEndian.PADDING);
  }

  private Vector allOf(PageValues stored) {
    Vector all = stored.read(0, Selection.all(size));
    if (!mayHaveNull) {
      return all;
    }
    boolean[] nulls = new boolean[size + 1];
    nulls[size] = true;
    return NullableValues.spread(all, nulls, nulls.length);
  }
}
