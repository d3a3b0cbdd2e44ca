package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** Rows as columns of equal size. There may be no columns. */
public record Batch(Vector[] columns, int size) implements Chunk {
  public Vector column(int index) {
    return columns[index];
  }

  @Override
  public Vector read(int column, Selection rows) {
    return columns[column].select(rows);
  }

  public Batch select(Selection selection) {
    int @Nullable [] rows = selection.rows();
    return rows == null ? this : gather(rows, selection.count());
  }

  public Batch gather(int[] rows, int count) {
    Vector[] gathered = new Vector[columns.length];
    for (int i = 0; i < gathered.length; i++) {
      gathered[i] = columns[i].gather(rows, count);
    }
    return new Batch(gathered, count);
  }
}
