package io.halite.engine.vector;

import io.halite.error.ErrorCode;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;

/** Joins batches into one, and cuts one into several. */
public final class Batches {
  /** A sort, a window or a join's build side holds at most this many rows. */
  public static final int MAX_ROWS = 1 << 28;

  private Batches() {}

  /**
   * All the rows in one batch. A column over one dictionary stays so, and columns that share their
   * codes in every batch still do.
   */
  public static Batch concat(List<DataType> types, List<Batch> batches) {
    if (batches.size() == 1) {
      return batches.get(0);
    }
    int size = rowCount(batches);
    Vector[] columns = new Vector[types.size()];
    for (int column = 0; column < columns.length; column++) {
      if (hasOneDictionary(batches, column)) {
        int twin = twin(batches, column);
        int[] codes =
            twin < column && columns[twin] instanceof DictionaryVector coded
                ? coded.codes()
                : concatCodes(batches, column, size);
        columns[column] = new DictionaryVector(codes, dictionary(batches.get(0), column), size);
      } else {
        columns[column] = values(types.get(column), batches, column, size).build();
      }
    }
    return new Batch(columns, size);
  }

  /** One column's values, in a builder that has room for this many. */
  public static VectorBuilder values(DataType type, List<Batch> batches, int column, int room) {
    VectorBuilder values = new VectorBuilder(type, room);
    for (Batch batch : batches) {
      values.addAll(batch.column(column));
    }
    return values;
  }

  /** The first {@code count} of these rows, in batches of at most the given size. */
  public static List<Batch> gather(Batch batch, int[] rows, int count, int batchSize) {
    List<Batch> batches = new ArrayList<>();
    int from = 0;
    while (from < count) {
      int[] part = new int[Math.min(batchSize, count - from)];
      System.arraycopy(rows, from, part, 0, part.length);
      batches.add(batch.gather(part, part.length));
      from += part.length;
    }
    return batches;
  }

  public static int rowCount(List<Batch> batches) {
    long rows = 0;
    for (Batch batch : batches) {
      rows += batch.size();
    }
    if (rows > MAX_ROWS) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "A sort, window or join cannot hold " + rows + " rows; the limit is " + MAX_ROWS);
    }
    return (int) rows;
  }

  @SuppressWarnings("ReferenceEquality") // Equal dictionaries are the same object.
  private static boolean hasOneDictionary(List<Batch> batches, int column) {
    for (Batch batch : batches) {
      if (!(batch.column(column) instanceof DictionaryVector coded)
          || coded.dictionary() != dictionary(batches.get(0), column)) {
        return false;
      }
    }
    return !batches.isEmpty();
  }

  private static Vector dictionary(Batch batch, int column) {
    return ((DictionaryVector) batch.column(column)).dictionary();
  }

  /** An earlier column with the same codes in every batch, or else the column itself. */
  private static int twin(List<Batch> batches, int column) {
    int twin = batches.get(0).firstSharingCodes(column);
    for (Batch batch : batches) {
      if (batch.firstSharingCodes(column) != twin) {
        return column;
      }
    }
    return twin;
  }

  private static int[] concatCodes(List<Batch> batches, int column, int size) {
    int[] codes = new int[size];
    int position = 0;
    for (Batch batch : batches) {
      int[] part = ((DictionaryVector) batch.column(column)).codes();
      System.arraycopy(part, 0, codes, position, batch.size());
      position += batch.size();
    }
    return codes;
  }
}
