package io.halite.planner.model;

import com.google.common.collect.Maps;
import io.halite.engine.exec.Execution;
import io.halite.engine.exec.Parallel;
import io.halite.engine.memory.Reservation;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Batch;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.DataFile;
import io.halite.storage.Storage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** For some runs and joins, the digests of the lookup rows that the runs' keys have. */
public final class RunDigests {
  /** Lookups that are on disk are read back into this part of the pool. */
  private static final int LOADED_PER_POOL = 4;

  private RunDigests() {}

  /**
   * By the path of each key file, and then by join. A file that is damaged has none.
   *
   * @param lookups by join
   */
  public static Map<String, Map<Integer, String>> of(
      Map<Integer, HashedLookup> lookups,
      List<DataFile> keyFiles,
      Storage storage,
      Execution execution) {
    Map<String, Map<Integer, Digest>> sums = new ConcurrentHashMap<>();
    keyFiles.forEach(
        keys -> sums.put(keys.path(), Maps.toMap(lookups.keySet(), j -> new Digest())));
    long share = execution.pool().heapLimit() / LOADED_PER_POOL / Math.max(1, lookups.size());
    Map<Integer, List<Rows>> parts = Map.copyOf(Maps.transformValues(lookups, l -> l.parts(share)));
    int passes = parts.values().stream().mapToInt(List::size).max().orElse(0);
    for (int pass = 0; pass < passes; pass++) {
      try (Reservation memory = execution.newReservation()) {
        Map<Integer, List<Batch>> loaded = load(parts, pass, memory);
        Parallel.run(
            execution,
            keyFiles.size(),
            i -> {
              DataFile keys = keyFiles.get(i);
              Map<Integer, Digest> own = sums.get(keys.path());
              if (own != null && !add(keys, loaded, own, storage)) {
                sums.remove(keys.path());
              }
            });
      }
    }
    return Map.copyOf(
        Maps.transformValues(sums, own -> Map.copyOf(Maps.transformValues(own, Digest::toString))));
  }

  private static Map<Integer, List<Batch>> load(
      Map<Integer, List<Rows>> parts, int pass, Reservation memory) {
    Map<Integer, Rows> left =
        Maps.transformValues(Maps.filterValues(parts, p -> pass < p.size()), p -> p.get(pass));
    memory.set(left.values().stream().mapToLong(Rows::bytesToLoad).sum());
    return Map.copyOf(Maps.transformValues(left, Rows::load));
  }

  /** Returns whether the keys could be read. */
  private static boolean add(
      DataFile keys, Map<Integer, List<Batch>> loaded, Map<Integer, Digest> sums, Storage storage) {
    Map<Integer, Digest.Walk> walks = new HashMap<>();
    sums.forEach(
        (join, sum) -> walks.put(join, sum.new Walk(loaded.getOrDefault(join, List.of()))));
    try {
      KeyFile.read(
          keys,
          storage,
          (codes, join) -> {
            Digest.Walk walk = walks.get(join);
            if (walk != null) {
              walk.add(codes);
            }
          });
      return true;
    } catch (HaliteException unreadable) {
      rethrowIfPassing(unreadable);
      return false;
    }
  }

  /** A failure that says nothing about the files must not be remembered as a change. */
  static void rethrowIfPassing(HaliteException failure) {
    ErrorCode code = failure.code();
    if (code == ErrorCode.CANCELLED
        || code == ErrorCode.OUT_OF_MEMORY
        || code == ErrorCode.IO_ERROR
        || code == ErrorCode.SOURCE_UNAVAILABLE
        || code == ErrorCode.CONCURRENT_CHANGE) {
      throw failure;
    }
  }
}
