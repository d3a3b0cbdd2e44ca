package io.halite.planner.advise;

import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Split;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.match.Candidates;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.route.Question;
import io.halite.planner.route.Route;
import io.halite.planner.route.SourceCost;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One block of a query that an index might answer, and how it is answered now. */
final class Shape {
  final WorkloadQuery query;
  final Question question;
  final UnaryOperator<Expr> bind;
  final Star star;

  /** Its position among the query's routes, or -1 if no model was asked about it. */
  final int routeNumber;

  final Route.@Nullable Choice current;

  /** The row groups or pieces of the fact table that a scan of the source reads, and their rows. */
  final int splits;

  final double factRows;

  /** The column ids below this are the query's own. */
  private final int idCount;

  Shape(
      WorkloadQuery query,
      Question question,
      UnaryOperator<Expr> bind,
      Star star,
      int routeNumber,
      Route.@Nullable Choice current,
      Site site) {
    this.query = query;
    this.question = question;
    this.bind = bind;
    this.star = star;
    this.routeNumber = routeNumber;
    this.current = current;
    List<Split> left =
        SourceCost.splits(star.fact(), query.knowsValues() ? conjuncts() : List.of(), site.scans);
    splits = left.size();
    factRows = (double) left.stream().mapToLong(Split::estimatedRows).sum();
    BitSet ids = Exprs.columns(expressions());
    ids.or(
        Exprs.columns(
            Lists.concat(Output.columns(question.keys()), Output.columns(question.calls()))));
    question.block().inputs().forEach(input -> ids.or(input.relation().columnIds()));
    idCount = ids.length();
  }

  boolean isDetail() {
    return question.kind() == Question.Kind.ROWS;
  }

  boolean isIndexed() {
    return current != null && current.remainder().isEmpty();
  }

  /** About how many rows of the fact table, or of its layouts, it scans now. */
  double rowsNow() {
    return current != null && isIndexed()
        ? current.reads().stream().mapToDouble(read -> read.effort().rows()).sum()
        : factRows;
  }

  /** With this run's values. */
  List<Expr> conjuncts() {
    return Exprs.conjuncts(Exprs.and(Lists.map(question.block().conjuncts(), bind)));
  }

  /** The positions of the fact table's columns of which a filter picks single values. */
  Map<Integer, ValueSet> points() {
    Map<Integer, ValueSet> points = new TreeMap<>();
    Map<Integer, ValueSet> byId = Constraints.byColumn(conjuncts());
    for (int i = 0; i < star.fact().columns().size(); i++) {
      ValueSet values = byId.get(star.fact().columns().get(i).index());
      if (values != null && values.isPoints() && values.rangeCount() > 0) {
        points.put(i, values);
      }
    }
    return points;
  }

  /** All that it evaluates on its block's rows. */
  List<Expr> expressions() {
    List<Expr> all = Lists.concat(Output.values(question.keys()), question.block().conjuncts());
    question.block().inputs().forEach(input -> all.addAll(input.on()));
    question.calls().forEach(call -> all.addAll(Calls.expressions(call.value())));
    return all;
  }

  /** How the planner lays a model over it, from the same fact table; null if it cannot. */
  @Nullable ModelMatch in(ResolvedModel model) {
    ColumnIds ids = new ColumnIds();
    ids.reserve(idCount);
    for (ModelMatch match : Candidates.inModel(model, question.block(), question.calls(), ids)) {
      if (match.joins().fact().equals(star.fact())) {
        return match;
      }
    }
    return null;
  }

  static List<WorkloadQuery> queries(Collection<Shape> shapes) {
    return shapes.stream().map(shape -> shape.query).distinct().toList();
  }
}
