package io.halite.session;

import io.halite.catalog.Catalog;
import io.halite.catalog.CatalogVersion;
import io.halite.catalog.Claim;
import io.halite.catalog.Lease;
import io.halite.catalog.Workspace;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.segment.KeptRows;
import io.halite.sql.statement.Statement.CreateTable;
import io.halite.storage.Storage;
import io.halite.storage.connector.Connectors;
import io.halite.storage.ingest.Compactor;
import io.halite.storage.ingest.EventSample;
import io.halite.storage.ingest.KeptStore;
import io.halite.storage.ingest.Log;
import io.halite.storage.ingest.Rejects;
import io.halite.storage.ingest.SnapshotConnector;
import io.halite.storage.kept.KeptListings;
import io.halite.storage.kept.Meeting;
import io.halite.storage.scan.Inferred;
import io.halite.table.ExternalTable;
import io.halite.table.Locations;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** CREATE and REFRESH for the tables whose rows the database keeps: snapshots and streams. */
final class KeptTableCommands {
  private static final long WAIT_NANOS = Duration.ofMillis(10).toNanos();

  /** A connection with a user can send no other part of the environment to another machine. */
  private static final String SHARED_VARIABLES = "HALITE_SOURCE_";

  private final boolean hasUser;
  private final Catalog catalog;
  private final Storage storage;
  private final Execution execution;
  private final Consumer<UnaryOperator<CatalogVersion>> commit;

  /** {@code commit} makes an edit under the checks that every definition gets. */
  KeptTableCommands(Request request, Consumer<UnaryOperator<CatalogVersion>> commit) {
    hasUser = request.session().identity() != null;
    catalog = request.catalog();
    storage = request.database().storage();
    execution = request.execution();
    this.commit = commit;
  }

  void create(CreateTable statement) {
    Locations.refusePassword(statement.location());
    statement.options().forEach(this::checkVariable);
    CatalogVersion version = catalog.current();
    if (RelationCommands.keepsExisting(version, statement)) {
      return;
    }
    ExternalTable table =
        new ExternalTable(
            RelationCommands.spelt(version, statement.name()),
            statement.format(),
            statement.location(),
            statement.options(),
            statement.columns());
    if (table.format().isStream()) {
      createStream(statement, table, version.table(table.name()).orElse(null));
    } else {
      createSnapshot(statement, table);
    }
  }

  void refresh(ExternalTable table, boolean force) {
    if (table.format().isStream()) {
      TableName owner = Rejects.ownerOf(table);
      ExternalTable stream = owner == null ? table : catalog.current().table(owner).orElse(table);
      new Log(catalog, storage, stream).catchUp(force, execution);
      return;
    }
    try (Claim unused = awaitClaim(table.name());
        Workspace workspace = catalog.newWorkspace(table.name().name())) {
      KeptRows held;
      KeptRows fetched;
      try (Lease lease = catalog.lease()) {
        held = lease.version().requireKept(table.name());
        fetched = fetch(table, force ? KeptRows.empty() : held, workspace);
      }
      commit.accept(
          version -> {
            if (!version.has(table) || !held.equals(version.kept().get(table.name()))) {
              throw replaced(table);
            }
            return version.withKept(table.name(), fetched);
          });
      new Compactor(catalog, storage, table, null).run(Times.micros(Instant.now()), execution);
    }
  }

  private void createSnapshot(CreateTable statement, ExternalTable declared) {
    ExternalTable table =
        declared.columns().isEmpty()
            ? settled(
                declared, new Inferred(connector(declared).columns(declared, execution), Map.of()))
            : declared;
    checkColumns(table);
    try (Workspace workspace = catalog.newWorkspace(table.name().name())) {
      KeptRows rows = fetch(table, KeptRows.empty(), workspace);
      commit.accept(
          version ->
              RelationCommands.keepsExisting(version, statement)
                  ? version
                  : version.withRelation(table).withKept(table.name(), rows));
    }
  }

  private KeptRows fetch(ExternalTable table, KeptRows held, Workspace workspace) {
    return execution.scoped(
        scope -> connector(table).refresh(new KeptStore(table, storage, workspace, scope), held));
  }

  /** A new definition of a stream's table goes on with its log, and so needs no source. */
  private void createStream(
      CreateTable statement, ExternalTable declared, @Nullable ExternalTable old) {
    Log unsettled = new Log(catalog, storage, declared);
    boolean continues = old != null && old.format() == declared.format();
    ExternalTable table =
        !declared.columns().isEmpty()
            ? declared
            : settled(
                declared,
                old != null && continues
                    ? new Inferred(old.columns(), Map.of())
                    : EventSample.infer(unsettled, execution));
    checkColumns(table);
    Meeting.of(table, catalog.current());
    Log log = new Log(catalog, storage, table);
    boolean sameSource = old != null && continues && old.location().equals(table.location());
    KeptRows held = continues ? catalog.current().requireKept(table.name()) : KeptRows.empty();
    Map<String, String> start = sameSource ? null : log.start(held.position(), execution);
    commit.accept(
        version -> {
          if (RelationCommands.keepsExisting(version, statement)) {
            return version;
          }
          if (old != null && !version.has(old)) {
            throw replaced(table);
          }
          return StreamTables.define(version, table, start);
        });
  }

  private void checkVariable(String option, String value) {
    if (hasUser && option.endsWith("_env") && !value.startsWith(SHARED_VARIABLES)) {
      throw ErrorCode.PERMISSION_DENIED.error(
          "Permission denied: on this connection, "
              + option
              + " must start with "
              + SHARED_VARIABLES);
    }
  }

  private Claim awaitClaim(TableName table) {
    while (true) {
      Claim claim = catalog.jobs().tryClaimTable(table);
      if (claim != null) {
        return claim;
      }
      execution.checkCancelled();
      LockSupport.parkNanos(WAIT_NANOS);
    }
  }

  private static SnapshotConnector connector(ExternalTable table) {
    String format = table.format().name();
    return Connectors.require(SnapshotConnector.class, Names.fold(format), "STORED AS " + format);
  }

  private static ExternalTable settled(ExternalTable table, Inferred inferred) {
    Map<String, String> options = new HashMap<>(table.options());
    options.putAll(inferred.options());
    return new ExternalTable(
        table.name(), table.format(), table.location(), options, inferred.columns());
  }

  private static void checkColumns(ExternalTable table) {
    List<String> names = table.columns().stream().map(Column::name).map(Names::fold).toList();
    if (names.contains(KeptListings.APPEND.name())) {
      throw ErrorCode.DUPLICATE_COLUMN.error(
          "The name " + KeptListings.APPEND.name() + " is kept for a column of Halite's own");
    }
  }

  private static RuntimeException replaced(ExternalTable table) {
    return ErrorCode.CONCURRENT_CHANGE.error(
        "Table \""
            + table.name()
            + "\" was replaced or dropped meanwhile; run the statement again");
  }
}
