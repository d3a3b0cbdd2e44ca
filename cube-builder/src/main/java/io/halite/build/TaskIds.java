package io.halite.build;

import io.halite.build.StagedRows.Block;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Vector;
import io.halite.storage.file.FileErrors;
import io.halite.type.DataType;
import java.io.Serializable;
import java.nio.IntBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * The part of a global dictionary that one task's rows use, so that no task holds all of it.
 *
 * @param committed how many values the dictionary had before this build
 */
record TaskIds(DataType type, int committed, List<Part> parts) implements Serializable {
  /**
   * Values of one hash part, and the id of each.
   *
   * @param offset how many new values the parts before it have; it is added to each new id
   */
  record Part(Block values, Block ids, int offset) implements Serializable {}

  /** One that numbers values from zero as it meets them. */
  static ValueIds empty(DataType type, TaskSite site) {
    ValueIds ids = new ValueIds(type, site.storage().dictionary(type, List.of()));
    ids.runIn(site.execution());
    return ids;
  }

  /** The ids of a block's values, in their order. */
  static void encode(Block values, ValueIds dictionary, TaskSite site, Consumer<int[]> consumer) {
    values.forEach(
        site,
        batch -> {
          int[] ids = new int[batch.size()];
          dictionary.encode(batch.column(0).flatten(), ids);
          consumer.accept(ids);
        });
  }

  ValueIds load(TaskSite site) {
    ValueIds positions = empty(type, site);
    int[] global = new int[Math.toIntExact(parts.stream().mapToLong(p -> p.ids.rows()).sum())];
    site.execution().newReservation().set((long) Integer.BYTES * global.length);
    for (Part part : parts) {
      IntBuffer ids = IntBuffer.allocate((int) part.ids.rows());
      part.ids.forEach(
          site,
          batch -> {
            long[] given = ((LongVector) batch.column(0)).values();
            for (int row = 0; row < batch.size(); row++) {
              ids.put((int) given[row] + (given[row] < committed ? 0 : part.offset));
            }
          });
      ids.flip();
      encode(
          part.values,
          positions,
          site,
          own -> {
            for (int position : own) {
              global[position] = ids.get();
            }
          });
    }
    return new ValueIds(type, new Known(positions, global));
  }

  /** It has every value that it is asked for, unless a source has changed between the scans. */
  private record Known(ValueIds positions, int[] global) implements ValueIds.Committed {
    @Override
    public int size() {
      return global.length;
    }

    @Override
    public void find(Vector values, int[] ids) {
      positions.encode(values, ids);
      for (int row = 0; row < values.size(); row++) {
        if (ids[row] >= global.length) {
          throw FileErrors.changed("a source of the model");
        }
        ids[row] = global[ids[row]];
      }
    }
  }
}
