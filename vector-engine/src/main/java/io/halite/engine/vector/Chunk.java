package io.halite.engine.vector;

import org.jspecify.annotations.Nullable;

/** Some rows whose columns may not be decoded yet, so that a filter can spare most of that work. */
public interface Chunk {
  int size();

  /** Decodes the selected rows of a column. A caller reads each column at most once. */
  Vector read(int column, Selection rows);

  /** In place of {@link #read}, keeps only those of the selected rows that a sieve passes. */
  default Sieve.Sifted sift(int column, Selection rows, Sieve sieve) {
    return sieve.sift(read(column, rows));
  }

  /**
   * Before a column is read, a flat vector that has all its values here and perhaps others; or
   * null. Later chunks give the same object for as long as it holds.
   */
  default @Nullable Vector possibleValues(int column) {
    return null;
  }
}
