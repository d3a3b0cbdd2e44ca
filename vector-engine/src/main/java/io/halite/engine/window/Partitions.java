package io.halite.engine.window;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Projection;
import io.halite.engine.sort.SortCodes;
import io.halite.engine.sort.SortKey;
import io.halite.engine.vector.Batch;
import java.util.List;

/** A window's sorted rows, and where each one's partition and peers start and end (exclusive). */
final class Partitions {
  final Batch batch;
  final List<SortKey> orderBy;
  final int[] start;
  final int[] end;
  final int[] peersStart;
  final int[] peersEnd;

  Partitions(Batch batch, List<Integer> partitionBy, List<SortKey> orderBy) {
    this.batch = batch;
    this.orderBy = orderBy;
    boolean[] changes = new boolean[batch.size()];
    partitionBy.forEach(column -> SortCodes.markChanges(batch.column(column), changes));
    start = starts(changes);
    end = ends(changes);
    orderBy.forEach(key -> SortCodes.markChanges(batch.column(key.column()), changes));
    peersStart = starts(changes);
    peersEnd = ends(changes);
  }

  int size() {
    return batch.size();
  }

  Batch evaluate(List<Expr> expressions) {
    return new Projection(expressions).apply(batch);
  }

  private static int[] starts(boolean[] changes) {
    int[] starts = new int[changes.length];
    for (int row = 1; row < starts.length; row++) {
      starts[row] = changes[row] ? row : starts[row - 1];
    }
    return starts;
  }

  private static int[] ends(boolean[] changes) {
    int[] ends = new int[changes.length];
    for (int row = ends.length - 1; row >= 0; row--) {
      ends[row] = row + 1 == ends.length || changes[row + 1] ? row + 1 : ends[row + 1];
    }
    return ends;
  }
}
