package io.halite.storage.layout;

import io.halite.type.DataType;
import java.io.Serializable;
import java.util.List;

/**
 * The columns of a layout's files. The lists hold their positions.
 *
 * @param dimensions how many of the leading columns can be searched; the rest are measures' states
 * @param shardColumns those that {@code Sharding} hashed, in that order
 * @param sortColumns those that a table index is sorted by; none in a cube
 * @param partitionColumns how many columns at the start of the order have one value in each file
 * @param bloomColumns those that have Bloom filters
 */
public record LayoutShape(
    List<DataType> types,
    int dimensions,
    List<Integer> shardColumns,
    List<Integer> sortColumns,
    int partitionColumns,
    List<Integer> bloomColumns)
    implements Serializable {
  public LayoutShape {
    types = List.copyOf(types);
    shardColumns = List.copyOf(shardColumns);
    sortColumns = List.copyOf(sortColumns);
    bloomColumns = List.copyOf(bloomColumns);
  }

  /** Of a cube's layout with no partitions. */
  public LayoutShape(List<DataType> types, int dimensions, List<Integer> shardColumns) {
    this(types, dimensions, shardColumns, List.of(), 0, List.of());
  }

  public boolean isTable() {
    return !sortColumns.isEmpty();
  }
}
