package io.halite.build;

import io.halite.engine.vector.Batch;
import io.halite.engine.vector.LongVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.planner.model.KeyCodes;
import java.util.Arrays;
import java.util.function.ObjIntConsumer;

/** Rows, each with a small number that says where it goes, as a {@link Router} gives. */
record RoutedRows(Batch batch, int[] routes) {

  RoutedRows select(Selection kept) {
    return new RoutedRows(batch.select(kept), kept.pick(routes));
  }

  /** Each route equals the next, which the JDK compares many at a time. */
  boolean hasOneRoute() {
    int size = batch.size();
    return size > 0 && Arrays.equals(routes, 0, size - 1, routes, 1, size);
  }

  /** Hands over each route's rows. Usually one has them all, and nothing is copied. */
  void split(ObjIntConsumer<Batch> consumer) {
    if (hasOneRoute()) {
      consumer.accept(batch, routes[0]);
      return;
    }
    int size = batch.size();
    int low = Integer.MAX_VALUE;
    int high = -1;
    for (int row = 0; row < size; row++) {
      low = Math.min(low, routes[row]);
      high = Math.max(high, routes[row]);
    }
    if (size > 0) {
      int[] ends = new int[high - low + 2];
      for (int row = 0; row < size; row++) {
        ends[routes[row] - low + 1]++;
      }
      for (int i = 1; i < ends.length; i++) {
        ends[i] += ends[i - 1];
      }
      int[] grouped = new int[size];
      for (int row = 0; row < size; row++) {
        grouped[ends[routes[row] - low]++] = row;
      }
      int start = 0;
      for (int route = low; route <= high; route++) {
        int end = ends[route - low];
        if (end > start) {
          consumer.accept(
              batch.gather(Arrays.copyOfRange(grouped, start, end), end - start), route);
        }
        start = end;
      }
    }
  }

  /** Hands over the codes of each route's keys, as rows of one column. */
  void splitCodes(KeyCodes key, ObjIntConsumer<Batch> consumer) {
    Vector codes = new LongVector(key.of(batch), null, batch.size());
    new RoutedRows(new Batch(new Vector[] {codes}, batch.size()), routes).split(consumer);
  }
}
