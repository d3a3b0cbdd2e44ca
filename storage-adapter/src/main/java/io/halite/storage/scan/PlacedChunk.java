package io.halite.storage.scan;

import io.halite.engine.vector.Chunk;

/** Rows that follow one another in a file. */
public interface PlacedChunk extends Chunk {
  /** How many of the file's rows come before them. */
  long firstRow();
}
