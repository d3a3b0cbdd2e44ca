package io.halite.model;

import java.util.List;

/**
 * One way to store an index. Each list holds dimension ids.
 *
 * @param dimensions the order of the columns, which is also the sort order of every file:
 *     ascending, with NULL last
 * @param shardBy rows go to files by the hash of these
 * @param partitionBy a prefix of {@code dimensions}; a file ends where their values change
 */
public record LayoutEntity(
    long id, List<Integer> dimensions, List<Integer> shardBy, List<Integer> partitionBy) {

  public LayoutEntity {
    dimensions = List.copyOf(dimensions);
    shardBy = List.copyOf(shardBy);
    partitionBy = List.copyOf(partitionBy);
  }

  public long indexId() {
    return id - id % IndexEntity.ID_STEP;
  }
}
