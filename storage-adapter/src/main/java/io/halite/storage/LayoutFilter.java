package io.halite.storage;

import com.google.common.primitives.Ints;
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

  private static final long[] NO_HASHES = {};

  private final int[] columns;
  private final ValueSet[] wanted;
  private final long[] hashes;

  public LayoutFilter(LayoutShape shape, Map<Integer, ValueSet> constraints) {
    this(shape, Ints.toArray(constraints.keySet()), constraints.values().toArray(ValueSet[]::new));
  }

  /** The same, with the values of each of these columns. */
  LayoutFilter(LayoutShape shape, int[] columns, ValueSet[] wanted) {
    this.columns = columns;
    this.wanted = wanted;
    hashes = shape.shardColumns().isEmpty() ? NO_HASHES : shardHashes(shape);
  }

  /** Those of the files that may hold a wanted row. */
  public List<DataFile> select(List<DataFile> files) {
    List<DataFile> selected = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      DataFile file = files.get(i);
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
  private long[] shardHashes(LayoutShape shape) {
    long[] hashes = new long[1];
    for (int column : shape.shardColumns()) {
      int position = Ints.indexOf(columns, column);
      ValueSet wanted = position < 0 ? ValueSet.ALL : this.wanted[position];
      int values = wanted.rangeCount() + (wanted.hasNull() ? 1 : 0);
      if ((long) hashes.length * values > MAX_SHARD_KEYS) {
        return new long[0];
      }
      long[] extended = new long[hashes.length * values];
      int next = 0;
      for (long hash : hashes) {
        for (int i = 0; i < wanted.rangeCount(); i++) {
          ValueSet.Range range = wanted.rangeAt(i);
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
