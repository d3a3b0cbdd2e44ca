package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import java.nio.ByteBuffer;

/**
 * A function whose state lists values and whose result is small, so that one group need not fit in
 * memory. Any run of a state's values is a state too.
 */
public interface Divisible extends AggregateFunction {
  /** Moves a buffer over a state past what one row gave it. */
  void skipRow(ByteBuffer state);

  /** The result of one group, as a vector of one value, given small pieces of its state. */
  Vector resultOfPieces(Iterable<Bytes> pieces, Execution execution);
}
