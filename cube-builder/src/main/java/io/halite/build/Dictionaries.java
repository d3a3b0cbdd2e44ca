package io.halite.build;

import io.halite.catalog.DataFolder;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.storage.Sharding;
import io.halite.storage.Storage;
import io.halite.storage.StoredDictionary;
import io.halite.storage.parquet.ParquetWriter;
import io.halite.storage.parquet.ParquetWriter.WrittenFile;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The global dictionaries as one build extends them. They are published in the same commit as its
 * bitmaps, so a build that loses that commit starts again from the winner's.
 */
final class Dictionaries {
  private static final int VALUES_PER_BUCKET = 1 << 18;
  private static final int MAX_FILES_PER_BUCKET = 8;

  private record Growing(StoredDictionary committed, ValueIds ids) {}

  private final ResolvedModel model;
  private final Map<String, List<DataFile>> files;
  private final Storage storage;
  private final Map<String, Growing> growing = new HashMap<>();

  /** {@code committed} are those that the bitmaps of the runs which stay may refer to. */
  Dictionaries(ResolvedModel model, Map<String, List<DataFile>> committed, Storage storage) {
    this.model = model;
    this.files = new HashMap<>(committed);
    this.storage = storage;
  }

  /** A measure's function, ready to add source rows. */
  AggregateFunction function(int measureId) {
    AggregateFunction function = model.measure(measureId).function();
    DataType type = function.dictionaryType();
    if (type == null) {
      return function;
    }
    Growing dictionary =
        growing.computeIfAbsent(
            model.dictionaryName(measureId),
            name -> {
              StoredDictionary committed =
                  storage.dictionary(type, files.getOrDefault(name, List.of()));
              return new Growing(committed, new ValueIds(type, committed));
            });
    return function.withDictionary(dictionary.ids);
  }

  /** By name, and with what {@link #write} or a cluster has added. */
  Map<String, List<DataFile>> files() {
    return files;
  }

  /**
   * Writes the values that the build has met for the first time, and returns the new files. A later
   * call replaces them, if there are more by then.
   */
  List<DataFile> write(DataFolder folder, Execution execution) {
    List<DataFile> written = new ArrayList<>();
    growing.forEach(
        (name, dictionary) -> {
          StoredDictionary committed = dictionary.committed;
          int size = committed.size() + dictionary.ids.addedCount();
          long stored = DataFile.totalRows(files.getOrDefault(name, List.of()));
          if (size == stored) {
            return;
          }
          int bucketCount = bucketCount(size);
          List<Rows> buckets = newBuckets(bucketCount, execution);
          List<DataFile> kept = committed.files();
          if (isRewritten(kept, bucketCount)) {
            committed.forEachEntry(entries -> deal(entries, buckets));
            kept = List.of();
          }
          dictionary.ids.forEachAdded(entries -> deal(entries, buckets));
          List<DataFile> made = write(name + "-" + size, committed, buckets, folder, execution);
          written.addAll(made);
          files.put(name, Lists.concat(kept, made));
        });
    return written;
  }

  static int bucketCount(int size) {
    return Integer.highestOneBit(1 + size / VALUES_PER_BUCKET);
  }

  /** Values move to other files now and then, but never change their ids. */
  static boolean isRewritten(List<DataFile> committed, int bucketCount) {
    return committed.size() >= MAX_FILES_PER_BUCKET * bucketCount
        || committed.stream().anyMatch(file -> file.shardCount() != bucketCount);
  }

  static List<Rows> newBuckets(int count, Execution execution) {
    return Stream.generate(() -> new Rows(execution)).limit(count).toList();
  }

  static void deal(Batch entries, List<Rows> buckets) {
    int[][] rows = Sharding.rowsByShard(entries.column(0), buckets.size());
    for (int bucket = 0; bucket < rows.length; bucket++) {
      buckets.get(bucket).add(entries.gather(rows[bucket], rows[bucket].length));
    }
  }

  static List<DataFile> write(
      String prefix,
      StoredDictionary committed,
      List<Rows> buckets,
      DataFolder folder,
      Execution execution) {
    List<Integer> filled =
        IntStream.range(0, buckets.size())
            .filter(bucket -> buckets.get(bucket).batchCount() > 0)
            .boxed()
            .toList();
    return Parallel.map(
        execution,
        filled,
        bucket -> {
          String path = folder.newDictionaryFile(prefix + "-" + bucket + ".parquet");
          try (Rows entries = buckets.get(bucket);
              ParquetWriter writer =
                  new ParquetWriter(folder.resolve(path), committed.columns(), List.of())) {
            entries.forEach(writer::write);
            WrittenFile file = writer.finish();
            return new DataFile(
                path,
                file.rows(),
                file.bytes(),
                file.checksum(),
                bucket,
                buckets.size(),
                List.of());
          }
        });
  }
}
