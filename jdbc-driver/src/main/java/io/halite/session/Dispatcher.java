package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Lease;
import io.halite.model.ModelDefinition;
import io.halite.planner.model.FrozenRows;
import io.halite.session.PlanCache.Found;
import io.halite.sql.statement.Statement;
import io.halite.table.ExternalTable;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Sends a statement to the code that runs it. A query whose plan is cached is not even parsed. */
final class Dispatcher {
  private Dispatcher() {}

  static Result run(Request request) {
    return HiveSchemas.findingNewTables(request.session(), () -> runOnce(request));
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
    return plan.secrecy().run(() -> RunningQuery.start(request, queries, plan, found, lease));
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
      define(request, forced.edit(), /* force= */ true);
    } else {
      define(request, statement, /* force= */ false);
    }
    return Result.NONE;
  }

  /** Files are read before the commit, so that a slow inference holds up no other writer. */
  private static void define(Request request, Statement statement, boolean force) {
    Database database = request.database();
    database.catalog().checkWritable();
    KeptTableCommands kept =
        new KeptTableCommands(request, edit -> commit(request, statement, edit, force));
    if (statement instanceof Statement.CreateTable create && create.format().isKept()) {
      kept.create(create);
      return;
    }
    if (statement instanceof Statement.RefreshTable refresh) {
      ExternalTable table = database.catalog().current().table(refresh.name()).orElse(null);
      if (table != null && table.format().isKept()) {
        kept.refresh(table, refresh.force());
        return;
      }
    }
    UnaryOperator<CatalogVersion> edit;
    if (statement instanceof Statement.CreateTable create) {
      edit =
          RelationCommands.createTable(
              database,
              database.catalog().current(),
              create,
              FileRoots.of(request.session()),
              request.execution());
    } else if (statement instanceof Statement.RefreshTable refresh) {
      edit = RelationCommands.refreshTable(database, refresh.name());
    } else if (statement instanceof Statement.CreateHiveSchema create) {
      edit = HiveSchemas.create(request.session(), create);
    } else if (statement instanceof Statement.RefreshSchema refresh) {
      edit = HiveSchemas.refresh(database, refresh.name());
    } else if (statement instanceof Statement.ChangeAccess access) {
      edit = GrantCommands.edit(request, access.change());
    } else {
      edit = version -> edit(request, version, statement);
    }
    boolean refreshesByForce = statement instanceof Statement.RefreshTable table && table.force();
    commit(request, statement, edit, force || refreshesByForce);
  }

  private static void commit(
      Request request, Statement statement, UnaryOperator<CatalogVersion> edit, boolean force) {
    CatalogVersion committed =
        request
            .catalog()
            .commit(
                version -> {
                  // A revocation may have been committed meanwhile.
                  new Authorization(request, version).checkRights(statement.need());
                  CatalogVersion edited = edit.apply(version);
                  Identity identity = request.session().identity();
                  if (identity != null && !(statement instanceof Statement.RefreshTable)) {
                    edited = identity.roots().confine(version, edited);
                  }
                  return FrozenRows.guard(version, StreamTables.guard(version, edited), force);
                });
    request.database().ingestion().notice(committed);
  }

  /** Runs under the writer's lock, so that what a statement checks still holds when it commits. */
  static CatalogVersion edit(Request request, CatalogVersion version, Statement statement) {
    if (statement instanceof Statement.CreateSchema create) {
      return SchemaCommands.create(version, create);
    } else if (statement instanceof Statement.DropSchema drop) {
      return SchemaCommands.drop(version, drop);
    } else if (statement instanceof Statement.CreateView create) {
      return RelationCommands.createView(request.session(), version, create);
    } else if (statement instanceof Statement.DropRelation drop) {
      return RelationCommands.drop(version, drop);
    } else if (statement instanceof Statement.CreateModel create) {
      return ModelCommands.create(version, create.definition(), create.ifExists());
    } else if (statement instanceof Statement.CreateModelFromFile create) {
      ModelDefinition definition =
          ModelCommands.read(create.path(), request.database().folder().getFileSystem());
      return ModelCommands.create(version, definition, create.ifExists());
    } else if (statement instanceof Statement.AlterModel alter) {
      return ModelCommands.alter(version, alter);
    } else if (statement instanceof Statement.DropIndex drop) {
      return IndexCommands.drop(version, drop);
    } else if (statement instanceof Statement.DropModel drop) {
      return ModelCommands.drop(version, drop);
    }
    throw new IllegalStateException("Nothing runs " + statement.getClass().getSimpleName());
  }
}
