package io.halite.planner.route;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Membership;
import io.halite.engine.expr.ValueSet;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnNames;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.Relation;
import io.halite.planner.match.JoinMatch;
import io.halite.planner.match.ModelMatch;
import io.halite.planner.match.Rollup;
import io.halite.planner.match.TimeGrain;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** All that a question asks of a layout: each key, conjunct and call, with the ways to get it. */
final class Request {
  /** One way to get something, from the stored columns in these slots. */
  record Way<T>(T value, BitSet slots) {}

  /** Something that the question needs, and how a message names it. */
  record Need<T>(List<Way<T>> ways, Supplier<String> name) {
    /** The first way that a layout with these slots has. */
    @Nullable T from(BitSet available) {
      for (Way<T> way : ways) {
        if (Conjuncts.isSubset(way.slots, available)) {
          return way.value;
        }
      }
      return null;
    }
  }

  /** A table that is joined to the layout's rows, and the conjuncts of its ON clause. */
  record Joined(Input input, List<Need<Expr>> on) {}

  final Question question;
  final List<Need<Expr>> keys;
  final List<Need<TimeRanges.Split>> filters = new ArrayList<>();
  final List<Need<Rollup>> calls;
  final List<Joined> joined = new ArrayList<>();
  final List<String> rejoinedAliases = new ArrayList<>();
  final List<Need<?>> all = new ArrayList<>();

  /** The numbers of the {@link Membership}s whose values were cut at a time dimension's buckets. */
  final BitSet cutFilters = new BitSet();

  private final ModelMatch match;
  private final Grains grains;
  private final DimensionRewriter rewriter;
  private final ColumnNames names;

  /** The query's columns that come from the layout, and not from a table that is joined to it. */
  private final BitSet inCube;

  /** {@code rejoined} are the model's lookups that are to be joined again, by their position. */
  Request(
      ModelMatch match,
      IntFunction<Bounds> bounds,
      Question question,
      List<Expr> boundFilters,
      BitSet rejoined,
      UnaryOperator<Expr> bind) {
    this.match = match;
    this.grains = new Grains(match.stored(), bounds);
    this.question = question;
    this.names = new ColumnNames(question.block());
    List<Input> inputs = new ArrayList<>(question.block().inputs());
    List<Expr> conjuncts = new ArrayList<>(boundFilters);
    inCube = match.joins().factColumns();
    inputs.removeAll(match.joins().unnests());
    for (int i = 0; i < match.joins().lookups().size(); i++) {
      JoinMatch.Lookup lookup = match.joins().lookups().get(i);
      Input input = lookup.input();
      if (input != null && !rejoined.get(i)) {
        inCube.or(input.relation().columnIds());
      } else if (input != null) {
        conjuncts.addAll(input.isInner() ? lookup.condition() : List.of());
        rejoinedAliases.add(match.model().flat().lookups().get(i).member().alias());
      }
    }
    inputs.removeIf(
        input ->
            input.relation() instanceof Relation.Table table
                && inCube.get(table.columns().get(0).index()));
    this.rewriter = new DimensionRewriter(match.stored(), grains, inCube, !question.isForTables());
    keys =
        Lists.map(
            question.keys(), key -> expression(bind.apply(key.value()), /* isConjunct= */ false));
    addFilters(conjuncts);
    calls = Lists.map(question.calls(), call -> call(call, bind));
    inputs.forEach(
        input ->
            joined.add(
                new Joined(
                    input,
                    Lists.map(
                        input.on(),
                        conjunct -> expression(bind.apply(conjunct), /* isConjunct= */ true)))));
  }

  private Need<Expr> expression(Expr expression, boolean isConjunct) {
    return need(
        Lists.map(rewriter.rewrite(expression), way -> way(way, List.of(way))),
        () -> isConjunct ? name(expression) : names.print(expression));
  }

  /** The conjuncts on one time are taken together, since a range's two ends are two conjuncts. */
  private void addFilters(List<Expr> conjuncts) {
    Map<Expr, ValueSet> ranges = new LinkedHashMap<>();
    for (Expr conjunct : conjuncts) {
      Constraint constraint = grains.isEmpty() ? null : Constraints.of(conjunct);
      if (constraint != null
          && Conjuncts.isWithin(conjunct, inCube)
          && !Exprs.canFail(conjunct)
          && !grains.around(constraint.expression()).isEmpty()) {
        ranges.merge(constraint.expression(), constraint.values(), ValueSet::intersect);
        Membership open = Membership.of(conjunct);
        if (open != null) {
          cutFilters.set(open.number());
        }
      } else {
        addFilter(conjunct, List.of());
      }
    }
    ranges.forEach(
        (time, values) -> {
          List<TimeRanges.Split> splits = new ArrayList<>();
          for (TimeGrain grain : grains.around(time)) {
            TimeRanges.Split split = TimeRanges.split(new Constraint(time, values), grain);
            if (split != null) {
              splits.add(split.edges() == null ? 0 : splits.size(), split);
            }
          }
          addFilter(Constraints.toExpr(time, values), splits);
        });
  }

  private void addFilter(Expr conjunct, List<TimeRanges.Split> splits) {
    List<TimeRanges.Split> ways =
        Lists.concat(
            Lists.map(rewriter.rewrite(conjunct), way -> new TimeRanges.Split(way, null)), splits);
    filters.add(
        need(Lists.map(ways, way -> way(way, List.of(way.onCube()))), () -> name(conjunct)));
  }

  private String name(Expr conjunct) {
    boolean joins =
        !Conjuncts.isWithin(conjunct, inCube)
            && Exprs.columns(List.of(conjunct)).intersects(inCube);
    return (joins ? "the key of the join on " : "") + names.print(conjunct);
  }

  private Need<Rollup> call(Output<AggregateCall> output, UnaryOperator<Expr> bind) {
    List<Way<Rollup>> ways = new ArrayList<>();
    // A table index has the rows that the query's own call takes.
    List<Rollup> rollups =
        question.isForTables()
            ? List.of(new Rollup(output.value(), List.of()))
            : match.rollups().getOrDefault(output.column().index(), List.of());
    for (Rollup rollup : rollups) {
      AggregateCall call = rollup.call();
      List<Expr.Call> skipped =
          Lists.map(rollup.skipped(), step -> (Expr.Call) Exprs.mapArguments(step, bind));
      List<List<Expr>> parts =
          Lists.map(Calls.expressions(call), part -> rewriter.rewrite(bind.apply(part)));
      for (List<Expr> rewritten : Lists.combinations(parts, DimensionRewriter.MAX_WAYS)) {
        int count = call.arguments().size();
        AggregateCall onLayout =
            new AggregateCall(
                call.function(),
                rewritten.subList(0, count),
                call.filter() == null ? null : rewritten.get(count),
                call.merging());
        if (!rewriter.losesSignOfZero(onLayout)) {
          ways.add(way(new Rollup(onLayout, skipped), rewritten));
        }
      }
    }
    return need(ways, () -> names.print(output.value()));
  }

  private <T> Way<T> way(T value, List<Expr> reads) {
    return new Way<>(value, match.stored().slots(Exprs.columns(reads)));
  }

  private <T> Need<T> need(List<Way<T>> ways, Supplier<String> name) {
    Need<T> need = new Need<>(ways, name);
    all.add(need);
    return need;
  }
}
