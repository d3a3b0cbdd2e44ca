package io.halite.engine.aggregate;

import io.halite.type.DataType;

/** A function of the set of its rows, whose state holds that set as bytes. */
interface DistinctFunction extends AggregateFunction {
  @Override
  default DataType resultType() {
    return DataType.BIGINT;
  }

  @Override
  default DataType stateType() {
    return DataType.VARBINARY;
  }

  @Override
  default boolean ignoresDuplicates() {
    return true;
  }

  @Override
  default boolean hasGrowingState() {
    return true;
  }
}
