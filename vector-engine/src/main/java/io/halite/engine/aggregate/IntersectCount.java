package io.halite.engine.aggregate;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.vector.Vector;
import io.halite.error.ErrorCode;
import io.halite.type.Bytes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Of an id and some conditions: how many ids meet every condition, each on a row of its own if need
 * be.
 */
public record IntersectCount(DataType idType, int conditions) implements ListedRows {
  public IntersectCount {
    if (conditions < 1 || conditions > Long.SIZE) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "INTERSECT_COUNT takes from 1 to " + Long.SIZE + " values, not " + conditions);
    }
  }

  @Override
  public String name() {
    return "INTERSECT_COUNT";
  }

  @Override
  public AggregateFunction stored() {
    return new BitmapIntersection(BitmapCount.of(List.of(idType)), conditions);
  }

  @Override
  public List<DataType> argumentTypes() {
    List<DataType> types = new ArrayList<>(Collections.nCopies(conditions, DataType.BOOLEAN));
    types.add(0, idType);
    return types;
  }

  @Override
  public Accumulator newAccumulator() {
    return new Sightings(argumentTypes());
  }

  /** Finds the conditions that each id meets, and counts the ids that meet them all. */
  @Override
  public Vector resultOfPieces(Iterable<Bytes> pieces, Execution execution) {
    List<Expr> columns = columns();
    List<Expr> id = columns.subList(0, 1);
    List<Expr> met = columns.subList(1, columns.size());
    List<AggregateCall> everMet =
        met.stream()
            .map(each -> AggregateCall.of(Extreme.max(DataType.BOOLEAN), List.of(each)))
            .toList();
    return group(
        pieces,
        new Groups(id, everMet),
        AggregateCall.of(new Count(), id).withFilter(Exprs.and(met)),
        execution);
  }
}
