package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.value.Times;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.segment.KeptRows;
import io.halite.storage.ingest.Rejects;
import io.halite.storage.kept.Meeting;
import io.halite.table.ExternalTable;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Edits that keep a stream's table, its log, its rejected events and its history together. */
final class StreamTables {
  private StreamTables() {}

  /**
   * Adds a stream's table, or gives one a new definition that loses nothing of its log.
   *
   * @param start the position of a log that is new or empty; null to keep the one that it has
   */
  static CatalogVersion define(
      CatalogVersion version, ExternalTable table, @Nullable Map<String, String> start) {
    ExternalTable rejects = Rejects.tableOf(table);
    ExternalTable old = version.table(table.name()).filter(Rejects::isIngesting).orElse(null);
    if (old == null && version.relation(rejects.name()).isPresent()) {
      throw ErrorCode.DUPLICATE_TABLE.error(
          "The name \"" + rejects.name() + "\" is taken, and the table's rejected events need it");
    }
    KeptRows rows = old == null ? KeptRows.empty() : version.requireKept(table.name());
    KeptRows setAside = old == null ? KeptRows.empty() : version.requireKept(rejects.name());
    if (old != null && !rows.pages().isEmpty()) {
      checkHolds(table.columns(), old.columns(), table.name().toString());
    }
    if (start != null && rows.nextRow() == 0 && setAside.nextRow() == 0) {
      long now = Times.micros(Instant.now());
      rows = rows.reaching(start, now);
      setAside = setAside.reaching(Map.of(), now);
    }
    return version
        .withRelation(table)
        .withRelation(rejects)
        .withKept(table.name(), rows)
        .withKept(rejects.name(), setAside);
  }

  /** A relation, and any table that goes wherever it does. */
  static Set<TableName> withRejects(CatalogVersion version, TableName name) {
    return version.table(name).filter(Rejects::isIngesting).isPresent()
        ? Set.of(name, Rejects.nameOf(name))
        : Set.of(name);
  }

  static @Nullable TableName firstWithLoss(Set<TableName> tables, CatalogVersion version) {
    if (version.kept().isEmpty()) {
      return null;
    }
    for (TableName table : tables) {
      KeptRows rows = version.kept().get(table);
      if (rows != null && rows.hasLoss()) {
        return table;
      }
    }
    return null;
  }

  /**
   * Refuses a query on a log that will never grow by itself. Only an admin is told of the source.
   */
  static void checkNoLoss(Set<TableName> tables, CatalogVersion version, Privileges privileges) {
    TableName table = firstWithLoss(tables, version);
    if (table == null) {
      return;
    }
    if (!privileges.reads(table)) {
      throw KeptRows.LOSS.error(
          "A table behind this query has stopped, since its source has lost events; an admin finds"
              + " it in sys.tables, and goes on by REFRESH TABLE with FORCE");
    }
    throw KeptRows.LOSS.error(
        "Table \"%s\" has stopped, since its source has lost events. Its log is whole, and REFRESH TABLE %s FORCE goes on from it%s"
            .formatted(
                table,
                table.toSql(),
                privileges.isAdmin() ? " (" + version.requireKept(table).failure() + ")" : ""));
  }

  /** Checks any edit of the definitions, and gives the version to commit. */
  static CatalogVersion guard(CatalogVersion before, CatalogVersion after) {
    CatalogVersion checked = after;
    for (ExternalTable table : after.tables()) {
      TableName owner = Rejects.ownerOf(table);
      if (owner != null && after.table(owner).filter(Rejects::isIngesting).isEmpty()) {
        checked = checked.withoutRelation(table.name());
      } else if (Rejects.isIngesting(table)) {
        checkRejects(table, after);
        checkHistory(table, before, after);
      }
    }
    return checked;
  }

  private static void checkRejects(ExternalTable table, CatalogVersion version) {
    if (!version.has(Rejects.tableOf(table))) {
      throw ErrorCode.DEPENDENT_OBJECTS.error(
          "\"%s\" holds the rejected events of \"%s\", and changes only with it"
              .formatted(Rejects.nameOf(table.name()), table.name()));
    }
  }

  private static void checkHistory(
      ExternalTable table, CatalogVersion before, CatalogVersion after) {
    try {
      Meeting.of(table, after);
    } catch (HaliteException broken) {
      throw before.has(table)
          ? ErrorCode.DEPENDENT_OBJECTS.error(
              "This would leave \""
                  + table.name()
                  + "\" without its history: "
                  + broken.getMessage())
          : broken;
    }
  }

  /** Compaction writes the table's columns as they are now, so any other would be lost. */
  private static void checkHolds(List<Column> now, List<Column> before, String path) {
    for (Column old : before) {
      String name = path + "." + old.name();
      DataType type =
          now.stream()
              .filter(column -> Names.same(column.name(), old.name()))
              .map(Column::type)
              .findFirst()
              .orElse(null);
      if (type != null && type.isNested() && type.kind() == old.type().kind()) {
        checkHolds(type.members(), old.type().members(), name);
      } else if (!old.type().equals(type)) {
        throw ErrorCode.DEPENDENT_OBJECTS.error(
            ("The log may be the only copy of %s, which is %s. A new definition may add columns and"
                    + " fields, but not drop them or change their types; to start again, use DROP"
                    + " TABLE with PURGE")
                .formatted(name, old.type()));
      }
    }
  }
}
