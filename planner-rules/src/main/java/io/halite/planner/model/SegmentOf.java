package io.halite.planner.model;

import com.google.common.math.LongMath;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ScalarFunction;
import io.halite.engine.expr.TextForms;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.segment.SegmentRange;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * The name of the one among some segments that a fact row belongs in, or else NULL. It checks
 * builds, so it shares nothing with their routing.
 */
public record SegmentOf(NavigableSet<SegmentRange> segments) implements ScalarFunction {
  public static String nameOf(SegmentRange segment) {
    return "segment " + segment;
  }

  /** Over the columns of the flat table. */
  public Expr call(Partitioning partitioning) {
    return new Expr.Call(
        this, Lists.concat(List.of(partitioning.time()), partitioning.thenBy()), DataType.VARCHAR);
  }

  @Override
  public String name() {
    return "SEGMENT_OF";
  }

  @Override
  public Evaluator compile(Expr.Call call) {
    List<DataType> types = Exprs.types(call.arguments());
    Map<SegmentRange, String> names = new HashMap<>();
    return Evaluators.of(
        call,
        (arguments, size) -> {
          VectorBuilder found = new VectorBuilder(DataType.VARCHAR, size);
          for (int row = 0; row < size; row++) {
            SegmentRange segment = cell(arguments, types, row).enclosingIn(segments);
            found.add(segment == null ? null : names.computeIfAbsent(segment, SegmentOf::nameOf));
          }
          return found.build();
        });
  }

  /** The least range that holds a row. */
  private static SegmentRange cell(Vector[] arguments, List<DataType> types, int row) {
    List<@Nullable String> values = new ArrayList<>(arguments.length - 1);
    for (int i = 1; i < arguments.length; i++) {
      Object value = arguments[i].get(row);
      values.add(value == null ? null : TextForms.format(value, types.get(i)));
    }
    SegmentRange period =
        arguments[0].get(row) instanceof Long time
            ? SegmentRange.of(time, LongMath.saturatedAdd(time, 1))
            : SegmentRange.NULLS;
    return period.withValues(values);
  }

  @Override
  public boolean canFail(Expr.Call call) {
    return false;
  }

  @Override
  public boolean isStrict() {
    return false;
  }
}
