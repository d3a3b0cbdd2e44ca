package io.halite.planner.advise;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Demand;
import io.halite.planner.lower.Routing;
import io.halite.planner.lower.Routing.Detail;
import io.halite.planner.route.Question;
import io.halite.planner.route.Route;
import io.halite.planner.route.Router;
import io.halite.segment.KeptRows.Part;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands between lowering and the router, and notes each block that the router is asked about. */
final class ShapeRecorder implements Routing {
  private final Router router;
  private final WorkloadQuery query;
  private final Site site;
  private final List<Shape> shapes;

  /** Lowering asks again for the rows under an aggregate, and then for each of their tables. */
  private final Set<Relation> seen = new HashSet<>();

  ShapeRecorder(Router router, WorkloadQuery query, Site site, List<Shape> shapes) {
    this.router = router;
    this.query = query;
    this.site = site;
    this.shapes = shapes;
  }

  @Override
  public List<Part> route(Relation.Group group, UnaryOperator<Expr> bind) {
    int number = router.routes().size();
    List<Part> parts = router.route(group, bind);
    if (router.routes().size() > number) {
      record(router.routes().get(number).question(), bind, number);
    }
    return parts;
  }

  @Override
  public boolean hasTableIndexes() {
    return true;
  }

  @Override
  public @Nullable Block routeColumns(Block block, Demand demand, UnaryOperator<Expr> bind) {
    int number = router.routes().size();
    Block routed = router.routeColumns(block, demand, bind);
    recordRows(block, demand, bind, number);
    return routed;
  }

  @Override
  public @Nullable Detail routeExpressions(Block block, Demand demand, UnaryOperator<Expr> bind) {
    int number = router.routes().size();
    Detail routed = router.routeExpressions(block, demand, bind);
    if (routed != null) {
      recordRows(block, demand, bind, number);
    }
    return routed;
  }

  @Override
  public void checkScan(Relation.Table table, List<Expr> conjuncts) {
    router.checkScan(table, conjuncts);
  }

  private void recordRows(Block block, Demand demand, UnaryOperator<Expr> bind, int number) {
    BitSet read = Exprs.columns(demand.all());
    List<Output<Expr>> columns =
        Lists.map(
            Lists.filter(block.columns(), column -> read.get(column.index())),
            column -> new Output<Expr>(column, column));
    Question question = new Question(Question.Kind.ROWS, block, columns, List.of(), demand.first());
    record(question, bind, router.routes().size() > number ? number : -1);
  }

  private void record(Question question, UnaryOperator<Expr> bind, int number) {
    Star star = Star.of(question.block(), query, site);
    if (star == null || seen.contains(star.fact())) {
      return;
    }
    seen.add(star.fact());
    star.links().forEach(link -> seen.add(link.table()));
    Route.Choice choice = number < 0 ? null : router.routes().get(number).choice();
    // A cube of one of its lookups still leaves the fact table to be read.
    boolean serves = choice != null && choice.match().joins().tables().contains(star.fact());
    shapes.add(new Shape(query, question, bind, star, number, serves ? choice : null, site));
  }
}
