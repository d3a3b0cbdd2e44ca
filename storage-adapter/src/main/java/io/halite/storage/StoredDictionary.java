package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.segment.DataFile;
import io.halite.storage.layout.IndexFiles;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;

/** One version of a global dictionary. A hash bucket is read when a value first falls into it. */
public final class StoredDictionary implements ValueIds.Committed {
  private static final int SLOTS_PER_ROW = 4;

  /** The values of one bucket, and the id of each by its number in the index. */
  static final class Bucket {
    private final ValueIndex values;
    private final int[] ids;

    private Bucket(ValueIndex values, int[] ids) {
      this.values = values;
      this.ids = ids;
    }
  }

  private final IndexFiles reader;
  private final DataType type;
  private final List<DataFile> files;
  private final int size;
  private final Cache<List<DataFile>, Bucket> cache;

  /** The cache may forget a bucket, but whoever has begun to use one goes on needing it. */
  private final AtomicReferenceArray<Bucket> buckets;

  StoredDictionary(
      IndexFiles reader, DataType type, List<DataFile> files, Cache<List<DataFile>, Bucket> cache) {
    this.reader = reader;
    this.type = type;
    this.files = files;
    this.cache = cache;
    size = rows(files);
    buckets = new AtomicReferenceArray<>(files.isEmpty() ? 1 : files.get(0).shardCount());
  }

  /** The columns of its files. */
  public List<Column> columns() {
    return List.of(new Column("value", type), new Column("id", DataType.INTEGER));
  }

  public List<DataFile> files() {
    return files;
  }

  public int bucketCount() {
    return buckets.length();
  }

  @Override
  public int size() {
    return size;
  }

  /** Every value with its id. */
  public List<Batch> entries() {
    return entries(files);
  }

  @Override
  public void find(Vector values, int[] ids) {
    Arrays.fill(ids, 0, values.size(), -1);
    if (size == 0) {
      return;
    }
    int[][] rows = Sharding.rowsByShard(values, buckets.length());
    for (int number = 0; number < rows.length; number++) {
      int[] own = rows[number];
      if (own.length > 0) {
        Bucket bucket = bucket(number);
        int[] found = new int[own.length];
        bucket.values.find(values.gather(own, own.length), false, found);
        for (int i = 0; i < own.length; i++) {
          ids[own[i]] = found[i] < 0 ? -1 : bucket.ids[found[i]];
        }
      }
    }
  }

  private Bucket bucket(int number) {
    Bucket bucket = buckets.get(number);
    if (bucket == null) {
      List<DataFile> own = files.stream().filter(file -> file.shard() == number).toList();
      bucket = own.isEmpty() ? load(own) : cache.get(own, this::load);
      buckets.set(number, bucket);
    }
    return bucket;
  }

  private Bucket load(List<DataFile> own) {
    ValueIndex values = new ValueIndex(type, SLOTS_PER_ROW);
    int[] ids = new int[rows(own)];
    for (Batch entries : entries(own)) {
      int[] numbers = new int[entries.size()];
      values.add(entries.column(0), numbers);
      long[] stored = ((LongVector) entries.column(1).flatten()).values();
      for (int row = 0; row < numbers.length; row++) {
        ids[numbers[row]] = (int) stored[row];
      }
    }
    return new Bucket(values, ids);
  }

  private List<Batch> entries(List<DataFile> own) {
    List<Batch> entries = new ArrayList<>();
    own.forEach(file -> entries.addAll(reader.rowGroups(file, columns().size())));
    return entries;
  }

  private static int rows(List<DataFile> files) {
    long rows = 0;
    for (DataFile file : files) {
      rows += file.rows();
    }
    return Math.toIntExact(rows);
  }
}
