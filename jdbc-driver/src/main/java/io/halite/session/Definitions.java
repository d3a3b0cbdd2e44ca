package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.model.ModelDefinition;
import io.halite.planner.model.FrozenRows;
import io.halite.sql.statement.Statement;
import io.halite.table.ExternalTable;
import java.util.function.UnaryOperator;

/** Runs the statements that change definitions or grants, each as one commit. */
final class Definitions {
  private Definitions() {}

  /** Files are read before the commit, so that a slow inference holds up no other writer. */
  static void change(Request request, Statement statement, boolean force) {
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
                  return FrozenRows.guard(
                      version,
                      StreamTables.guard(version, edited),
                      force,
                      request.database().storage());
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
