package io.halite.planner.advise;

import static java.util.Objects.requireNonNull;

import io.halite.access.Target;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Source;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.Policies;
import io.halite.planner.Planner;
import io.halite.planner.PreparedQuery;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Scans;
import io.halite.planner.model.CatalogTables;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.Segment;
import io.halite.sql.AnalyzedQuery;
import io.halite.sql.parser.Tokens;
import io.halite.sql.validate.QueryAnalyzer;
import io.halite.storage.Storage;
import io.halite.storage.scan.TableStatistics;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** The database as one piece of advice sees it: one version, and one listing of each table. */
final class Site {
  final Planner planner;
  final CatalogVersion version;
  final Scans scans;
  final Execution execution;
  final Mandate mandate;

  Site(
      Planner planner,
      Storage storage,
      CatalogVersion version,
      Execution execution,
      Mandate mandate) {
    this.planner = planner;
    this.version = version;
    this.execution = execution;
    this.mandate = mandate;
    scans = new Scans(storage, version, version.indexes(), Site::noRows);
  }

  private static Source noRows(TableName name, CatalogVersion version) {
    throw ErrorCode.NOT_SUPPORTED.error("it reads the system table " + name);
  }

  ExternalTable definition(Relation.Table table) {
    return version.table(table.name()).orElseThrow();
  }

  TableStatistics statistics(Relation.Table table) {
    return scans.locate(table).statistics().get();
  }

  long rows(Relation.Table table) {
    return statistics(table).rows();
  }

  /** A rough count of a column's values, which reads no data. */
  long distinct(Relation.Table table, int columnId) {
    int position = columnId - table.columns().get(0).index();
    List<TableStatistics.ColumnStatistics> columns = statistics(table).columns();
    return Math.max(1, position < columns.size() ? columns.get(position).distinct() : rows(table));
  }

  boolean isFrozen(DataModel model) {
    return version.dataflow(model.name()).segments().stream().anyMatch(Segment::frozen);
  }

  boolean hasGrants(DataModel model) {
    Target target = Target.ofModel(model.name());
    return version.access().grants().stream().anyMatch(grant -> grant.target().equals(target));
  }

  /**
   * A grant on a model opens every column that the model reads, and a new index would lack the rows
   * that are frozen or past their retention.
   */
  boolean mayExtend(DataModel model) {
    Policies policies = model.definition().policies();
    return mandate.edits().test(model)
        && !hasGrants(model)
        && !isFrozen(model)
        && policies.retention() == null
        && policies.freezeAfter() == null;
  }

  boolean isBuilt(ResolvedModel model) {
    return planner.isBuilt(model, version, scans);
  }

  String sql(TableName table) {
    String name = Tokens.quoteIfNeeded(table.name());
    return Names.same(table.schema(), mandate.schema())
        ? name
        : Tokens.quoteIfNeeded(table.schema()) + "." + name;
  }

  /** The one row of a query of counts, from the source. */
  long[] count(String sql, ZoneId zone) {
    AnalyzedQuery query = new QueryAnalyzer(new CatalogTables(version)).analyze(sql);
    PreparedQuery prepared = planner.prepare(query, version, zone, /* useIndexes= */ false);
    long[] counts = new long[query.columns().size()];
    PlanRunner.forEach(
        planner.bind(prepared, version, List.of(), 0, Site::noRows).plan(),
        execution,
        batch -> Arrays.setAll(counts, i -> (Long) requireNonNull(batch.column(i).get(0))));
    return counts;
  }

  /**
   * Runs a step that concerns only some queries, and gives its failure to them alone. Returns
   * whether it succeeded.
   */
  boolean attempt(Runnable step, Consumer<String> onFailure) {
    try {
      step.run();
      return true;
    } catch (HaliteException failure) {
      execution.checkCancelled();
      onFailure.accept(String.valueOf(failure.getMessage()));
      return false;
    }
  }
}
