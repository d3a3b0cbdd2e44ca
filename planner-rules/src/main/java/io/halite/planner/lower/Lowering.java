package io.halite.planner.lower;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.planner.leaves.LeafPruning;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.planner.logical.SignedZeros;
import io.halite.planner.logical.Substitution;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Plans a query from the top down. Each step is told which of its columns are needed and which
 * conjuncts its rows must pass, so pruning and push-down need no pass of their own.
 */
public final class Lowering {
  private final Scans scans;
  private final Routing routing;
  private final UnaryOperator<Expr> binder;
  private final GeneratedRows generated = new GeneratedRows(this);
  private final Select query;
  private final RepeatedDraws draws;
  private int sharables;
  private boolean scansNested;

  private Lowering(Select query, Scans scans, Routing routing, UnaryOperator<Expr> binder) {
    this.query = query;
    this.draws = new RepeatedDraws(query);
    this.scans = scans;
    this.routing = routing;
    this.binder = binder;
  }

  /** {@code binder} puts this run's values in place of parameters, and simplifies. */
  public static Plan lower(Select query, Scans scans, Routing routing, UnaryOperator<Expr> binder) {
    return new Lowering(query, scans, routing, binder).lower();
  }

  private Plan lower() {
    Select bound = stored(query.block(), bind(query.fields()));
    Plan plan = block(bound.block(), Exprs.columns(bound.fields())).project(bound.fields());
    return pruneLeaves(sharables > 1 ? SharedPlans.share(plan) : plan);
  }

  Plan pruneLeaves(Plan plan) {
    return scansNested ? LeafPruning.prune(plan, scans::noteNarrowed) : plan;
  }

  Expr bind(Expr expression) {
    return expression instanceof ColumnRef ? expression : binder.apply(expression);
  }

  List<Expr> bind(List<Expr> expressions) {
    return Lists.map(expressions, this::bind);
  }

  List<Expr> bindConjuncts(List<Expr> conjuncts) {
    List<Expr> bound = new ArrayList<>(conjuncts.size());
    conjuncts.forEach(conjunct -> bound.addAll(Exprs.conjuncts(bind(conjunct))));
    return bound;
  }

  List<Routing.Part> route(Relation.Group group) {
    sharables++;
    List<Routing.Part> parts = routing.route(group, this::bind);
    if (parts.size() > 1) {
      draws.findInRouted(Lists.map(parts, Routing.Part::block));
    }
    return parts;
  }

  /** A plan of the block's rows that has at least the needed columns. */
  Planned block(Block block, BitSet needed) {
    return block(block, needed, null);
  }

  /** The same, of which only the first rows in some order may be wanted. */
  Planned block(Block written, BitSet needed, Demand.@Nullable First first) {
    Block indexed = indexed(written, needed, first);
    Block block = indexed == null ? written : indexed;
    Relation only = block.only();
    if (only != null && !(only instanceof Relation.Unnest)) {
      return relation(only, needed, bindConjuncts(block.conjuncts()));
    }
    return new BlockLowering(this, block).plan(needed);
  }

  private @Nullable Block indexed(Block block, BitSet needed, Demand.@Nullable First first) {
    if (!routing.hasTableIndexes()) {
      return null;
    }
    List<Expr> columns =
        List.copyOf(Lists.filter(block.columns(), column -> needed.get(column.index())));
    Block indexed = routing.routeColumns(block, new Demand(columns, List.of(), first), this::bind);
    if (indexed != null) {
      draws.findInRouted(List.of(indexed));
    }
    return indexed;
  }

  private Select stored(Block block, List<Expr> fields) {
    return new StoredExpressions(this, routing, draws).apply(new Select(block, fields));
  }

  /** A plan of the relation's rows that pass the conjuncts, which are bound already. */
  Planned relation(Relation relation, BitSet needed, List<Expr> conjuncts) {
    if (!draws.has(relation)) {
      return planAnew(relation, needed, conjuncts);
    }
    return draws
        .planOnce(
            relation, (read, readers) -> planAnew(relation, read, wantedByAny(relation, readers)))
        .filter(conjuncts);
  }

  /** Conjuncts that go below the relation, and keep each row that some reader would. */
  private List<Expr> wantedByAny(Relation relation, List<List<Expr>> readers) {
    List<Expr> alternatives = new ArrayList<>();
    for (List<Expr> reader : readers) {
      List<Expr> pushed = Lists.filter(bindConjuncts(reader), each -> goesBelow(each, relation));
      if (pushed.isEmpty()) {
        return List.of();
      }
      alternatives.add(Exprs.and(pushed));
    }
    return bindConjuncts(Conjuncts.of(Exprs.or(alternatives)));
  }

  private Planned planAnew(Relation relation, BitSet needed, List<Expr> conjuncts) {
    if (relation instanceof Relation.Table table) {
      Block indexed = indexed(Block.of(table).where(conjuncts), needed, null);
      if (indexed != null) {
        return block(indexed, needed);
      }
      routing.checkScan(table, conjuncts);
      scans.noteTable();
      return scan(scans.locate(table), needed, conjuncts);
    }
    if (relation instanceof Relation.Rows rows) {
      return scan(rows, needed, conjuncts);
    }
    if (relation instanceof Relation.Generated rows) {
      return scan(generated.locate(rows), needed, conjuncts);
    }
    List<Expr> pushed = new ArrayList<>();
    List<Expr> kept = new ArrayList<>();
    for (Expr conjunct : conjuncts) {
      (goesBelow(conjunct, relation) ? pushed : kept).add(conjunct);
    }
    BitSet wanted = Exprs.columns(kept);
    wanted.or(needed);
    return operator(relation, wanted, pushed).filter(kept);
  }

  private static boolean goesBelow(Expr conjunct, Relation relation) {
    return Conjuncts.isMovable(conjunct)
        && Conjuncts.isWithin(conjunct, filterable(relation))
        && !SignedZeros.matterTo(conjunct)
        && !Exprs.isConstant(conjunct);
  }

  /** The columns on which filtering the relation's input is the same as filtering its output. */
  private static BitSet filterable(Relation relation) {
    if (relation instanceof Relation.Union union) {
      boolean deterministic =
          union.branches().stream()
              .flatMap(branch -> branch.fields().stream())
              .allMatch(Exprs::isDeterministic);
      return deterministic ? union.columnIds() : new BitSet();
    }
    if (relation instanceof Relation.Group group) {
      return GroupLowering.keysOfEverySet(group);
    }
    if (relation instanceof Relation.Window window) {
      return Exprs.columns(Lists.filter(window.partitionBy(), key -> key instanceof ColumnRef));
    }
    return new BitSet();
  }

  private Planned operator(Relation relation, BitSet needed, List<Expr> pushed) {
    if (relation instanceof Relation.Group group) {
      return new GroupLowering(this).plan(group, needed, pushed);
    }
    if (relation instanceof Relation.Top top) {
      return new OrderLowering(this).top(top, needed);
    }
    if (relation instanceof Relation.Window window) {
      sharables++;
      return new OrderLowering(this).window(window, needed, pushed);
    }
    if (relation instanceof Relation.Union union) {
      return union(union, needed, pushed);
    }
    return fullJoin((Relation.FullJoin) relation, needed);
  }

  private Planned scan(Relation.Rows rows, BitSet needed, List<Expr> conjuncts) {
    scans.noteScan(rows);
    for (ColumnRef column : rows.columns()) {
      scansNested |= column.type().isNested();
    }
    List<Integer> all = Planned.ids(rows.columns());
    List<Integer> ids = Lists.filter(all, needed::get);
    Plan scan =
        new Plan.Scan(
            rows.source(),
            Lists.map(ids, all::indexOf),
            Lists.map(conjuncts, each -> Planned.localize(each, all)));
    return new Planned(
        scan, ids, () -> Estimate.of(rows.statistics().get(), rows.columns()).filtered(conjuncts));
  }

  private Planned union(Relation.Union union, BitSet needed, List<Expr> pushed) {
    List<ColumnRef> columns = Lists.filter(union.columns(), column -> needed.get(column.index()));
    List<Plan> plans = new ArrayList<>();
    List<Planned> inputs = new ArrayList<>();
    List<List<Expr>> outputs = new ArrayList<>();
    for (Select branch : union.branches()) {
      UnaryOperator<Expr> inline = Substitution.of(union.columns(), branch.fields());
      Select select =
          stored(
              branch.block().where(Lists.map(pushed, inline)),
              Lists.map(columns, column -> bind(inline.apply(column))));
      List<Expr> fields = select.fields();
      Planned input = block(select.block(), Exprs.columns(fields));
      plans.add(input.project(fields));
      inputs.add(input);
      outputs.add(fields);
    }
    return new Planned(
        plans.size() == 1 ? plans.get(0) : new Plan.Union(plans),
        Planned.ids(columns),
        () ->
            inputs
                .get(0)
                .estimate()
                .get()
                .renamed(
                    columns, outputs.get(0), inputs.stream().mapToDouble(Planned::rows).sum()));
  }

  private Planned fullJoin(Relation.FullJoin join, BitSet needed) {
    List<Expr> on = bindConjuncts(join.on());
    BitSet wanted = Exprs.columns(on);
    wanted.or(needed);
    Planned left = relation(join.left(), wanted, List.of());
    Planned right = relation(join.right(), wanted, List.of());
    return new JoinStep(Plan.JoinKind.FULL, left, right, on).plan(needed);
  }
}
