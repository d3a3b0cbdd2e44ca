package io.halite.pgcatalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import com.google.common.hash.Hashing;
import io.halite.sql.function.SuppliedFunction;
import io.halite.table.Names;
import io.halite.table.TableName;
import io.halite.type.Column;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The catalog as one statement finds it, with a number for each schema and relation. */
public final class PgCatalog {
  /** The one database, and the role that stands as the owner of all in it. */
  static final String DATABASE = "halite";

  static final long OWNER_OID = 10;
  static final long CATALOG_OID = 11;
  private static final long FIRST_FREE_OID = 16_384;

  /** Numbers for names, and back. */
  static final class Numbering<T> {
    private final BiMap<Long, T> byOid = HashBiMap.create();

    /** A hash, so that a name has the same number in every statement and after a restart. */
    void add(T name, String text) {
      int hash = Hashing.murmur3_32_fixed().hashString(Names.fold(text), UTF_8).asInt();
      long oid = FIRST_FREE_OID + Math.floorMod(hash, 1 << 30);
      while (byOid.containsKey(oid)) {
        oid++;
      }
      byOid.put(oid, name);
    }

    Set<T> names() {
      return byOid.values();
    }

    @Nullable T name(@Nullable Long oid) {
      return byOid.get(oid);
    }

    @Nullable Long oid(T name) {
      return byOid.inverse().get(name);
    }
  }

  final Viewpoint viewpoint;
  private final Supplier<Numbering<String>> schemas = Suppliers.memoize(this::numberSchemas);
  private final Supplier<Numbering<TableName>> relations = Suppliers.memoize(this::numberRelations);

  public PgCatalog(Viewpoint viewpoint) {
    this.viewpoint = viewpoint;
  }

  public List<List<@Nullable Object>> rows(CatalogTable table) {
    return new CatalogRows(this, table).all();
  }

  public List<SuppliedFunction> functions() {
    return new CatalogFunctions(this).all();
  }

  Numbering<String> schemas() {
    return schemas.get();
  }

  Numbering<TableName> relations() {
    return relations.get();
  }

  private Numbering<String> numberSchemas() {
    Numbering<String> numbers = new Numbering<>();
    numbers.byOid.put(CATALOG_OID, CatalogTable.CATALOG);
    numbers.add(CatalogTable.INFORMATION, CatalogTable.INFORMATION);
    for (String schema : viewpoint.schemas()) {
      if (!CatalogTable.ownsSchema(schema)) {
        numbers.add(schema, schema);
      }
    }
    return numbers;
  }

  private Numbering<TableName> numberRelations() {
    Numbering<TableName> numbers = new Numbering<>();
    Stream.concat(
            CatalogTable.all().stream().map(CatalogTable::name), viewpoint.relations().stream())
        .distinct()
        .forEach(name -> numbers.add(name, name.toSql()));
    return numbers;
  }

  List<Column> columns(TableName name) {
    CatalogTable table = CatalogTable.find(name);
    return table == null ? viewpoint.columns(name) : table.columns();
  }

  String user() {
    return Objects.requireNonNullElse(viewpoint.user(), DATABASE);
  }

  /** The user is the only role beside the owner, since users are not shown to each other. */
  long userOid() {
    return user().equals(DATABASE) ? OWNER_OID : FIRST_FREE_OID;
  }

  /** Where a name with no schema is sought, before {@code pg_catalog}. */
  List<String> searchPath() {
    return Stream.of(viewpoint.currentSchema(), TableName.DEFAULT_SCHEMA).distinct().toList();
  }

  /** The relation that a name with no schema means. */
  @Nullable TableName resolve(String name) {
    return Stream.concat(searchPath().stream(), Stream.of(CatalogTable.CATALOG))
        .map(schema -> new TableName(schema, name))
        .filter(relations().names()::contains)
        .findFirst()
        .orElse(null);
  }

  /** By name, in any case. */
  Map<String, String> settings() {
    Map<String, String> settings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    settings.putAll(viewpoint.settings());
    settings.putAll(viewpoint.client().parameters());
    return settings;
  }
}
