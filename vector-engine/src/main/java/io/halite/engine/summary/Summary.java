package io.halite.engine.summary;

import io.halite.engine.vector.Vector;
import io.halite.type.Bytes;
import org.jspecify.annotations.Nullable;

/** What a {@link SummaryFunction} knows of one group. */
interface Summary {
  /** The vectors are flat, unless the function {@link SummaryFunction#readsUtf8}. */
  void add(Vector[] arguments, int row);

  /** Adds a whole batch in which no row is skipped, or returns false having added none. */
  default boolean tryAddAll(Vector[] arguments, int count) {
    return false;
  }

  void merge(Bytes state);

  /** Merges another summary of the same function. */
  default void absorb(Summary other) {
    merge(other.state());
  }

  /** About how much heap it holds, if that grows with its rows. It is asked around every row. */
  default long bytes() {
    return 0;
  }

  /** Asked for only after a row or a state has been added. */
  Bytes state();

  /** By default the state, from which a {@link Reading} takes what the query wants. */
  default @Nullable Object result() {
    return state();
  }
}
