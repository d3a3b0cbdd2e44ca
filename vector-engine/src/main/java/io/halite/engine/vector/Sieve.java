package io.halite.engine.vector;

/** A test of one column, which a {@link Chunk} may run on values that it only lends. */
public interface Sieve {
  /** The rows that passed, by their positions among those tested, and their values. */
  record Sifted(Selection passed, Vector values) {
    /** Copies the values, even if all passed. */
    public static Sifted of(Vector tested, Selection passed) {
      int[] rows = passed.rows() == null ? Selection.range(0, passed.count()) : passed.rows();
      return new Sifted(passed, tested.gather(rows, passed.count()));
    }
  }

  /**
   * A value's fate depends on nothing else. It may keep or return the vector's dictionary, but no
   * other part of it.
   */
  Sifted sift(Vector values);
}
