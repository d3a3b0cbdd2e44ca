package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.sql.statement.Statement.CreateHiveSchema;
import io.halite.sql.statement.Statement.CreateSchema;
import io.halite.storage.lake.ManagedTables.Found;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.HiveDatabase;
import io.halite.table.Locations;
import io.halite.table.Names;
import io.halite.table.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Schemas that show a Hive database. Each of its tables is defined in the catalog, so that models,
 * views and grants can name it; its partitions and files are not.
 */
final class HiveSchemas {
  private HiveSchemas() {}

  /** Asks the metastore, and gives the edit to commit. */
  static UnaryOperator<CatalogVersion> create(Session session, CreateHiveSchema statement) {
    Database database = session.database();
    String name = statement.name();
    Locations.refusePassword(statement.address());
    CreateSchema plain = new CreateSchema(name, statement.ifExists());
    Predicate<CatalogVersion> isKept = version -> SchemaCommands.keepsExisting(version, plain);
    if (isKept.test(database.catalog().current())) {
      return UnaryOperator.identity();
    }
    HiveDatabase hive = new HiveDatabase(statement.address(), FileRoots.of(session));
    List<Found> tables = define(database, name, hive, any -> true);
    return version -> isKept.test(version) ? version : with(version.withSchema(name, hive), tables);
  }

  /** Any other schema is always current. A table that Hive has dropped stays while it is needed. */
  static UnaryOperator<CatalogVersion> refresh(Database database, String written) {
    CatalogVersion base = database.catalog().current();
    String name = base.requireSchema(written);
    HiveDatabase hive = base.hiveSchemas().get(name);
    if (hive == null) {
      return UnaryOperator.identity();
    }
    List<Found> tables = define(database, name, hive, any -> true);
    Set<TableName> present =
        tables.stream().map(found -> found.table().name()).collect(Collectors.toSet());
    return version -> {
      requireSame(version, name, hive);
      CatalogVersion next = with(version, tables);
      for (ExternalTable table : version.tables()) {
        if (Names.same(table.name().schema(), name)
            && table.format() == FileFormat.HIVE
            && !present.contains(table.name())
            // Its filters must still hold if Hive makes it again.
            && version.access().filtersOn(table.name()).isEmpty()
            && Dependents.of(next, Set.of(table.name())).isEmpty()) {
          next = next.withoutRelation(table.name());
        }
      }
      return next;
    };
  }

  /** Does the work again if it lacks a table that has been made in Hive since the last look. */
  static <T> T addingMissingTables(Request request, Function<Request, T> work) {
    while (true) {
      try {
        return work.apply(request);
      } catch (HaliteException failure) {
        if (failure.code() != ErrorCode.UNDEFINED_TABLE
            || !addNamedIn(request.session(), failure)) {
          throw failure;
        }
      }
    }
  }

  private static boolean addNamedIn(Session session, HaliteException failure) {
    Database database = session.database();
    CatalogVersion base = database.catalog().current();
    String message = Names.fold(String.valueOf(failure.getMessage()));
    boolean added = false;
    for (Map.Entry<String, HiveDatabase> schema : base.hiveSchemas().entrySet()) {
      String name = schema.getKey();
      if (!message.contains(Names.fold(name) + ".")
          && !Names.same(name, session.settings().schema())) {
        continue;
      }
      try {
        database.catalog().checkWritable();
        List<Found> tables =
            define(
                database,
                name,
                schema.getValue(),
                table ->
                    message.contains(table) && base.relation(new TableName(name, table)).isEmpty());
        if (!tables.isEmpty()) {
          database
              .catalog()
              .commit(version -> with(requireSame(version, name, schema.getValue()), tables));
          added = true;
        }
      } catch (HaliteException unknown) {
        // Whoever asked may have no right to learn of the metastore.
        failure.addSuppressed(unknown);
      }
    }
    return added;
  }

  private static List<Found> define(
      Database database, String schema, HiveDatabase hive, Predicate<String> wanted) {
    return database
        .storage()
        .definitions()
        .defineAll(FileFormat.HIVE, schema, hive.address(), hive.roots(), wanted)
        .stream()
        .map(found -> new Found(found.table().withRoots(hive.roots()), found.wasRead()))
        .toList();
  }

  /**
   * A table or view of the user's own keeps its name. A guess replaces no definition, or a passing
   * failure would cost the table's cubes.
   */
  private static CatalogVersion with(CatalogVersion version, List<Found> tables) {
    CatalogVersion next = version;
    for (Found found : tables) {
      ExternalTable table = found.table();
      ExternalTable old = version.table(table.name()).orElse(null);
      if (version.relation(table.name()).isEmpty()) {
        next = next.withRelation(table);
      } else if (found.wasRead() && old != null && old.location().equals(table.location())) {
        next = next.withRelation(table.withRoots(old.roots()));
      }
    }
    return next;
  }

  private static CatalogVersion requireSame(
      CatalogVersion version, String name, HiveDatabase hive) {
    if (!hive.equals(version.hiveSchemas().get(name))) {
      throw ErrorCode.CONCURRENT_CHANGE.error(
          "Schema " + Names.quote(name) + " was dropped meanwhile");
    }
    return version;
  }
}
