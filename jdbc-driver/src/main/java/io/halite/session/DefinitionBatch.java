package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.planner.model.FrozenRows;
import io.halite.sql.parser.StatementParser;
import io.halite.sql.statement.Statement;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/**
 * Schemas, tables of files, and models that are committed together or not at all. It has every
 * right, as any program has that opens the folder.
 */
public final class DefinitionBatch implements AutoCloseable {
  private final Session session;
  private final List<UnaryOperator<CatalogVersion>> edits = new ArrayList<>();
  private CatalogVersion pending;

  public DefinitionBatch(Path folder) {
    session = Session.open(folder, Map.of());
    pending = session.database().catalog().current();
  }

  /** The definitions as they would be after a commit. */
  public CatalogVersion pending() {
    return pending;
  }

  /** Checks a CREATE statement as running it would. One that fails leaves the batch as it was. */
  public void add(String sql) {
    UnaryOperator<CatalogVersion> edit = edit(StatementParser.parse(sql));
    pending = edit.apply(pending);
    edits.add(edit);
  }

  private UnaryOperator<CatalogVersion> edit(Statement statement) {
    if (statement instanceof Statement.CreateSchema create) {
      return version -> SchemaCommands.create(version, create);
    }
    if (statement instanceof Statement.CreateTable create && !create.format().isKept()) {
      return RelationCommands.createTable(
          session.database(), pending, create, null, session.newExecution());
    }
    if (statement instanceof Statement.CreateModel create) {
      return version -> ModelCommands.create(version, create.definition(), create.ifExists());
    }
    throw new IllegalArgumentException("A batch cannot hold " + statement);
  }

  /** Applies the statements to the latest version, which another writer may have changed. */
  public void commit() {
    session
        .database()
        .catalog()
        .commit(
            latest -> {
              CatalogVersion edited = latest;
              for (UnaryOperator<CatalogVersion> edit : edits) {
                edited = edit.apply(edited);
              }
              return FrozenRows.guard(
                  latest,
                  StreamTables.guard(latest, edited),
                  /* force= */ false,
                  session.database().storage());
            });
  }

  @Override
  public void close() {
    session.close();
  }
}
