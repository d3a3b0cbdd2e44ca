package io.halite.storage;

import io.halite.type.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * The columns of a layout's files.
 *
 * @param dimensions how many of the leading columns can be searched; the rest are measures' states
 * @param shardColumns the positions of the columns that {@link Sharding} hashed, in that order
 */
public record LayoutShape(List<DataType> types, int dimensions, List<Integer> shardColumns)
    implements Serializable {
  public LayoutShape {
    types = List.copyOf(types);
    shardColumns = List.copyOf(shardColumns);
  }
}
