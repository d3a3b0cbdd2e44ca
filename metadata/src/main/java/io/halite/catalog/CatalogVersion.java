package io.halite.catalog;

import com.google.common.collect.Collections2;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.halite.access.Access;
import io.halite.access.Target;
import io.halite.error.ErrorCode;
import io.halite.model.DataModel;
import io.halite.segment.BloomIndex;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.KeptRows;
import io.halite.table.ExternalTable;
import io.halite.table.FileFormat;
import io.halite.table.HiveDatabase;
import io.halite.table.Names;
import io.halite.table.Relation;
import io.halite.table.TableName;
import io.halite.table.View;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Everything that the database holds at one moment. The {@code with} methods give an edited copy
 * for {@link Catalog#commit}. An object that a commit leaves unchanged is the same object in the
 * next version, so others can memoize on its identity.
 */
public final class CatalogVersion {
  /** What a new database holds. */
  public static final CatalogVersion EMPTY =
      new CatalogVersion(0, 0, new Parts()).withSchema(TableName.DEFAULT_SCHEMA);

  private final long number;
  private final long definitionVersion;
  private final Map<TableName, Relation> relations;
  private final Access access;
  private final Map<TableName, KeptRows> kept;

  // These four are keyed by folded name.
  private final Map<String, SchemaEntry> schemas;
  private final Map<String, DataModel> models;
  private final Map<String, Dataflow> dataflows;
  private final Map<String, BloomIndex> indexes;

  /** What a version is made of, while it is being read or edited. */
  static final class Parts {
    Map<String, SchemaEntry> schemas = Map.of();
    Map<TableName, Relation> relations = Map.of();
    Map<String, DataModel> models = Map.of();
    Map<String, Dataflow> dataflows = Map.of();
    Map<String, BloomIndex> indexes = Map.of();
    Access access = Access.EMPTY;
    Map<TableName, KeptRows> kept = Map.of();
  }

  CatalogVersion(long number, long definitionVersion, Parts parts) {
    this.number = number;
    this.definitionVersion = definitionVersion;
    schemas = ImmutableSortedMap.copyOf(parts.schemas);
    relations = ImmutableSortedMap.copyOf(parts.relations);
    models = ImmutableSortedMap.copyOf(parts.models);
    dataflows = ImmutableSortedMap.copyOf(parts.dataflows);
    indexes = ImmutableSortedMap.copyOf(parts.indexes);
    access = parts.access;
    kept = ImmutableSortedMap.copyOf(parts.kept);
  }

  /** Rises by one with each commit. */
  public long number() {
    return number;
  }

  /**
   * Rises when a schema, table, view or model changes, or who may use them, and not when only
   * segments, indexes or kept rows do.
   */
  public long definitionVersion() {
    return definitionVersion;
  }

  /** In order of name, as are the other listings. */
  public Collection<String> schemas() {
    return Collections2.transform(schemas.values(), SchemaEntry::name);
  }

  /** By the name of each schema that shows a Hive database, that database. */
  public Map<String, HiveDatabase> hiveSchemas() {
    Map<String, HiveDatabase> databases = new TreeMap<>();
    for (SchemaEntry schema : schemas.values()) {
      if (schema.hive() != null) {
        databases.put(schema.name(), schema.hive());
      }
    }
    return databases;
  }

  /** The schema's own spelling of a name. */
  public Optional<String> schema(String name) {
    return Optional.ofNullable(schemas.get(Names.fold(name))).map(SchemaEntry::name);
  }

  public String requireSchema(String name) {
    return schema(name)
        .orElseThrow(
            () -> ErrorCode.UNDEFINED_SCHEMA.error(Names.missing("schema", name, schemas())));
  }

  public Collection<Relation> relations() {
    return relations.values();
  }

  public Optional<Relation> relation(TableName name) {
    return Optional.ofNullable(relations.get(name));
  }

  public Relation requireRelation(TableName name) {
    Relation relation = relations.get(name);
    if (relation == null) {
      List<String> names = relations.keySet().stream().map(TableName::toString).toList();
      throw ErrorCode.UNDEFINED_TABLE.error(Names.missing("table", name.toString(), names));
    }
    return relation;
  }

  public List<ExternalTable> tables() {
    return only(ExternalTable.class);
  }

  public Optional<ExternalTable> table(TableName name) {
    return relation(name).filter(ExternalTable.class::isInstance).map(ExternalTable.class::cast);
  }

  /** Whether a table is here under exactly this definition. */
  public boolean has(ExternalTable table) {
    return table.equals(relations.get(table.name()));
  }

  public List<View> views() {
    return only(View.class);
  }

  public Optional<View> view(TableName name) {
    return relation(name).filter(View.class::isInstance).map(View.class::cast);
  }

  public Collection<DataModel> models() {
    return models.values();
  }

  public Optional<DataModel> model(String name) {
    return Optional.ofNullable(models.get(Names.fold(name)));
  }

  public DataModel requireModel(String name) {
    DataModel model = models.get(Names.fold(name));
    if (model == null) {
      List<String> names = models().stream().map(DataModel::name).toList();
      throw ErrorCode.UNDEFINED_OBJECT.error(Names.missing("model", name, names));
    }
    return model;
  }

  /** What has been built for a model; {@link Dataflow#EMPTY} if nothing. */
  public Dataflow dataflow(String modelName) {
    return dataflows.getOrDefault(Names.fold(modelName), Dataflow.EMPTY);
  }

  public Collection<BloomIndex> indexes() {
    return indexes.values();
  }

  public Optional<BloomIndex> index(String name) {
    return Optional.ofNullable(indexes.get(Names.fold(name)));
  }

  public BloomIndex requireIndex(String name) {
    List<String> names = indexes().stream().map(BloomIndex::name).toList();
    return index(name)
        .orElseThrow(() -> ErrorCode.UNDEFINED_OBJECT.error(Names.missing("index", name, names)));
  }

  public Access access() {
    return access;
  }

  /** The rows of each table whose format {@link FileFormat#isKept is kept}. */
  public Map<TableName, KeptRows> kept() {
    return kept;
  }

  public KeptRows requireKept(TableName name) {
    KeptRows rows = kept.get(name);
    if (rows == null) {
      throw ErrorCode.CONCURRENT_CHANGE.error("table " + name + " was dropped or replaced");
    }
    return rows;
  }

  /** Sets the rows of a table that exists. */
  public CatalogVersion withKept(TableName name, KeptRows rows) {
    return edited(next -> next.kept = put(kept, requireRelation(name).name(), rows));
  }

  /** Only emptying a stream's table first, as PURGE does, lets its rows go. */
  private CatalogVersion withoutKept(TableName name) {
    KeptRows rows = kept.get(name);
    if (rows == null) {
      return this;
    }
    if (!rows.pages().isEmpty() && table(name).orElseThrow().format().isStream()) {
      throw ErrorCode.DEPENDENT_OBJECTS.error(
          "the log of table "
              + Names.quote(name.toString())
              + " may be the only copy of its events, and only DROP TABLE with PURGE deletes it");
    }
    return edited(next -> next.kept = put(kept, name, null));
  }

  /** Every file under the database's folder that its dataflows, indexes and kept rows name. */
  Collection<DataFile> storedFiles() {
    Map<String, DataFile> byPath = new LinkedHashMap<>();
    for (Dataflow dataflow : dataflows.values()) {
      for (DataFile file : dataflow.allFiles()) {
        byPath.put(file.path(), file);
      }
    }
    indexes().forEach(index -> index.files().forEach(file -> byPath.put(file.path(), file)));
    for (KeptRows rows : kept.values()) {
      rows.parts().forEach(part -> byPath.put(part.file().path(), part.file()));
    }
    return byPath.values();
  }

  public CatalogVersion withAccess(Access replacement) {
    return replacement.equals(access) ? this : edited(next -> next.access = replacement);
  }

  private CatalogVersion withoutAccessTo(Target dropped) {
    return withAccess(access.withoutTarget(dropped));
  }

  public CatalogVersion withSchema(String name) {
    return withSchema(name, null);
  }

  public CatalogVersion withSchema(String name, @Nullable HiveDatabase hive) {
    SchemaEntry schema = new SchemaEntry(name, hive);
    return edited(next -> next.schemas = put(schemas, Names.fold(name), schema));
  }

  /** Drops a schema, which must be empty. */
  public CatalogVersion withoutSchema(String name) {
    for (TableName held : relations.keySet()) {
      if (Names.same(held.schema(), name)) {
        throw ErrorCode.DEPENDENT_OBJECTS.error(
            "schema " + Names.quote(name) + " holds " + held.name() + "; drop that first");
      }
    }
    return edited(next -> next.schemas = put(schemas, Names.fold(name), null))
        .withoutAccessTo(Target.ofSchema(name));
  }

  /** Adds a table or view to a schema that exists, replacing any of the same name. */
  public CatalogVersion withRelation(Relation relation) {
    requireSchema(relation.name().schema());
    boolean keepsIndexes =
        relations.get(relation.name()) instanceof ExternalTable before
            && relation instanceof ExternalTable after
            && BloomIndex.holdsAcross(before, after);
    boolean keepsRows =
        relation instanceof ExternalTable table
            && table(table.name()).filter(old -> old.format() == table.format()).isPresent();
    CatalogVersion added =
        (keepsRows ? this : withoutKept(relation.name()))
            .edited(next -> next.relations = put(relations, relation.name(), relation));
    return keepsIndexes ? added : added.withoutIndexesOn(relation.name());
  }

  public CatalogVersion withoutRelation(TableName name) {
    return withoutKept(name)
        .edited(next -> next.relations = put(relations, name, null))
        .withoutIndexesOn(name)
        .withoutAccessTo(Target.ofTable(name));
  }

  /** Adds or replaces an index on a table that exists. */
  public CatalogVersion withIndex(BloomIndex index) {
    requireRelation(index.table());
    return withIndexes(put(indexes, Names.fold(index.name()), index));
  }

  public CatalogVersion withoutIndex(String name) {
    return withIndexes(put(indexes, Names.fold(name), null));
  }

  private CatalogVersion withoutIndexesOn(TableName table) {
    return withIndexes(Maps.filterValues(indexes, index -> !index.table().equals(table)));
  }

  private CatalogVersion withIndexes(Map<String, BloomIndex> all) {
    return edited(next -> next.indexes = all);
  }

  /**
   * Adds or replaces a model. An edit, which has the id of the model it replaces, keeps the files
   * of the layouts that it still has.
   */
  public CatalogVersion withModel(DataModel model) {
    String key = Names.fold(model.name());
    DataModel old = models.get(key);
    Dataflow built =
        old != null && old.id().equals(model.id())
            ? dataflow(key).retainingLayouts(model.indexPlan().layoutIds())
            : Dataflow.EMPTY;
    return edited(next -> next.models = put(models, key, model)).withDataflow(model.name(), built);
  }

  /** Drops a model and all that was built for it. */
  public CatalogVersion withoutModel(String name) {
    String key = Names.fold(name);
    return edited(next -> next.models = put(models, key, null))
        .edited(next -> next.dataflows = put(dataflows, key, null))
        .withoutAccessTo(Target.ofModel(name));
  }

  public CatalogVersion withDataflow(String modelName, Dataflow dataflow) {
    String key = Names.fold(requireModel(modelName).name());
    return edited(next -> next.dataflows = put(dataflows, key, dataflow));
  }

  /** This edit of a base, numbered as its successor; the base itself if nothing changed. */
  CatalogVersion succeeding(CatalogVersion base) {
    boolean sameDefinitions =
        schemas.equals(base.schemas)
            && relations.equals(base.relations)
            && models.equals(base.models)
            && access.equals(base.access);
    if (sameDefinitions
        && dataflows.equals(base.dataflows)
        && indexes.equals(base.indexes)
        && kept.equals(base.kept)) {
      return base;
    }
    long definitions = base.definitionVersion + (sameDefinitions ? 0 : 1);
    return new CatalogVersion(base.number + 1, definitions, parts());
  }

  private CatalogVersion edited(Consumer<Parts> edit) {
    Parts next = parts();
    edit.accept(next);
    return new CatalogVersion(number, definitionVersion, next);
  }

  private Parts parts() {
    Parts parts = new Parts();
    parts.schemas = schemas;
    parts.relations = relations;
    parts.models = models;
    parts.dataflows = dataflows;
    parts.indexes = indexes;
    parts.access = access;
    parts.kept = kept;
    return parts;
  }

  private <T> List<T> only(Class<T> kind) {
    return relations().stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  /** A copy with one entry set, or removed for null. An equal value keeps the old object. */
  private static <K extends Comparable<K>, V> Map<K, V> put(
      Map<K, V> map, K key, @Nullable V value) {
    if (value != null && value.equals(map.get(key))) {
      return map;
    }
    SortedMap<K, V> copy = new TreeMap<>(map);
    copy.remove(key);
    if (value != null) {
      copy.put(key, value);
    }
    return copy;
  }
}
