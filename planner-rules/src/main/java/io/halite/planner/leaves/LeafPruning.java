package io.halite.planner.leaves;

import static io.halite.planner.leaves.Pruned.columns;
import static io.halite.planner.leaves.Pruned.inOrder;
import static io.halite.planner.leaves.Pruned.picking;
import static io.halite.planner.leaves.Pruned.unchanged;
import static java.util.Objects.requireNonNull;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.WindowCall;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/**
 * Asks each operator, from the top down, for just the paths and shapes that are used above it.
 *
 * <pre>
 * Aggregate SUM(element.price) by buyer.city       Aggregate SUM(element.price) by buyer.city
 *   Unnest items                                     Unnest items
 *     Scan orders: buyer, items                        Scan orders: buyer.city, items.price
 * </pre>
 */
public final class LeafPruning {
  /** Hears of each source that takes another's place, to keep its description. */
  public interface Listener {
    void narrowed(Source whole, Source narrow, List<Source.Member> members);
  }

  private final Listener listener;
  private final IdentityHashMap<Plan, Plan> shared = new IdentityHashMap<>();

  private LeafPruning(Listener listener) {
    this.listener = listener;
  }

  /** A plan of the same rows and types. */
  public static Plan prune(Plan plan, Listener listener) {
    return new LeafPruning(listener).whole(plan);
  }

  private Plan whole(Plan plan) {
    List<ColumnRef> columns = columns(plan);
    Pruned pruned = prune(plan, new Uses().addWhole(columns));
    return project(pruned.plan(), pruned.supply().rewrite(columns));
  }

  private static Plan project(Plan input, List<Expr> expressions) {
    return expressions.equals(columns(input)) ? input : new Plan.Project(input, expressions);
  }

  private static boolean readsNested(Plan plan) {
    if (plan instanceof Plan.Scan scan) {
      return scan.types().stream().anyMatch(DataType::isNested)
          || scan.conjuncts().stream()
              .anyMatch(conjunct -> Exprs.contains(conjunct, part -> part.type().isNested()));
    }
    return plan.inputs().stream().anyMatch(LeafPruning::readsNested);
  }

  /** The operator may add its own uses to those that it is given. */
  private Pruned prune(Plan plan, Uses uses) {
    if (!readsNested(plan)) {
      return unchanged(plan);
    } else if (plan instanceof Plan.Scan scan) {
      return scan(scan, uses);
    } else if (plan instanceof Plan.Project project) {
      return project(project, uses);
    } else if (plan instanceof Plan.Join join) {
      return join(join, uses);
    } else if (plan instanceof Plan.Unnest unnest) {
      return unnest(unnest, uses);
    } else if (plan instanceof Plan.Union union) {
      return union(union, uses);
    } else if (plan instanceof Plan.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (plan instanceof Plan.Window window) {
      return window(window, uses);
    } else if (plan instanceof Plan.Filter filter) {
      Pruned input = prune(filter.input(), uses.addWhole(filter.conjuncts()));
      return new Pruned(
          new Plan.Filter(input.plan(), input.supply().rewrite(filter.conjuncts())),
          input.supply());
    } else if (plan instanceof Plan.Sort sort) {
      List<ColumnRef> columns = columns(sort);
      Pruned input =
          prune(
              sort.input(),
              uses.addWhole(Lists.map(sort.keys(), key -> columns.get(key.column()))));
      return new Pruned(
          new Plan.Sort(input.plan(), input.keys(sort.keys()), sort.limit()), input.supply());
    } else if (plan instanceof Plan.Limit limit) {
      Pruned input = prune(limit.input(), uses);
      return new Pruned(
          new Plan.Limit(input.plan(), limit.offset(), limit.count()), input.supply());
    }
    if (!shared.containsKey(plan)) {
      shared.put(plan, new Plan.Shared(whole(((Plan.Shared) plan).input())));
    }
    return unchanged(requireNonNull(shared.get(plan)));
  }

  /** The uses of an operator's input, of which each output is some expression. */
  private static Uses through(Uses uses, List<? extends Expr> outputs) {
    Uses below = new Uses();
    uses.shapes().forEach((path, shape) -> below.add(path.from(outputs.get(path.column())), shape));
    return below;
  }

  private static List<ColumnRef> pick(List<Integer> outputs, List<DataType> types) {
    List<ColumnRef> columns = new ArrayList<>();
    outputs.forEach(output -> columns.add(new ColumnRef(output, types.get(columns.size()))));
    return columns;
  }

  private Pruned scan(Plan.Scan scan, Uses uses) {
    Uses read = through(uses, pick(scan.columns(), scan.types())).addWhole(scan.conjuncts());
    List<Source.Member> members = new ArrayList<>();
    read.shapes()
        .forEach(
            (path, shape) -> members.add(new Source.Member(path.column(), path.fields(), shape)));
    members.sort(Comparator.comparingInt(Source.Member::column));
    Source narrow = scan.source().narrow(members);
    if (narrow == null) {
      return unchanged(scan);
    }
    listener.narrowed(scan.source(), narrow, members);
    Map<Path, ColumnRef> columns = new HashMap<>();
    for (Source.Member member : members) {
      columns.put(
          new Path(member.column(), member.fields()), new ColumnRef(columns.size(), member.type()));
    }
    Supply supply = new Supply(columns);
    return picking(
        uses,
        scan.columns(),
        supply,
        picked -> new Plan.Scan(narrow, picked, supply.rewrite(scan.conjuncts())));
  }

  private Pruned project(Plan.Project project, Uses uses) {
    List<Expr> outputs = project.expressions();
    if (!outputs.stream().allMatch(Exprs::isDeterministic)) {
      // Two fields of a random value must come from one draw.
      Pruned input = prune(project.input(), new Uses().addWhole(outputs));
      return unchanged(new Plan.Project(input.plan(), input.supply().rewrite(outputs)));
    }
    keepFailures(project, uses);
    Pruned input = prune(project.input(), through(uses, outputs));
    List<Expr> values =
        uses.shapes().keySet().stream()
            .map(path -> input.supply().rewrite(path.from(outputs.get(path.column()))))
            .toList();
    return inOrder(project(input.plan(), values), uses);
  }

  /**
   * Asks for the outputs that can fail and would not be computed in full. A plan that reads an
   * index in place of the nested columns is not pruned, and must raise the same errors.
   */
  private static void keepFailures(Plan.Project project, Uses uses) {
    for (ColumnRef column : columns(project)) {
      Expr output = project.expressions().get(column.index());
      boolean computed =
          !Exprs.isCall(output, ArrayFunction.MAKE_ROW)
              && uses.shapes().keySet().stream().anyMatch(path -> path.column() == column.index());
      if (!computed && Exprs.canFail(output)) {
        uses.add(column, Shapes.outline(column.type()));
      }
    }
  }

  private Pruned union(Plan.Union union, Uses uses) {
    List<ColumnRef> columns = columns(union);
    List<Plan> branches = new ArrayList<>();
    for (Plan branch : union.inputs()) {
      Pruned input = prune(branch, through(uses, columns));
      List<Expr> values = new ArrayList<>();
      uses.shapes()
          .forEach(
              (path, shape) ->
                  values.add(
                      Shapes.convert(
                          input.supply().rewrite(path.from(columns.get(path.column()))), shape)));
      branches.add(project(input.plan(), values));
    }
    return inOrder(new Plan.Union(branches), uses);
  }

  /** Adds the uses of some consecutive columns to those of the input that has them. */
  private static Uses share(Uses all, int first, Plan input) {
    List<ColumnRef> columns = columns(input);
    Uses own = new Uses();
    all.shapes()
        .forEach(
            (path, shape) -> {
              int column = path.column() - first;
              if (column >= 0 && column < columns.size()) {
                own.add(path.from(columns.get(column)), shape);
              }
            });
    return own;
  }

  private Pruned join(Plan.Join join, Uses uses) {
    Uses both = through(uses, pick(join.outputs(), join.types())).addWhole(join.conjuncts());
    int width = join.probe().types().size();
    Pruned probe =
        prune(
            join.probe(),
            share(both, 0, join.probe()).addWhole(Lists.map(join.keys(), JoinKey::probe)));
    Pruned build =
        prune(
            join.build(),
            share(both, width, join.build()).addWhole(Lists.map(join.keys(), JoinKey::build)));
    Supply supply = probe.supply().then(build.supply(), width, probe.width());
    List<JoinKey> keys =
        Lists.map(
            join.keys(),
            key ->
                new JoinKey(
                    probe.supply().rewrite(key.probe()),
                    build.supply().rewrite(key.build()),
                    key.nullsEqual(),
                    key.lenient()));
    return picking(
        uses,
        join.outputs(),
        supply,
        picked ->
            new Plan.Join(
                join.kind(),
                probe.plan(),
                build.plan(),
                keys,
                supply.rewrite(join.conjuncts()),
                picked));
  }

  private Pruned unnest(Plan.Unnest unnest, Uses uses) {
    Plan.Expansion old = unnest.expansion();
    Uses all = through(uses, pick(unnest.outputs(), unnest.types())).addWhole(old.conjuncts());
    int width = unnest.input().types().size();
    Uses below = share(all, 0, unnest.input());
    Expr element = ArrayFunction.ELEMENT.call(old.list(), Exprs.literal(1));
    below.add(element, Shapes.outline(element.type()));
    all.shapes()
        .forEach(
            (path, shape) -> {
              if (path.column() == width) {
                below.add(path.from(element), shape);
              }
            });
    Pruned input = prune(unnest.input(), below);
    Expr list = input.supply().rewrite(old.list());
    Supply supply =
        input
            .supply()
            .then(
                Supply.unchanged(List.of(list.type().element(), DataType.BIGINT)),
                width,
                input.width());
    Plan.Expansion expansion =
        new Plan.Expansion(old.kind(), list, supply.rewrite(old.conjuncts()));
    return picking(
        uses, unnest.outputs(), supply, picked -> new Plan.Unnest(input.plan(), expansion, picked));
  }

  private Pruned aggregate(Plan.Aggregate aggregate) {
    Uses uses = new Uses().addWhole(aggregate.keys());
    for (AggregateCall call : aggregate.calls()) {
      for (Expr part : Calls.expressions(call)) {
        uses.add(
            part, call.function() instanceof Count ? Shapes.outline(part.type()) : part.type());
      }
    }
    Pruned input = prune(aggregate.input(), uses);
    return unchanged(
        new Plan.Aggregate(
            input.plan(),
            input.supply().rewrite(aggregate.keys()),
            Lists.map(aggregate.calls(), call -> Calls.map(call, input.supply()::rewrite)),
            aggregate.partial()));
  }

  private Pruned window(Plan.Window window, Uses uses) {
    List<ColumnRef> columns = columns(window.input());
    Uses below = share(uses, 0, window.input());
    below.addWhole(Lists.map(window.partitionBy(), columns::get));
    below.addWhole(Lists.map(window.orderBy(), key -> columns.get(key.column())));
    window.calls().forEach(call -> below.addWhole(Calls.expressions(call)));
    Pruned input = prune(window.input(), below);
    Plan plan =
        new Plan.Window(
            input.plan(),
            Lists.map(window.partitionBy(), input::position),
            input.keys(window.orderBy()),
            Lists.map(window.calls(), call -> Calls.map(call, input.supply()::rewrite)));
    Supply results = Supply.unchanged(Lists.map(window.calls(), WindowCall::type));
    return new Pruned(plan, input.supply().then(results, columns.size(), input.width()));
  }
}
