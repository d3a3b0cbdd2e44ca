package io.halite.planner;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr.Literal;
import io.halite.engine.expr.Simplifier;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Select;
import io.halite.planner.lower.Lowering;
import io.halite.planner.lower.Routing;
import io.halite.planner.lower.Scans;
import io.halite.planner.match.MatchProgram;
import io.halite.planner.match.Matches;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.Models;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.route.CubeStates;
import io.halite.planner.route.Router;
import io.halite.planner.size.SizeEstimator;
import io.halite.planner.translate.RelTranslator;
import io.halite.planner.translate.RowFilters;
import io.halite.sql.AnalyzedQuery;
import io.halite.storage.Storage;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Plans the queries of one database. Any thread may use it. */
public final class Planner {
  private static final String MODEL_HINT = "MODEL";

  private final Storage storage;
  private final Models models = new Models();
  private final CubeStates states;
  private final SizeEstimator sizes;

  public Planner(Storage storage) {
    this.storage = storage;
    this.states = new CubeStates(storage, models);
    this.sizes = new SizeEstimator(storage, SizeEstimator.Limits.DEFAULT);
  }

  public SizeEstimator sizes() {
    return sizes;
  }

  /** The database's models, resolved once for each version of the definitions. */
  public Models models() {
    return models;
  }

  /** Does all the work that depends on neither the parameters' values nor the files. */
  public PreparedQuery prepare(
      AnalyzedQuery query, CatalogVersion version, ZoneId zone, boolean useIndexes) {
    return prepare(query, version, zone, useIndexes, /* fenced= */ false);
  }

  private PreparedQuery prepare(
      AnalyzedQuery query,
      CatalogVersion version,
      ZoneId zone,
      boolean useIndexes,
      boolean fenced) {
    List<String> hinted = Lists.map(hintedModels(query), name -> version.requireModel(name).name());
    MatchProgram program = useIndexes ? new MatchProgram(candidates(query, hinted, version)) : null;
    RelTranslator translator =
        new RelTranslator(zone, program == null ? RelTranslator.NO_RULES : program, fenced);
    Select select = translator.translate(query.rel());
    if (translator.rowFilters().needFences()) {
      return prepare(query, version, zone, useIndexes, /* fenced= */ true);
    }
    Matches matches =
        program == null
            ? Matches.NONE
            : program.finish(query.rel(), select, translator.ids(), !hinted.isEmpty());
    return new PreparedQuery(
        select, matches, useIndexes, translator.rowFilters().checked(), query.attributes());
  }

  private List<ResolvedModel> candidates(
      AnalyzedQuery query, List<String> hinted, CatalogVersion version) {
    List<ResolvedModel> usable = new ArrayList<>();
    for (ResolvedModel model : models.usable(version)) {
      if (query.tables().contains(model.fact().table().name())
          && (hinted.isEmpty() || hinted.contains(model.name()))) {
        usable.add(model);
      }
    }
    return usable;
  }

  /** Routes and lowers a query over the catalog's tables only so that something can watch that. */
  public void watch(
      PreparedQuery query,
      CatalogVersion version,
      Scans scans,
      List<Literal> parameters,
      long nowMicros,
      Function<Router, Routing> watcher) {
    Binding run = new Binding(query, version, states, scans, parameters, nowMicros);
    Lowering.lower(
        query.select, scans, watcher.apply(run.newRouter()), expr -> Simplifier.bind(expr, run));
  }

  /** As {@link CubeStates#isBuilt}. */
  public boolean isBuilt(ResolvedModel model, CatalogVersion version, Scans scans) {
    return states.isBuilt(model, version, scans);
  }

  /** For VERIFY MODEL, from the files as they are now. */
  public SegmentContents segmentContents(
      DataModel definition, LayoutEntity layout, CatalogVersion version) {
    ResolvedModel model = models.resolve(definition, version);
    Scans scans = new Scans(storage, version, List.of(), Scans.OtherTables.NONE);
    Freshness freshness =
        new Freshness(model, version.dataflow(model.name()), scans::files, storage);
    freshness.requireCompared();
    return new SegmentContents(
        model,
        layout,
        freshness,
        scans,
        storage,
        select -> {
          PreparedQuery query =
              new PreparedQuery(
                  select, Matches.NONE, /* usesIndexes= */ false, List.of(), List.of());
          // A model's expressions have no parameters, and never ask for the time.
          return query
              .templates
              .bind(new Binding(query, version, states, scans.again(), List.of(), 0))
              .plan();
        });
  }

  public static List<String> hintedModels(AnalyzedQuery query) {
    List<String> names = new ArrayList<>(0);
    for (AnalyzedQuery.Hint hint : query.hints()) {
      if (hint.name().equals(MODEL_HINT)) {
        names.addAll(hint.arguments());
      }
    }
    return names;
  }

  /**
   * Looks at the source files, chooses layouts and orders joins.
   *
   * @param version one with the definitions that the query was prepared under
   * @param parameters the user's, then the lifted literals, then the attributes
   * @param nowMicros when the statement started
   */
  public BoundQuery bind(
      PreparedQuery query,
      CatalogVersion version,
      List<Literal> parameters,
      long nowMicros,
      Scans.OtherTables otherTables) {
    Scans scans =
        new Scans(storage, version, query.usesIndexes ? version.indexes() : List.of(), otherTables);
    Binding run = new Binding(query, version, states, scans, parameters, nowMicros);
    for (int i = 0; i < query.checkedFilters.size(); i++) {
      RowFilters.check(Simplifier.bind(query.checkedFilters.get(i), run));
    }
    return query.templates.bind(run);
  }
}
