package io.halite.catalog;

/** A right that one holder in all processes has, until it closes this or its process dies. */
public interface Claim extends AutoCloseable {
  /** Closing twice is harmless. */
  @Override
  void close();
}
