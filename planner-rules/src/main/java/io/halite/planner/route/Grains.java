package io.halite.planner.route;

import io.halite.engine.expr.Expr;
import io.halite.planner.match.StoredColumns;
import io.halite.planner.match.TimeDimension;
import io.halite.planner.match.TimeGrain;
import io.halite.type.Bounds;
import io.halite.type.TypeKind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The ways in which a model's dimensions cut the times of a query, given the values that are built.
 */
record Grains(StoredColumns stored, IntFunction<Bounds> bounds) {
  boolean isEmpty() {
    return stored.timeDimensions().isEmpty();
  }

  List<TimeGrain> of(Expr time) {
    if (isEmpty() || time.type().kind() != TypeKind.TIMESTAMP) {
      return List.of();
    }
    List<TimeGrain> grains = new ArrayList<>();
    Expr asStored = stored.asStored(time);
    for (TimeDimension dimension : stored.timeDimensions()) {
      TimeGrain grain =
          dimension.grainOf(asStored, () -> bounds.apply(stored.slot(dimension.column())));
      if (grain != null) {
        grains.add(new TimeGrain(grain.buckets(), time, grain.start()));
      }
    }
    return grains;
  }

  /**
   * The grains of a value, and those of the TIMESTAMP that a dimension makes of a date or an
   * instant.
   */
  List<TimeGrain> around(Expr value) {
    List<TimeGrain> grains = new ArrayList<>(of(value));
    for (TimeDimension dimension : stored.timeDimensions()) {
      if (dimension.own().time() instanceof Expr.Call conversion
          && conversion.arguments().indexOf(value) == 0) {
        grains.addAll(of(conversion));
      }
    }
    return grains.stream().distinct().toList();
  }
}
