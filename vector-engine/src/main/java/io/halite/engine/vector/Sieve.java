package io.halite.engine.vector;

/** A test of one column, which a {@link Chunk} may run on values that it only lends. */
public interface Sieve {
  /** The rows that passed, by their positions among those tested, and their values. */
  record Sifted(Selection passed, Vector values) {}

  /** It may keep a dictionary, but no other part of the vector. */
  Selection select(Vector values);
}
