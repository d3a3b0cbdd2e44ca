package io.halite.pgcatalog;

import static io.halite.engine.expr.Argument.ANY;
import static io.halite.engine.expr.Argument.BOOLEAN;
import static io.halite.engine.expr.Argument.INTEGER;
import static io.halite.engine.expr.Argument.PRINTED;
import static io.halite.engine.expr.Argument.TEXT;
import static io.halite.type.DataType.VARCHAR;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Longs;
import io.halite.engine.expr.Argument;
import io.halite.engine.expr.TextForms;
import io.halite.engine.expr.kernel.Kernels.RowFunction;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.sql.function.SuppliedFunction;
import io.halite.sql.parser.PostgresForms;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The functions that read the catalog or the connection. */
final class CatalogFunctions {
  private static final int UTF8 = 6;

  /** Of what Halite has none of, or does not measure. */
  private static final String ABSENT_TEXTS =
      "obj_description col_description shobj_description pg_get_expr pg_get_indexdef"
          + " pg_get_constraintdef pg_get_ruledef pg_get_triggerdef pg_get_partkeydef"
          + " pg_get_serial_sequence pg_get_statisticsobjdef_columns pg_get_function_result"
          + " pg_get_function_arguments pg_get_function_identity_arguments pg_tablespace_location";

  private static final String ABSENT_SIZES =
      "pg_table_size pg_relation_size pg_total_relation_size pg_indexes_size pg_database_size";

  private final PgCatalog catalog;
  private final Viewpoint viewpoint;
  private final List<SuppliedFunction> functions = new ArrayList<>();

  CatalogFunctions(PgCatalog catalog) {
    this.catalog = catalog;
    this.viewpoint = catalog.viewpoint;
  }

  List<SuppliedFunction> all() {
    addConnection();
    addDescriptions();
    addPrivileges();
    addReference("class", this::relationOid, this::relationName);
    addReference("namespace", this::schemaOid, oid -> catalog.schemas().name(oid));
    addReference("type", CatalogFunctions::typeOid, oid -> typeName(oid, -1));
    // The catalog has each function by its name, so that is what it is compared with.
    add(
        PostgresForms.REFERENCE
            + "proc "
            + PostgresForms.REFERENCE
            + "proc"
            + PostgresForms.AS_TEXT,
        VARCHAR,
        row -> Iterables.getLast(Quoting.parts((String) row[0])),
        PRINTED);
    functions.addAll(Quoting.functions(viewpoint.zone()));
    return functions;
  }

  private void add(String names, DataType type, RowFunction body, Argument... arguments) {
    functions.add(function(names, type, body, arguments));
  }

  private static SuppliedFunction function(
      String names, DataType type, RowFunction body, Argument... arguments) {
    return SuppliedFunction.of(names, type, row -> CatalogTable.boxed(body.apply(row)), arguments);
  }

  private void addConnection() {
    Client client = viewpoint.client();
    add("version", VARCHAR, row -> "PostgreSQL " + Client.SERVER_VERSION + " (Halite)");
    add("current_database current_catalog", VARCHAR, row -> PgCatalog.DATABASE);
    add("current_schema", VARCHAR, row -> viewpoint.currentSchema());
    add("current_schemas", DataType.array(VARCHAR), row -> schemas(row[0].equals(1L)), BOOLEAN);
    add("user current_role", VARCHAR, row -> viewpoint.user());
    add("current_setting", VARCHAR, row -> setting((String) row[0], false), TEXT);
    add(
        "current_setting",
        VARCHAR,
        row -> setting((String) row[0], row[1].equals(1L)),
        TEXT,
        BOOLEAN);
    add("pg_is_in_recovery", DataType.BOOLEAN, row -> false);
    add("pg_advisory_unlock_all", VARCHAR, row -> null);
    add("pg_my_temp_schema", DataType.BIGINT, row -> 0);
    add("pg_backend_pid", DataType.INTEGER, row -> client.processId());
    for (boolean disconnect : List.of(false, true)) {
      String name = disconnect ? "pg_terminate_backend" : "pg_cancel_backend";
      RowFunction body = row -> client.interrupt((Long) row[0], disconnect);
      functions.add(function(name, DataType.BOOLEAN, body, INTEGER).withEffects());
    }
  }

  private List<String> schemas(boolean withCatalog) {
    List<String> path = new ArrayList<>(catalog.searchPath());
    if (withCatalog) {
      path.add(CatalogTable.CATALOG);
    }
    return path;
  }

  private @Nullable String setting(String name, boolean orNull) {
    Map<String, String> settings = catalog.settings();
    if (!orNull && !settings.containsKey(name)) {
      throw ErrorCode.UNDEFINED_OBJECT.error(
          "there is no setting " + Names.quote(name) + NearMiss.hint(name, settings.keySet()));
    }
    return settings.get(name);
  }

  private void addDescriptions() {
    functions.add(
        function("format_type", VARCHAR, CatalogFunctions::formatType, INTEGER, INTEGER)
            .withNulls());
    add("pg_table_is_visible", DataType.BOOLEAN, row -> isVisible((Long) row[0]), INTEGER);
    add(
        "pg_type_is_visible pg_function_is_visible pg_collation_is_visible",
        DataType.BOOLEAN,
        row -> true,
        INTEGER);
    add(
        "pg_relation_is_publishable pg_is_other_temp_schema",
        DataType.BOOLEAN,
        row -> false,
        INTEGER);
    add("pg_get_userbyid", VARCHAR, row -> roleName((Long) row[0]), INTEGER);
    add("pg_encoding_to_char", VARCHAR, row -> row[0].equals((long) UTF8) ? "UTF8" : "", INTEGER);
    functions.add(
        function("pg_get_viewdef", VARCHAR, row -> definition((String) row[0]), PRINTED)
            .repeating());
    add("to_regclass", DataType.BIGINT, row -> findRelation((String) row[0]), TEXT);
    functions.add(function(ABSENT_TEXTS, VARCHAR, row -> null, ANY).repeating());
    functions.add(function(ABSENT_SIZES, DataType.BIGINT, row -> null, ANY).repeating());
    add("pg_size_pretty", VARCHAR, row -> size((Long) row[0]), INTEGER);
  }

  private static @Nullable String formatType(@Nullable Object[] row) {
    return row[0] instanceof Long oid
        ? Objects.requireNonNullElse(
            typeName(oid, row[1] instanceof Long modifier ? modifier : -1), "???")
        : null;
  }

  private static @Nullable String typeName(long oid, long modifier) {
    PgType.Use type = PgType.Use.find(oid);
    return type == null ? null : type.format(modifier);
  }

  private static String size(long bytes) {
    long amount = bytes;
    for (String unit : List.of("bytes", "kB", "MB", "GB", "TB")) {
      if (amount > -10_240 && amount < 10_240) {
        return amount + " " + unit;
      }
      amount = Math.round(amount / 1024.0);
    }
    return amount + " PB";
  }

  private @Nullable Boolean isVisible(long oid) {
    TableName name = catalog.relations().name(oid);
    return name == null ? null : name.equals(catalog.resolve(name.name()));
  }

  private String roleName(long oid) {
    if (oid == PgCatalog.OWNER_OID) {
      return PgCatalog.DATABASE;
    }
    return oid == catalog.userOid() ? catalog.user() : "unknown (OID=" + oid + ")";
  }

  private @Nullable String definition(String view) {
    TableName name = catalog.relations().name(numbered(view, this::relationOid));
    return name == null ? null : viewpoint.definition(name);
  }

  /** A user can read all that the catalog shows, and nobody can write a table. */
  private void addPrivileges() {
    addPrivilege(
        "has_table_privilege has_any_column_privilege",
        "SELECT",
        name -> catalog.relations().name(numbered(name, this::relationOid)));
    addPrivilege(
        "has_schema_privilege",
        "USAGE",
        name -> catalog.schemas().name(numbered(name, this::schemaOid)));
    addPrivilege("has_database_privilege", "CONNECT", name -> name);
    addPrivilege("has_type_privilege", "USAGE", name -> name);
    addPrivilege("has_function_privilege", "EXECUTE", name -> name);
    functions.add(
        function(
                "pg_has_role",
                DataType.BOOLEAN,
                row -> isUser((String) row[row.length - 2]),
                PRINTED,
                PRINTED)
            .repeating());
  }

  private void addPrivilege(String names, String held, Function<String, @Nullable Object> find) {
    RowFunction body =
        row -> {
          if (row.length > 2 && !isUser((String) row[0])) {
            throw ErrorCode.PERMISSION_DENIED.error(
                "a user can ask only about their own privileges");
          }
          List<String> asked =
              Splitter.on(',').trimResults().splitToList((String) row[row.length - 1]);
          return find.apply((String) row[row.length - 2]) == null
              ? null
              : asked.stream().anyMatch(held::equalsIgnoreCase);
        };
    add(names, DataType.BOOLEAN, body, PRINTED, TEXT);
    add(names, DataType.BOOLEAN, body, PRINTED, PRINTED, TEXT);
  }

  private boolean isUser(String role) {
    return Names.same(role, catalog.user()) || role.equals(Long.toString(catalog.userOid()));
  }

  /** The casts to REGCLASS and its kind; see {@link PostgresForms}. */
  private void addReference(
      String kind, Function<String, Long> oids, Function<Long, @Nullable String> names) {
    String cast = PostgresForms.REFERENCE + kind;
    RowFunction oid = row -> numbered(row[0].toString(), oids);
    RowFunction name =
        row -> {
          Long number = numbered(row[0].toString(), oids);
          return Objects.requireNonNullElse(names.apply(number), number.toString());
        };
    add(cast, DataType.BIGINT, oid, TEXT);
    add(cast, VARCHAR, name, INTEGER);
    add(cast + PostgresForms.AS_OID, DataType.BIGINT, oid, PRINTED);
    add(cast + PostgresForms.AS_TEXT, VARCHAR, name, PRINTED);
  }

  /** The number of an object that is given by its number or by its name. */
  private static Long numbered(String object, Function<String, Long> oids) {
    Long oid = Longs.tryParse(object);
    return oid != null ? oid : oids.apply(object);
  }

  private @Nullable Long findRelation(String text) {
    List<String> parts = Quoting.parts(text);
    String last = parts.get(parts.size() - 1);
    TableName name =
        parts.size() == 1
            ? catalog.resolve(last)
            : new TableName(parts.get(parts.size() - 2), last);
    return name == null ? null : catalog.relations().oid(name);
  }

  private Long relationOid(String text) {
    Long oid = findRelation(text);
    if (oid == null) {
      throw ErrorCode.UNDEFINED_TABLE.error("there is no table or view " + TextForms.excerpt(text));
    }
    return oid;
  }

  private @Nullable String relationName(long oid) {
    TableName name = catalog.relations().name(oid);
    if (name == null) {
      return null;
    }
    boolean isVisible = name.equals(catalog.resolve(name.name()));
    return (isVisible ? "" : Quoting.name(name.schema()) + ".") + Quoting.name(name.name());
  }

  private Long schemaOid(String text) {
    String name = text.startsWith("\"") ? Quoting.parts(text).get(0) : text;
    return catalog.schemas().names().stream()
        .filter(schema -> Names.same(schema, name))
        .map(catalog.schemas()::oid)
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.UNDEFINED_SCHEMA.error("there is no schema " + TextForms.excerpt(text)));
  }

  private static Long typeOid(String text) {
    String name = Names.fold(text).replace(CatalogTable.CATALOG + ".", "");
    return PgType.Use.all().stream()
        .filter(type -> type.typeName().equals(name) || type.format(-1).equals(name))
        .map(type -> (long) type.oid())
        .findFirst()
        .orElseThrow(
            () -> ErrorCode.UNDEFINED_OBJECT.error("there is no type " + TextForms.excerpt(text)));
  }
}
