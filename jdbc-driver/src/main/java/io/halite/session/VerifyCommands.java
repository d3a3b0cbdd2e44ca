package io.halite.session;

import static io.halite.session.result.Columns.text;

import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.engine.plan.Plan;
import io.halite.error.ErrorCode;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.planner.BoundQuery;
import io.halite.planner.Planner;
import io.halite.planner.SegmentContents;
import io.halite.planner.lower.Scans;
import io.halite.planner.model.ModelResolver;
import io.halite.planner.model.ModelSql;
import io.halite.segment.Dataflow;
import io.halite.session.result.Result;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.statement.Statement;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.table.Names;
import io.halite.type.Column;
import io.halite.verify.Verdict;
import io.halite.verify.Verdict.Outcome;
import io.halite.verify.Verifier;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** VERIFY, for a query or for each layout of a model. */
final class VerifyCommands {
  static final List<Column> COLUMNS =
      List.of(text("subject"), text("outcome"), text("answered_by"), text("detail"));

  private VerifyCommands() {}

  static Result query(Request request, Queries queries, Statement.Query query) {
    try (Lease lease = request.catalog().lease()) {
      // An invalid query is the user's error, not a pair of errors that agree.
      Secrecy secrecy = queries.secrecy(queries.analyze(query, lease.version()), lease.version());
      Function<Boolean, BoundQuery> binder =
          indexes ->
              queries.bindAfresh(queries.analyze(query, lease.version()), lease.version(), indexes);
      // The detail quotes errors.
      return secrecy
          .run(
              () ->
                  Result.of(
                      COLUMNS,
                      List.of(
                          compare(
                              request,
                              lease.version(),
                              "query",
                              binder,
                              verifier -> Optional.empty()))))
          .keeping(column -> secrecy == Secrecy.NONE || !column.equals("detail"));
    }
  }

  /** Each layout answers the query that it precomputes, in a catalog that has no other layout. */
  static Result model(Request request, String name) {
    try (Lease lease = request.catalog().lease()) {
      CatalogVersion version = lease.version();
      DataModel model = version.requireModel(name);
      // If its tables no longer fit it, this error names the part. A layout's query would not.
      ModelResolver.resolve(model, version);
      List<List<@Nullable Object>> rows = new ArrayList<>();
      for (LayoutEntity layout : model.indexPlan().layouts()) {
        CatalogVersion alone = withOnly(version, model, layout);
        // The database's planner must not remember a version that was never committed.
        Planner planner = new Planner(request.database().storage());
        AnalyzedQuery query =
            new QueryAnalyzer(new Namespace(alone)).analyze(ModelSql.query(model, layout));
        ZoneId zone = model.definition().timeZone();
        rows.add(
            compare(
                request,
                alone,
                "layout "
                    + layout.id()
                    + " ("
                    + CatalogRows.names(model, layout.dimensions())
                    + ")",
                indexes ->
                    planner.bind(
                        planner.prepare(query, alone, zone, indexes),
                        alone,
                        List.of(),
                        request.startMicros(),
                        Scans.OtherTables.NONE),
                verifier -> bySegment(verifier, planner.segmentContents(model, layout, alone))));
      }
      return Result.of(COLUMNS, rows);
    }
  }

  /** A total over all segments would not show a row that is stored in the wrong one. */
  private static Optional<Verdict> bySegment(Verifier verifier, SegmentContents contents) {
    return contents.isEmpty()
        ? Optional.empty()
        : Optional.of(verifier.compare(contents::inIndex, contents::inSource))
            .filter(verdict -> verdict.outcome() == Outcome.DIFFERENT);
  }

  /** {@code closerLook} may find a difference in an index whose answer showed none. */
  private static List<@Nullable Object> compare(
      Request request,
      CatalogVersion version,
      String subject,
      Function<Boolean, BoundQuery> binder,
      Function<Verifier, Optional<Verdict>> closerLook) {
    Attempts attempts = new Attempts(request, version);
    @Nullable String[] answeredBy = new String[1];
    Supplier<Plan> withIndexes =
        () -> {
          BoundQuery bound = attempts.note(binder.apply(true));
          answeredBy[0] = bound.answeredBy().label();
          return bound.plan();
        };
    Verdict verdict =
        attempts.run(
            () -> {
              Verifier verifier = new Verifier(request.execution());
              Verdict found = verifier.compare(withIndexes, () -> binder.apply(false).plan());
              if (found.outcome() != Outcome.DIFFERENT && !attempts.layouts().isEmpty()) {
                found = closerLook.apply(verifier).orElse(found);
              }
              if (attempts.hasFoundDamage()) {
                throw ErrorCode.DATA_CORRUPTED.error(found.detail());
              }
              return found;
            });
    return Result.row(
        subject,
        Names.fold(verdict.outcome().name()),
        answeredBy[0],
        verdict.detail() + damage(request, version));
  }

  private static String damage(Request request, CatalogVersion version) {
    Set<String> damaged = request.database().storage().damagedFiles();
    boolean any =
        !damaged.isEmpty()
            && version.models().stream()
                .flatMap(model -> version.dataflow(model.name()).allFiles().stream())
                .anyMatch(file -> damaged.contains(file.path()));
    return any ? "; damaged index files are left out until BUILD MODEL repairs them" : "";
  }

  private static CatalogVersion withOnly(
      CatalogVersion version, DataModel model, LayoutEntity layout) {
    CatalogVersion alone = version;
    for (DataModel other : version.models()) {
      alone = other.id().equals(model.id()) ? alone : alone.withoutModel(other.name());
    }
    Dataflow built = version.dataflow(model.name());
    return alone.withDataflow(model.name(), built.retainingLayouts(Set.of(layout.id())));
  }
}
