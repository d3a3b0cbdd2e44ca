package io.halite.engine.vector;

/** Some rows whose columns may not be decoded yet, so that a filter can spare most of that work. */
public interface Chunk {
  int size();

  /** Decodes the selected rows of a column. A caller reads each column at most once. */
  Vector read(int column, Selection rows);

  /** In place of {@link #read}, keeps only those of the selected rows that a sieve passes. */
  default Sieve.Sifted sift(int column, Selection rows, Sieve sieve) {
    Vector values = read(column, rows);
    Selection passed = sieve.select(values);
    return new Sieve.Sifted(passed, values.select(passed));
  }
}
