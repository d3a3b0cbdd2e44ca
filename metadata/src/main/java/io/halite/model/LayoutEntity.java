package io.halite.model;

import java.io.Serializable;
import java.util.List;

/**
 * One way to store an index. Each list holds dimension ids.
 *
 * @param dimensions the order of the columns
 * @param shardBy rows go to files by the hash of these
 * @param partitionBy a prefix of the {@link #order}; a file ends where their values change
 * @param sortBy the order of a table index's rows, of at least one column; empty in an aggregate
 *     index, which is sorted by all its dimensions
 * @param bloom the columns of a table index that have a Bloom filter in each row group
 */
public record LayoutEntity(
    long id,
    List<Integer> dimensions,
    List<Integer> shardBy,
    List<Integer> partitionBy,
    List<Integer> sortBy,
    List<Integer> bloom)
    implements Serializable {
  public LayoutEntity {
    dimensions = List.copyOf(dimensions);
    shardBy = List.copyOf(shardBy);
    partitionBy = List.copyOf(partitionBy);
    sortBy = List.copyOf(sortBy);
    bloom = List.copyOf(bloom);
  }

  /** A layout of an aggregate index. */
  public LayoutEntity(
      long id, List<Integer> dimensions, List<Integer> shardBy, List<Integer> partitionBy) {
    this(id, dimensions, shardBy, partitionBy, List.of(), List.of());
  }

  public long indexId() {
    return id - id % IndexEntity.ID_STEP;
  }

  /** Whether it has a row for each of the flat table's, and not for each group. */
  public boolean isTable() {
    return !sortBy.isEmpty();
  }

  /** What every file is sorted by: ascending, with NULL last. */
  public List<Integer> order() {
    return isTable() ? sortBy : dimensions;
  }

  /** Where some of its dimensions are among its columns. */
  public List<Integer> positions(List<Integer> ids) {
    return ids.isEmpty() ? List.of() : ids.stream().map(dimensions::indexOf).toList();
  }

  LayoutEntity withId(long newId) {
    return new LayoutEntity(newId, dimensions, shardBy, partitionBy, sortBy, bloom);
  }
}
