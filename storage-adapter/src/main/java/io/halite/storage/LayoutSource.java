package io.halite.storage;

import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Execution.Counter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.memory.MemoryPool;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.segment.DataFile;
import io.halite.storage.layout.IndexFiles;
import io.halite.storage.layout.LayoutCache;
import io.halite.storage.layout.LayoutScan;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Some files of a layout. It rules files out by their bounds and shards before opening any. */
final class LayoutSource implements Source {
  private static final long serialVersionUID = 1;

  /** More keys than this would hit every shard anyway. */
  private static final int MAX_SHARD_KEYS = 1 << 12;

  private final transient LayoutCache cache;
  private final String folder;
  private final LayoutShape shape;
  private final List<DataFile> files;

  LayoutSource(LayoutCache cache, LayoutShape shape, List<DataFile> files) {
    this.cache = cache;
    this.folder = cache.folder().toString();
    this.shape = shape;
    this.files = List.copyOf(files);
  }

  @Override
  public List<DataType> types() {
    return shape.types();
  }

  @Override
  public List<Split> splits(
      List<Integer> columns, Map<Integer, ValueSet> constraints, Execution execution) {
    LayoutScan scan = new LayoutScan(cache, shape, columns, constraints, execution);
    long[] hashes = shardHashes(constraints);
    List<Split> splits = new ArrayList<>();
    int read = 0;
    for (DataFile file : files) {
      if (mayMatch(file, scan, hashes)) {
        scan.addSplits(file, splits);
        read++;
      }
    }
    execution.count(Counter.FILES_READ, read);
    execution.count(Counter.FILES_SKIPPED, files.size() - read);
    return splits;
  }

  @Override
  public void verify(Map<Integer, ValueSet> constraints, Execution execution) {
    LayoutScan scan = new LayoutScan(cache, shape, List.of(), constraints, execution);
    long[] hashes = shardHashes(constraints);
    cache
        .indexFiles()
        .requireIntact(
            files.stream().filter(file -> mayMatch(file, scan, hashes)).toList(), execution);
  }

  private static boolean mayMatch(DataFile file, LayoutScan scan, long[] hashes) {
    return file.rows() > 0 && scan.overlaps(file.bounds()) && isInShard(hashes, file);
  }

  /** The hash of every wanted shard key; none unless each shard column has a list of values. */
  private long[] shardHashes(Map<Integer, ValueSet> constraints) {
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

  private static boolean isInShard(long[] hashes, DataFile file) {
    for (long hash : hashes) {
      if (Sharding.reduce(hash, file.shardCount()) == file.shard()) {
        return true;
      }
    }
    return hashes.length == 0;
  }

  /** In another process there is no cache to share, so each file is freed once it is read. */
  private Object readResolve() {
    return new LayoutSource(
        new LayoutCache(new IndexFiles(Path.of(folder)), new MemoryPool(0, null)), shape, files);
  }
}
