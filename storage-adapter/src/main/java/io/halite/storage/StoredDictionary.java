package io.halite.storage;

import com.github.benmanes.caffeine.cache.Cache;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.exec.Execution;
import io.halite.engine.hash.ValueIndex;
import io.halite.engine.spill.SpilledIds;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One version of a global dictionary, for one build or query. A hash bucket is read when a value
 * first falls into it, and goes to the spill file if the pool has no room for it.
 */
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

    long bytes() {
      return values.bytes() + (long) Integer.BYTES * ids.length;
    }

    private void find(Vector wanted, int[] found) {
      values.find(wanted, false, found);
      for (int i = 0; i < found.length; i++) {
        found[i] = found[i] < 0 ? -1 : ids[found[i]];
      }
    }
  }

  private final IndexFiles reader;
  private final DataType type;
  private final List<DataFile> files;
  private final int size;
  private final Cache<List<DataFile>, Bucket> cache;

  /** The cache may forget a bucket, but whoever has begun to use one goes on needing it. */
  private final AtomicReferenceArray<BiConsumer<Vector, int[]>> buckets;

  private @Nullable Execution execution;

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

  /** Passes on batches of values and their ids. */
  public void forEachEntry(Consumer<Batch> consumer) {
    files.forEach(file -> entries(List.of(file)).forEach(consumer));
  }

  @Override
  public synchronized void runIn(Execution scope) {
    execution = scope;
    IntStream.range(0, buckets.length()).forEach(number -> buckets.set(number, null));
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
        BiConsumer<Vector, int[]> bucket = buckets.get(number);
        int[] found = new int[own.length];
        (bucket == null ? open(number) : bucket).accept(values.gather(own, own.length), found);
        for (int i = 0; i < own.length; i++) {
          ids[own[i]] = found[i];
        }
      }
    }
  }

  /** One at a time, since each is read whole before it can be spilled. */
  private synchronized BiConsumer<Vector, int[]> open(int number) {
    if (buckets.get(number) == null) {
      List<DataFile> own = files.stream().filter(file -> file.shard() == number).toList();
      Bucket bucket = own.isEmpty() ? load(own) : cache.get(own, this::load);
      if (execution == null || execution.newReservation().tryKeep(bucket.bytes())) {
        buckets.set(number, bucket::find);
      } else {
        List<SpilledIds> table =
            List.of(new SpilledIds(type, bucket.values.values(), bucket.ids, execution));
        buckets.set(
            number,
            (wanted, found) -> {
              Arrays.fill(found, -1);
              SpilledIds.find(table, wanted, found);
            });
      }
    }
    return buckets.get(number);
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
    own.forEach(file -> reader.forEachRowGroup(file, columns().size(), entries::add));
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
