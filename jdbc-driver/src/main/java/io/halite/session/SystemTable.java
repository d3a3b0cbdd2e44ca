package io.halite.session;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.plan.Source;
import io.halite.pgcatalog.CatalogTable;
import io.halite.session.result.Result;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables of the schema {@code sys}, whose rows are made for each query that reads them. */
enum SystemTable {
  TABLES,
  MODELS,
  INDEXES,
  BLOOM_INDEXES,
  LAYOUTS,
  SEGMENTS,
  JOBS,
  JOB_STEPS,
  QUERY_HISTORY,
  LAST_QUERY,
  USERS,
  USER_GROUPS,
  GRANTS,
  ROW_FILTERS;

  static final String SCHEMA = "sys";

  /** Whether it is {@code sys}, {@code pg_catalog} or {@code information_schema}. */
  static boolean ownsSchema(String schema) {
    return Names.same(schema, SCHEMA) || CatalogTable.ownsSchema(schema);
  }

  static @Nullable SystemTable find(TableName name) {
    if (Names.same(name.schema(), SCHEMA)) {
      for (SystemTable table : values()) {
        if (Names.same(table.name(), name.name())) {
          return table;
        }
      }
    }
    return null;
  }

  TableName tableName() {
    return new TableName(SCHEMA, Names.fold(name()));
  }

  List<Column> columns() {
    return switch (this) {
      case TABLES -> CatalogRows.TABLE_COLUMNS;
      case MODELS -> CatalogRows.MODEL_COLUMNS;
      case INDEXES -> IndexRows.COLUMNS;
      case BLOOM_INDEXES -> IndexRows.BLOOM_COLUMNS;
      case LAYOUTS -> CatalogRows.LAYOUT_COLUMNS;
      case SEGMENTS -> SegmentRows.COLUMNS;
      case JOBS -> JobRows.COLUMNS;
      case JOB_STEPS -> JobRows.STEP_COLUMNS;
      case QUERY_HISTORY, LAST_QUERY -> QueryRecord.COLUMNS;
      case USERS -> AccessRows.USER_COLUMNS;
      case USER_GROUPS -> AccessRows.GROUP_COLUMNS;
      case GRANTS -> AccessRows.GRANT_COLUMNS;
      case ROW_FILTERS -> AccessRows.FILTER_COLUMNS;
    };
  }

  Source source(Request request, CatalogVersion version) {
    return Result.source(columns(), rows(request, version));
  }

  Result read(Request request, CatalogVersion version) {
    return Result.of(columns(), rows(request, version));
  }

  /** Its first columns alone. */
  Result read(Request request, CatalogVersion version, int count) {
    return Result.of(
        columns().subList(0, count),
        rows(request, version).stream().map(row -> row.subList(0, count)).toList());
  }

  private List<List<@Nullable Object>> rows(Request request, CatalogVersion version) {
    return new SystemRows(this, request, version).restrict(allRows(request, version));
  }

  private List<List<@Nullable Object>> allRows(Request request, CatalogVersion version) {
    Database database = request.database();
    Session session = request.session();
    Privileges privileges = session.privileges(version);
    AccessRows access = new AccessRows(version.access(), privileges);
    return switch (this) {
      case TABLES -> CatalogRows.tables(version, database.folder(), request.startMicros());
      case MODELS -> CatalogRows.models(version);
      case INDEXES -> IndexRows.all(version);
      case BLOOM_INDEXES -> IndexRows.bloom(version, database.storage());
      case LAYOUTS -> CatalogRows.layouts(version, database.history().hits());
      case SEGMENTS -> SegmentRows.of(version, request);
      case JOBS -> database.jobs().list().stream().map(JobRows::row).toList();
      case JOB_STEPS -> JobRows.steps(database.jobs().list());
      case QUERY_HISTORY -> QueryRecord.rows(database.history().queries(), session, privileges);
      case LAST_QUERY -> {
        QueryRecord last = session.lastQuery();
        yield last == null
            ? List.of()
            : QueryRecord.rows(List.of(last.toPast()), session, privileges);
      }
      case USERS -> access.users();
      case USER_GROUPS -> access.groups();
      case GRANTS -> access.grants();
      case ROW_FILTERS -> access.rowFilters();
    };
  }
}
