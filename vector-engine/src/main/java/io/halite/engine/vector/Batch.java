package io.halite.engine.vector;

import java.io.Serializable;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Rows as columns of equal size. There may be no columns. */
public record Batch(Vector[] columns, int size) implements Chunk, Serializable {
  /** No rows, and so no need of columns. */
  public static final Batch EMPTY = new Batch(new Vector[0], 0);

  public Vector column(int index) {
    return columns[index];
  }

  @Override
  public Vector read(int column, Selection rows) {
    return columns[column].select(rows);
  }

  @Override
  public @Nullable Vector possibleValues(int column) {
    return columns[column] instanceof DictionaryVector coded ? coded.dictionary() : null;
  }

  public Batch select(Selection selection) {
    int @Nullable [] rows = selection.rows();
    return rows == null ? this : gather(rows, selection.count());
  }

  /** The rows {@code from} up to {@code to}. */
  public Batch slice(int from, int to) {
    return to - from == size ? this : transform(column -> column.slice(from, to), to - from);
  }

  /** These columns, in this order. */
  public Batch project(int[] indexes) {
    Vector[] projected = new Vector[indexes.length];
    for (int i = 0; i < projected.length; i++) {
      projected[i] = columns[indexes[i]];
    }
    return new Batch(projected, size);
  }

  /** Columns that share an array of codes still share one afterwards. */
  public Batch gather(int[] rows, int count) {
    return transform(column -> column.gather(rows, count), count);
  }

  private Batch transform(UnaryOperator<Vector> taking, int count) {
    Vector[] gathered = new Vector[columns.length];
    for (int i = 0; i < gathered.length; i++) {
      int first = firstSharingCodes(i);
      gathered[i] =
          first == i
              ? taking.apply(columns[i])
              : new DictionaryVector(
                  ((DictionaryVector) gathered[first]).codes(),
                  ((DictionaryVector) columns[i]).dictionary(),
                  count);
    }
    return new Batch(gathered, count);
  }

  /** The first column that has the very same array of codes as this one; itself if none does. */
  public int firstSharingCodes(int column) {
    if (columns[column] instanceof DictionaryVector coded) {
      for (int i = 0; i < column; i++) {
        if (coded.sharesCodesWith(columns[i])) {
          return i;
        }
      }
    }
    return column;
  }
}
