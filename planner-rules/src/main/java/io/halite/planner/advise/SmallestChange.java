package io.halite.planner.advise;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.route.SourceCost;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * The least that makes indexes answer one query. The choice goes by the files' statistics alone, so
 * that EXPLAIN can show it without reading any data.
 */
final class SmallestChange {
  static final String UNSTORABLE =
      "it needs something that no index can hold, such as a random value, a whole list or an UNNEST";

  /** Of an expression of a column with more values than this, such as a day of a timestamp. */
  private static final double USUAL_VALUES = 1000;

  private final Site site;
  private final @Nullable Long budget;
  private final Statements statements;
  private final List<Advice> advice = new ArrayList<>();
  private final Map<String, Shape> builds = new LinkedHashMap<>();
  private final List<Proposal> added = new ArrayList<>();
  private double scanned;

  /** With no budget, it estimates nothing either. */
  SmallestChange(Site site, @Nullable Long budget) {
    this.site = site;
    this.budget = budget;
    statements = new Statements(site);
  }

  List<Advice> find(List<Shape> shapes) {
    scanned = Math.max(1, shapes.stream().mapToDouble(Shape::rowsNow).sum());
    List<Shape> open = new ArrayList<>();
    for (Shape shape : Lists.filter(shapes, shape -> !shape.isIndexed())) {
      ResolvedModel model = shape.current == null ? null : shape.current.match().model();
      if (model != null && !site.isBuilt(model)) {
        build(model, shape);
      } else if (!shape.isDetail() || shape.factRows > SourceCost.QUICK_ROWS) {
        open.add(shape);
      }
    }
    for (Placement placement : Placement.of(open, site, /* measures= */ false, this::skip)) {
      site.attempt(
          () -> {
            Host host = new Host(placement, site, /* readsData= */ false);
            placement.shapes().forEach(shape -> serve(new Want(host, shape, site)));
          },
          reason -> skip(placement.shapes(), reason));
    }
    advice.addAll(statements.written());
    builds.forEach(
        (model, shape) ->
            advice.add(
                Advice.build(
                    model,
                    "it has indexes or rows that are not built",
                    List.of(shape.query),
                    shape.routeNumber)));
    return advice;
  }

  private void build(ResolvedModel model, Shape shape) {
    if (site.mandate.edits().test(model.model())) {
      builds.put(model.name(), shape);
    }
  }

  private void skip(List<Shape> shapes, String reason) {
    advice.add(Advice.skip(Shape.queries(shapes), reason));
  }

  private void serve(Want want) {
    Host host = want.host;
    Shape shape = want.shape;
    if (added.stream()
        .anyMatch(earlier -> earlier instanceof LayoutProposal layout && layout.covers(want))) {
      return;
    }
    Proposal proposal = proposal(want);
    boolean edges = proposal instanceof LayoutProposal layout && layout.leavesEdges(want);
    if (host.layouts().stream()
        .map(layout -> LayoutProposal.present(host, layout, null))
        .anyMatch(layout -> layout.covers(want) && (edges || !layout.leavesEdges(want)))) {
      if (!site.isBuilt(host.placement.model())) {
        builds.put(host.name(), shape);
        return;
      }
      if (!shape.isDetail()) {
        return;
      }
    }
    if (proposal == null) {
      skip(
          List.of(shape),
          want.ofTable == null && want.ofCube == null
              ? UNSTORABLE
              : "no index would be much quicker than the source");
    } else if (budget != null
        && Selection.bytes(Lists.concat(added, List.of(proposal))) > (double) budget) {
      skip(List.of(shape), "the index that would serve does not fit the budget");
    } else {
      added.add(proposal);
      statements.add(
          proposal,
          "the query reads the source",
          List.of(shape),
          budget == null ? null : effect(proposal, want));
      if (proposal instanceof LayoutProposal) {
        builds.put(host.name(), shape);
      }
    }
  }

  private Advice.Effect effect(Proposal proposal, Want want) {
    Proposal.Reading reading = proposal.read(want);
    double saved = reading == null ? 0 : Math.max(0, want.shape.rowsNow() - reading.rows());
    return new Advice.Effect(proposal.size(), Math.round(saved), saved / scanned);
  }

  private @Nullable Proposal proposal(Want want) {
    ToDoubleFunction<Integer> distinct = dimension -> distinct(want, dimension);
    if (want.ofCube != null) {
      BitSet slots = want.footprint(want.ofCube, 1, distinct);
      return want.host.excludes(want.host.dimensions(slots))
          ? null
          : LayoutProposal.cube(want.host, slots, List.of(want), distinct, 1);
    }
    double rows = (double) site.rows(want.shape.star.fact());
    for (Map.Entry<Integer, ValueSet> filter : new TreeMap<>(want.filters).entrySet()) {
      BloomProposal bloom =
          filter.getValue().isPoints() ? BloomProposal.of(want.host, filter.getKey(), site) : null;
      if (bloom != null
          && BloomProposal.shareRead(
                  want.shape, filter.getValue(), rows / distinct.applyAsDouble(filter.getKey()))
              <= 0.5) {
        return bloom;
      }
    }
    LayoutProposal table =
        want.ofTable == null
            ? null
            : LayoutProposal.table(want, want.footprint(want.ofTable, 1, dimension -> 1), distinct);
    if (table == null) {
      return null;
    }
    int first = table.layout.sortBy().get(0);
    boolean helps =
        first == want.firstBy
            || rows * want.share(first, distinct) * Costs.TABLE_INDEX_ROW < want.shape.factRows / 2;
    return helps
            && want.host.layouts().stream()
                .noneMatch(
                    layout ->
                        layout.sortBy().equals(table.layout.sortBy())
                            && LayoutProposal.present(want.host, layout, null).covers(want))
        ? table
        : null;
  }

  private double distinct(Want want, int dimension) {
    Expr value = want.host.wide.dimension(dimension);
    double values = 1;
    for (int number : Exprs.columns(value).stream().toArray()) {
      for (FlatTable.Member member :
          Lists.filter(want.host.wide.flat().members(), each -> each.has(number))) {
        values *=
            want.shape.star.tables().stream()
                .filter(table -> table.name().equals(member.table().name()))
                .findFirst()
                .map(
                    table ->
                        site.distinct(table, table.columns().get(number - member.offset()).index()))
                .orElse(1L);
      }
    }
    if (Host.isPlain(value)) {
      return values;
    }
    TimeUnit unit = want.host.truncation(dimension);
    double most =
        value.type().equals(DataType.BOOLEAN)
            ? 2
            : unit == TimeUnit.HOUR ? 24 * USUAL_VALUES : USUAL_VALUES;
    // Ties go to the expression, and to the coarser grain.
    return Math.min(most, values * (unit == TimeUnit.HOUR ? 0.9 : 0.5));
  }
}
