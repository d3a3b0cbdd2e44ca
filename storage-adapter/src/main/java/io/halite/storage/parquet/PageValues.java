package io.halite.storage.parquet;

import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;

/** The values of one page, decoded on demand. */
interface PageValues {
  /** The values at {@code first} plus each selected row. Calls go forwards through the page. */
  Vector read(int first, Selection rows);
}
