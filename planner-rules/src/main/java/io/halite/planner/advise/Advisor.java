package io.halite.planner.advise;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr.Literal;
import io.halite.planner.Planner;
import io.halite.planner.PreparedQuery;
import io.halite.planner.logical.Lists;
import io.halite.sql.AnalyzedQuery;
import io.halite.storage.Storage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Is shown some queries, and says which indexes they should have. One thread may use it. */
public final class Advisor {
  /**
   * With no budget, indexes may take this share of the files that the queries read, and at least so
   * much.
   */
  private static final int SOURCE_SHARE = 4;

  private static final long LEAST_DEFAULT_BUDGET = 100_000_000;

  private final Site site;
  private final List<Shape> shapes = new ArrayList<>();

  /** The caller holds a lease on the version. */
  public Advisor(
      Planner planner,
      Storage storage,
      CatalogVersion version,
      Execution execution,
      Mandate mandate) {
    site = new Site(planner, storage, version, execution, mandate);
  }

  /** Plans a query as if to run it, and fails as that would. */
  public void observe(
      WorkloadQuery query, AnalyzedQuery analyzed, List<Literal> parameters, long nowMicros) {
    site.execution.checkCancelled();
    List<Shape> found = new ArrayList<>();
    PreparedQuery prepared =
        site.planner.prepare(analyzed, site.version, query.zone(), /* useIndexes= */ true);
    site.planner.watch(
        prepared,
        site.version,
        site.scans.again(),
        parameters,
        nowMicros,
        router -> new ShapeRecorder(router, query, site, found));
    shapes.addAll(found);
  }

  public long defaultBudget() {
    long bytes =
        shapes.stream()
            .flatMap(shape -> shape.star.tables().stream())
            .map(site::definition)
            .distinct()
            .flatMap(table -> site.scans.files(table).stream())
            .mapToLong(file -> file.version().size())
            .sum();
    return Math.max(Math.max(LEAST_DEFAULT_BUDGET, bytes / SOURCE_SHARE), bytesInUse());
  }

  /** What the advisor's indexes take now. */
  public long bytesInUse() {
    return new Stock(site).bytesWithout(Set.of());
  }

  /**
   * The statements that save the queries most, after which the advisor's indexes fit the budget.
   */
  public List<Advice> advise(long budget) {
    return inOrder(new WorkloadAdvice(site, shapes, budget).find(/* adds= */ true));
  }

  /**
   * The drops that bring the advisor's indexes within a budget at the least loss to the queries.
   */
  public List<Advice> trim(long budget) {
    return Lists.filter(
        inOrder(new WorkloadAdvice(site, shapes, budget).find(/* adds= */ false)),
        advice ->
            advice.action() == Advice.Action.DROP_INDEX
                || advice.action() == Advice.Action.DROP_MODEL);
  }

  /** The least that serves the queries. With no budget it reads no data, and gives no estimates. */
  public List<Advice> smallestChange(@Nullable Long budget) {
    return inOrder(new SmallestChange(site, budget).find(shapes));
  }

  /** By kind, and within a kind those that save most first. */
  private static List<Advice> inOrder(List<Advice> advice) {
    return advice.stream()
        .sorted(
            Comparator.comparing(Advice::action)
                .thenComparingLong(each -> each.effect() == null ? 0 : -each.effect().savedRows()))
        .toList();
  }
}
