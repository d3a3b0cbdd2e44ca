package io.halite.storage;

import io.halite.engine.expr.ValueSet;
import io.halite.segment.DataFile;
import io.halite.storage.layout.LayoutShape;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Rules a layout's files out by their shards and bounds, without opening any. */
public final class LayoutFilter {
  /** More keys than this would hit every shard anyway. */
  private static final int MAX_SHARD_KEYS = 1 << 12;

  private final int[] columns;
  private final ValueSet[] wanted;
  private final long[] hashes;

  public LayoutFilter(LayoutShape shape, Map<Integer, ValueSet> constraints) {
    columns = new int[constraints.size()];
    wanted = new ValueSet[columns.length];
    int next = 0;
    for (Map.Entry<Integer, ValueSet> constraint : constraints.entrySet()) {
      columns[next] = constraint.getKey();
      wanted[next++] = constraint.getValue();
    }
    hashes = shardHashes(shape, constraints);
  }

  /** Those of the files that may hold a wanted row. */
  public List<DataFile> select(List<DataFile> files) {
    List<DataFile> selected = new ArrayList<>();
    for (DataFile file : files) {
      if (file.rows() > 0 && isInShard(file) && overlaps(file)) {
        selected.add(file);
      }
    }
    return selected;
  }

  private boolean overlaps(DataFile file) {
    for (int i = 0; i < columns.length; i++) {
      if (!wanted[i].overlaps(file.bounds().get(columns[i]))) {
        return false;
      }
    }
    return true;
  }

  private boolean isInShard(DataFile file) {
    for (long hash : hashes) {
      if (Sharding.reduce(hash, file.shardCount()) == file.shard()) {
        return true;
      }
    }
    return hashes.length == 0;
  }

  /** The hash of every wanted shard key; none unless each shard column has a list of values. */
  private static long[] shardHashes(LayoutShape shape, Map<Integer, ValueSet> constraints) {
    long[] hashes = new long[shape.shardColumns().isEmpty() ? 0 : 1];
    for (int column : shape.shardColumns()) {
      ValueSet wanted = constraints.getOrDefault(column, ValueSet.ALL);
      int values = wanted.ranges().size() + (wanted.hasNull() ? 1 : 0);
      if ((long) hashes.length * values > MAX_SHARD_KEYS) {
        return new long[0];
      }
      long[] extended = new long[hashes.length * values];
      int next = 0;
      for (long hash : hashes) {
        for (ValueSet.Range range : wanted.ranges()) {
          if (!range.isPoint()) {
            return new long[0];
          }
          extended[next++] = Sharding.extend(hash, range.low());
        }
        if (wanted.hasNull()) {
          extended[next++] = Sharding.extend(hash, null);
        }
      }
      hashes = extended;
    }
    return hashes;
  }
}
