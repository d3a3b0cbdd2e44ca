package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.halite.engine.expr.Constraints;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.route.Route;
import io.halite.planner.route.SourceCost;
import io.halite.planner.size.Size;
import io.halite.table.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The best indexes for some shapes within a budget, as changes to those that there are. */
final class WorkloadAdvice {
  /** Present indexes make way for others only if the workload then costs at most this share. */
  private static final double WORTH_REPLACING = 0.8;

  /**
   * For queries that were not seen: half as much again as for those that were, and at least this.
   */
  private static final double LEAST_SPECULATION = 16e6;

  /** A cube on speculation has few rows, or this share of the flat table's. */
  private static final double FEW_ROWS = 200_000;

  private static final double SPECULATIVE_SHARE = 0.05;

  /** It saves at least this share of what the unseen queries would cost on the source. */
  private static final double LEAST_SPECULATIVE_SAVING = 0.02;

  private final Site site;
  private final List<Shape> shapes;
  private final long budget;
  private final Stock stock;
  private final List<Want> wants = new ArrayList<>();
  private final List<LayoutProposal> present = new ArrayList<>();
  private final List<Proposal> proposed = new ArrayList<>();
  private final Map<Host, Proposals> hosts = new LinkedHashMap<>();
  private final Map<Proposal, Map<Want, Proposal.Reading>> readings = new HashMap<>();
  private final List<Advice> advice = new ArrayList<>();

  /** The layouts that some shape reads now, or could. */
  private final Set<Stock.Item> useful = new HashSet<>();

  WorkloadAdvice(Site site, List<Shape> shapes, long budget) {
    this.site = site;
    this.shapes = shapes;
    this.budget = budget;
    stock = new Stock(site);
  }

  /** With {@code adds} false, it only drops what is over the budget. */
  List<Advice> find(boolean adds) {
    List<Shape> open = new ArrayList<>();
    List<Shape> ofLookups = new ArrayList<>();
    Set<TableName> lookups = smallLookups();
    for (Shape shape : shapes) {
      Route.Choice current = shape.current;
      if (current != null) {
        current
            .reads()
            .forEach(
                read ->
                    useful.add(new Stock.Item(current.match().model().name(), read.layout().id())));
      }
      if (!isSettled(shape)) {
        (current == null && lookups.contains(shape.star.fact().name()) ? ofLookups : open)
            .add(shape);
      }
    }
    if (!ofLookups.isEmpty()) {
      skip(ofLookups, "they read only small lookup tables");
    }
    for (Placement placement : Placement.of(open, site, /* measures= */ true, this::skip)) {
      if (adds || !placement.isNew()) {
        site.attempt(
            () -> weigh(placement, adds),
            reason -> {
              skip(placement.shapes(), reason);
              placement
                  .model()
                  .model()
                  .indexPlan()
                  .layoutIds()
                  .forEach(id -> useful.add(new Stock.Item(placement.model().name(), id)));
            });
      }
    }
    if (adds) {
      stock.dropUnused(useful, shapes);
    }
    present.removeIf(layout -> !stock.keeps(Stock.Item.of(layout)));
    Set<Stock.Item> weighed = Set.copyOf(Lists.map(present, Stock.Item::of));
    stock.shrinkTo(budget, weighed);
    double room = (double) (budget - stock.bytesWithout(weighed));
    Selection selection = select(room);
    present.stream()
        .filter(layout -> !selection.taken().contains(layout))
        .map(Stock.Item::of)
        .forEach(stock::evict);
    write(selection, speculate(selection.taken(), room), adds);
    return advice;
  }

  /** The small tables that queries join to much larger ones. A model of each would be clutter. */
  private Set<TableName> smallLookups() {
    Set<TableName> names = new HashSet<>();
    for (Shape shape : shapes) {
      for (Star.Link link : shape.star.links()) {
        long rows = site.rows(link.table());
        if (rows <= SourceCost.QUICK_ROWS && rows * 2 < site.rows(shape.star.fact())) {
          names.add(link.table().name());
        }
      }
    }
    return names;
  }

  /** Whether no index could be of much use to it, or a person's is. */
  private boolean isSettled(Shape shape) {
    Route.Choice current = shape.current;
    if (current == null) {
      boolean selects =
          shape.question.first() != null || !Constraints.byColumn(shape.conjuncts()).isEmpty();
      return shape.isDetail() && (!selects || shape.factRows <= SourceCost.QUICK_ROWS);
    }
    ResolvedModel model = current.match().model();
    boolean quick =
        current.reads().stream().mapToDouble(read -> read.effort().rows()).sum()
            <= 2 * SourceCost.QUICK_ROWS;
    boolean advised =
        current.reads().stream()
            .anyMatch(read -> model.model().indexPlan().isAdvised(read.layout()));
    return (shape.isIndexed() || !site.isBuilt(model))
        && (advised ? !site.mayExtend(model.model()) : quick);
  }

  private void skip(List<Shape> some, String reason) {
    advice.add(Advice.skip(Shape.queries(some), reason));
  }

  /** Nothing is kept of a host that fails halfway. */
  private void weigh(Placement placement, boolean adds) {
    Host host = new Host(placement, site, /* readsData= */ true);
    List<Want> own = Lists.map(placement.shapes(), shape -> new Want(host, shape, site));
    Proposals proposals = new Proposals(host, own, site);
    proposed.addAll(adds ? proposals.forSeen() : List.of());
    boolean built = !placement.isNew() && site.isBuilt(placement.model());
    for (LayoutEntity layout : host.layouts()) {
      Size size = built ? Stock.built(site.version, placement.model().model(), layout.id()) : null;
      LayoutProposal existing = LayoutProposal.present(host, layout, size);
      if (own.stream().anyMatch(existing::covers)) {
        present.add(existing);
        useful.add(Stock.Item.of(existing));
      }
    }
    wants.addAll(own);
    hosts.put(host, proposals);
  }

  /** Adds to what there is, unless the budget is short and starting afresh does much better. */
  private Selection select(double room) {
    Selection adding = new Selection(wants, readings);
    present.forEach(adding::take);
    boolean fits = !site.mandate.ownsBudget() || Selection.bytes(adding.taken()) <= room;
    adding.fill(
        proposed,
        site.mandate.ownsBudget() ? room : room + Selection.bytes(adding.taken()),
        Selection.LEAST_SAVING);
    List<LayoutProposal> advised = Lists.filter(present, LayoutProposal::isAdvised);
    if (!site.mandate.ownsBudget() || advised.isEmpty() || (fits && !adding.isCramped())) {
      return adding;
    }
    Selection afresh = new Selection(wants, readings);
    present.stream().filter(layout -> !layout.isAdvised()).forEach(afresh::take);
    afresh.fill(Lists.concat(advised, proposed), room, Selection.LEAST_SAVING);
    for (LayoutProposal layout : advised) {
      if (!afresh.taken().contains(layout)
          && Selection.bytes(Lists.concat(afresh.taken(), List.of(layout))) <= room) {
        afresh.take(layout);
      }
    }
    return fits && afresh.cost() > adding.cost() * WORTH_REPLACING ? adding : afresh;
  }

  private static boolean isNewLayout(Proposal proposal) {
    return proposal instanceof LayoutProposal layout && !layout.exists;
  }

  /** Cubes for the neighbours of the queries, in the models that are to be built anyway. */
  private List<Proposal> speculate(List<Proposal> chosen, double room) {
    List<Proposal> all = new ArrayList<>(chosen);
    double spent = Selection.bytes(chosen);
    double limit = Math.min(room, spent + Math.max(LEAST_SPECULATION, spent / 2));
    hosts.forEach(
        (host, proposals) -> {
          if (chosen.stream()
              .anyMatch(proposal -> isNewLayout(proposal) && proposal.host().equals(host))) {
            List<Want> neighbours = proposals.neighbours();
            Selection selection = new Selection(neighbours, new HashMap<>());
            double least =
                Math.max(Selection.LEAST_SAVING, selection.cost() * LEAST_SPECULATIVE_SAVING);
            all.forEach(selection::take);
            double mostRows =
                Math.max(FEW_ROWS, (double) host.sizes().flatRows() * SPECULATIVE_SHARE);
            selection.fill(proposals.forNeighbours(neighbours, mostRows), limit, least);
            all.addAll(selection.taken().subList(all.size(), selection.taken().size()));
          }
        });
    return all.subList(chosen.size(), all.size());
  }

  private void write(Selection selection, List<Proposal> speculative, boolean adds) {
    double scanned =
        Math.max(
            1, shapes.stream().mapToDouble(shape -> shape.query.runs() * shape.rowsNow()).sum());
    Statements statements = new Statements(site);
    Map<String, List<Shape>> extended = new LinkedHashMap<>();
    Map<String, List<Shape>> stale = new LinkedHashMap<>();
    Set<Want> served = new HashSet<>();
    selection
        .assignments()
        .forEach(
            (proposal, own) -> {
              served.addAll(own);
              List<Shape> theirs = Lists.map(own, want -> want.shape);
              if (proposal instanceof LayoutProposal layout && layout.exists) {
                theirs.forEach(shape -> noteIfStale(shape, layout.host().placement.model(), stale));
                return;
              }
              double saved =
                  own.stream()
                      .mapToDouble(
                          want ->
                              want.weight
                                  * Math.max(
                                      0,
                                      want.shape.rowsNow()
                                          - requireNonNull(selection.readings(proposal).get(want))
                                              .rows()))
                      .sum();
              String reason =
                  theirs.stream().allMatch(Shape::isIndexed)
                      ? "the queries read a larger or less well sorted layout"
                      : "the queries read the source";
              statements.add(
                  proposal,
                  reason,
                  theirs,
                  new Advice.Effect(proposal.size(), Math.round(saved), saved / scanned));
              if (isNewLayout(proposal)) {
                extended
                    .computeIfAbsent(proposal.host().name(), absent -> new ArrayList<>())
                    .addAll(theirs);
              }
            });
    for (Proposal proposal : speculative) {
      statements.add(
          proposal,
          "it serves queries that combine the dimensions and measures of these in other ways",
          List.of(),
          new Advice.Effect(proposal.size(), 0, 0));
    }
    advice.addAll(statements.written());
    advice.addAll(stock.drops(extended.keySet()));
    if (adds) {
      shapes.stream()
          .filter(shape -> shape.current != null && isSettled(shape))
          .forEach(
              shape -> noteIfStale(shape, requireNonNull(shape.current).match().model(), stale));
      writeBuilds(extended, stale);
      writeUnserved(
          Lists.filter(wants, want -> !served.contains(want) && want.shape.current == null),
          selection);
    }
  }

  private void noteIfStale(Shape shape, ResolvedModel model, Map<String, List<Shape>> stale) {
    if (!shape.isIndexed()
        && site.mandate.edits().test(model.model())
        && !site.isFrozen(model.model())
        && !site.isBuilt(model)) {
      stale.computeIfAbsent(model.name(), absent -> new ArrayList<>()).add(shape);
    }
  }

  private void writeBuilds(Map<String, List<Shape>> extended, Map<String, List<Shape>> stale) {
    for (String model : Sets.union(extended.keySet(), stale.keySet())) {
      List<Shape> theirs =
          Lists.concat(
              extended.getOrDefault(model, List.of()), stale.getOrDefault(model, List.of()));
      String reason =
          extended.containsKey(model)
              ? "it has new indexes"
              : "it has indexes or rows that are not built";
      advice.add(Advice.build(model, reason, Shape.queries(theirs), -1));
    }
  }

  private void writeUnserved(List<Want> unserved, Selection selection) {
    Map<String, List<Shape>> byReason = new LinkedHashMap<>();
    for (Want want : unserved) {
      boolean helpful =
          proposed.stream()
              .map(proposal -> selection.readings(proposal).get(want))
              .anyMatch(reading -> reading != null && reading.cost() < want.sourceCost / 2);
      String reason =
          helpful
              ? "the index that would serve does not fit the budget"
              : want.ofCube == null && want.ofTable == null
                  ? SmallestChange.UNSTORABLE
                  : "no index would be much quicker than the source";
      byReason.computeIfAbsent(reason, absent -> new ArrayList<>()).add(want.shape);
    }
    byReason.forEach((reason, same) -> skip(same, reason));
  }
}
