package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.session.PlanCache.Found;
import io.halite.session.result.Result;
import io.halite.sql.statement.Statement;
import io.halite.type.Column;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Sends a statement to the code that runs it. A query whose plan is cached is not even parsed. */
final class Dispatcher {
  private Dispatcher() {}

  static Result run(Request request) {
    return HiveSchemas.addingMissingTables(request, Dispatcher::runOnce);
  }

  /** The columns of a report that takes work to make; none for any other command. */
  static List<Column> reportColumns(Statement statement) {
    if (statement instanceof Statement.Explain) {
      return ExplainCommand.COLUMNS;
    } else if (statement instanceof Statement.ExplainBuild) {
      return ExplainBuildCommand.COLUMNS;
    } else if (statement instanceof Statement.Advise) {
      return AdviseCommand.COLUMNS;
    } else if (statement instanceof Statement.VerifyQuery
        || statement instanceof Statement.VerifyModel) {
      return VerifyCommands.COLUMNS;
    }
    return List.of();
  }

  private static Result runOnce(Request request) {
    Queries queries = new Queries(request);
    Lease lease = request.catalog().lease();
    Statement statement;
    try {
      CatalogVersion version = lease.version();
      PlanCache.Entry cached = queries.cached(version);
      if (cached != null) {
        return start(request, queries, cached, Found.PLAN, lease);
      }
      PlanCache.Entry assembled =
          recordingFailure(request, () -> queries.prepareFromPhrases(version));
      if (assembled != null) {
        return start(request, queries, assembled, Found.PHRASES, lease);
      }
      statement = queries.parse();
      if (statement instanceof Statement.Query query) {
        PlanCache.Entry plan = recordingFailure(request, () -> queries.prepare(query, version));
        return start(request, queries, plan, Found.NOTHING, lease);
      }
    } catch (RuntimeException | Error failure) {
      lease.close();
      throw failure;
    }
    // A command must not hold the old version, or its commit could not remove that one's files.
    lease.close();
    return new Authorization(request, request.catalog().current())
        .run(statement.need(), () -> command(request, queries, statement));
  }

  private static Result start(
      Request request, Queries queries, PlanCache.Entry plan, Found found, Lease lease) {
    return plan.secrecy() == Secrecy.NONE
        ? RunningQuery.start(request, queries, plan, found, lease)
        : plan.secrecy().run(() -> RunningQuery.start(request, queries, plan, found, lease));
  }

  private static <T extends @Nullable Object> T recordingFailure(
      Request request, Supplier<T> planning) {
    try {
      return planning.get();
    } catch (RuntimeException | Error failure) {
      QueryRecord record = new QueryRecord(request, Found.NOTHING, Secrecy.NONE);
      record.finish(0, failure);
      request.session().record(record);
      throw failure;
    }
  }

  private static Result command(Request request, Queries queries, Statement statement) {
    Catalog catalog = request.catalog();
    if (statement instanceof Statement.Explain explain) {
      return ExplainCommand.run(request, queries, explain);
    } else if (statement instanceof Statement.ExplainBuild explain) {
      return ExplainBuildCommand.run(request, explain);
    } else if (statement instanceof Statement.Advise advise) {
      return AdviseCommand.run(request, queries, advise);
    } else if (statement instanceof Statement.VerifyQuery verify) {
      return VerifyCommands.query(request, queries, verify.query());
    } else if (statement instanceof Statement.VerifyModel verify) {
      return VerifyCommands.model(request, verify.model());
    } else if (statement instanceof Statement.BuildModel build) {
      return JobCommands.build(request, build);
    } else if (statement instanceof Statement.MergeSegments merge) {
      return JobCommands.merge(request, merge);
    } else if (statement instanceof Statement.ChangeSegments change) {
      return JobCommands.change(request, change);
    } else if (statement instanceof Statement.CancelJob cancel) {
      return JobCommands.cancel(request, cancel.id());
    } else if (statement instanceof Statement.RetryJob retry) {
      return JobCommands.retry(request, retry);
    } else if (statement instanceof Statement.BuildIndex build) {
      return IndexCommands.build(request, build.name());
    } else if (statement instanceof Statement.CreateIndex create) {
      IndexCommands.create(request, create);
    } else if (statement instanceof Statement.Copy copy) {
      return CopyCommand.run(request, queries, copy);
    } else if (statement instanceof Statement.Backup backup) {
      return BackupCommand.run(request, backup.folder());
    } else if (statement instanceof Statement.Show show) {
      return ShowCommands.list(request, show.listing());
    } else if (statement instanceof Statement.ShowCreateModel show) {
      return ShowCommands.model(catalog.current(), show.model());
    } else if (statement instanceof Statement.ShowCreateRelation show) {
      return ShowCommands.relation(catalog.current(), show, catalog.folder());
    } else if (statement instanceof Statement.Describe describe) {
      return ShowCommands.describe(request, describe.name());
    } else if (statement instanceof Statement.SetOption set) {
      request.session().set(set.name(), set.value());
    } else if (statement instanceof Statement.Forced forced) {
      Definitions.change(request, forced.edit(), /* force= */ true);
    } else {
      Definitions.change(request, statement, /* force= */ false);
    }
    return Result.NONE;
  }
}
