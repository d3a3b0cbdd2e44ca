package io.halite.planner.lower;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.value.Progression;
import io.halite.engine.pipeline.RecursiveSource;
import io.halite.engine.plan.MemorySource;
import io.halite.engine.plan.SeriesSource;
import io.halite.engine.plan.Source;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the sources of the relations whose rows are computed: series and recursions. */
final class GeneratedRows {
  /** A guess at how many rounds a recursion has. */
  private static final int ROUNDS = 10;

  private record Round(RecursiveSource.Previous rows, long estimate) {}

  private final Lowering lowering;
  private final Map<Integer, Round> latest = new HashMap<>();

  GeneratedRows(Lowering lowering) {
    this.lowering = lowering;
  }

  Relation.Rows locate(Relation.Generated relation) {
    if (relation instanceof Relation.Series series) {
      return series(series);
    }
    if (relation instanceof Relation.Recursion recursion) {
      return recursion(recursion);
    }
    Round round = requireNonNull(latest.get(((Relation.Previous) relation).recursion()));
    return rows(round.rows, relation, "the round before", round.estimate);
  }

  private Relation.Rows series(Relation.Series series) {
    DataType type = series.column().type();
    Object step = value(series.step());
    if (step != null
        && value(series.start()) instanceof Long start
        && value(series.stop()) instanceof Long stop) {
      Progression values =
          new Progression(type, start, stop, series.withStop(), step, series.zone());
      return rows(new SeriesSource(values), series, "a series", values.estimatedLength());
    }
    return rows(new MemorySource(List.of(type), List.of()), series, "a series", 0);
  }

  private @Nullable Object value(Expr constant) {
    return Evaluators.evaluate(lowering.bind(constant));
  }

  private Relation.Rows recursion(Relation.Recursion recursion) {
    Planned seed = plan(recursion.seed());
    RecursiveSource.Previous previous = new RecursiveSource.Previous(seed.plan().types());
    latest.put(recursion.id(), new Round(previous, (long) seed.rows()));
    Source source =
        new RecursiveSource(seed.plan(), plan(recursion.step()).plan(), previous, recursion.all());
    return rows(source, recursion, "a recursion", (long) (ROUNDS * seed.rows()));
  }

  private Planned plan(Select select) {
    List<Expr> fields = lowering.bind(select.fields());
    Planned rows = lowering.block(select.block(), Exprs.columns(fields));
    return new Planned(lowering.pruneLeaves(rows.project(fields)), List.of(), rows.estimate());
  }

  private static Relation.Rows rows(Source source, Relation relation, String title, long estimate) {
    List<String> names = new ArrayList<>();
    relation.columns().forEach(column -> names.add("col" + names.size()));
    return Relation.Rows.of(source, relation.columns(), names, title, estimate);
  }
}
