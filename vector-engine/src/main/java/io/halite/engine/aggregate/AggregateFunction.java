package io.halite.engine.aggregate;

import io.halite.type.DataType;
import java.io.Serializable;

/** An aggregate over given argument types, as a value: equal functions have mergeable states. */
public interface AggregateFunction extends Serializable {
  /** Stored fingerprints contain this name, so it never changes. */
  String name();

  DataType resultType();

  /** The type of the one column that holds a partial result, in a plan and in a layout. */
  DataType stateType();

  /** Whether seeing a row again leaves the result as it is, as for MIN or a distinct count. */
  boolean ignoresDuplicates();

  Accumulator newAccumulator();
}
