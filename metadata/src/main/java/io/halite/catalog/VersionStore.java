package io.halite.catalog;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.MapMaker;
import com.google.common.hash.Hashing;
import io.halite.access.Access;
import io.halite.error.ErrorCode;
import io.halite.model.DataModel;
import io.halite.segment.BloomIndex;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.Dataflow.FactFile;
import io.halite.segment.KeptRows;
import io.halite.segment.LookupVersion;
import io.halite.segment.Segment;
import io.halite.table.ExternalTable;
import io.halite.table.HiveDatabase;
import io.halite.table.Names;
import io.halite.table.Relation;
import io.halite.table.TableName;
import io.halite.table.View;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads and writes versions. Models, dataflows, segments and indexes are objects of their own,
 * named by the hash of their bytes, so a commit writes and a reader parses only what changed.
 */
final class VersionStore {
  /** The format that this code writes, and the newest that it reads. */
  static final int FORMAT = 3;

  /** A version, and the hashes of all the objects beneath it. */
  record Stored(CatalogVersion version, Set<String> objects) {}

  record VersionFile(
      int format,
      long definitionVersion,
      List<String> schemas,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, HiveDatabase> hiveSchemas,
      List<ExternalTable> tables,
      List<View> views,
      List<ModelEntry> models,
      List<String> indexes,
      @Nullable String access,
      List<KeptEntry> kept) {}

  record KeptEntry(
      TableName table,
      String id,
      long nextRow,
      List<String> pages,
      Map<String, String> position,
      long refreshedAt,
      @Nullable String failure) {}

  record ModelEntry(String name, String model, String dataflow) {}

  record DataflowFile(
      String fingerprint,
      List<FactFile> files,
      List<String> segments,
      List<LookupVersion> lookups,
      Map<String, List<DataFile>> dictionaries,
      @Nullable SuccessorEntry successor) {}

  record SuccessorEntry(String job, String dataflow) {}

  private final Folder folder;

  // Both forget an object once no version in memory holds it. Weak keys compare by identity.
  private final Map<String, Object> objectsByHash = new MapMaker().weakValues().makeMap();
  private final Map<Object, String> hashesByObject = new MapMaker().weakKeys().makeMap();

  VersionStore(Folder folder) {
    this.folder = folder;
  }

  /** Reads a version, taking over the tables and views of another that are equal to its own. */
  Stored read(long number, CatalogVersion previous) throws IOException {
    Path path = folder.version(number);
    VersionFile file = readVersionFile(path);
    Map<String, SchemaEntry> schemas = new HashMap<>();
    file.schemas()
        .forEach(
            name ->
                schemas.put(Names.fold(name), new SchemaEntry(name, file.hiveSchemas().get(name))));
    List<Relation> listed = new ArrayList<>(file.tables());
    listed.addAll(file.views());
    Map<TableName, Relation> relations = new HashMap<>();
    for (Relation relation : listed) {
      TableName name = relation.name();
      relations.put(name, previous.relation(name).filter(relation::equals).orElse(relation));
    }
    Set<String> objects = new HashSet<>();
    Map<String, DataModel> models = new HashMap<>();
    Map<String, Dataflow> dataflows = new HashMap<>();
    for (ModelEntry entry : file.models()) {
      models.put(Names.fold(entry.name()), readObject(entry.model(), DataModel.class, objects));
      dataflows.put(Names.fold(entry.name()), readDataflow(entry.dataflow(), objects));
    }
    Map<String, BloomIndex> indexes = new HashMap<>();
    for (String hash : file.indexes()) {
      BloomIndex index = readObject(hash, BloomIndex.class, objects);
      indexes.put(Names.fold(index.name()), index);
    }
    CatalogVersion.Parts parts = new CatalogVersion.Parts();
    parts.schemas = schemas;
    parts.relations = relations;
    parts.models = models;
    parts.dataflows = dataflows;
    parts.indexes = indexes;
    if (file.access() != null) {
      parts.access = readObject(file.access(), Access.class, objects);
    }
    parts.kept = readKept(file.kept(), previous, objects);
    return new Stored(new CatalogVersion(number, file.definitionVersion(), parts), objects);
  }

  /**
   * Publishes a version. The caller holds the writer's lock.
   *
   * @param onDisk objects that need not be written again
   */
  Stored write(CatalogVersion version, Set<String> onDisk) throws IOException {
    Set<String> objects = new HashSet<>();
    List<ModelEntry> entries = new ArrayList<>();
    for (DataModel model : version.models()) {

      entries.add(
          new ModelEntry(
              model.name(),
              writeObject(model, model, onDisk, objects),
              writeDataflow(version.dataflow(model.name()), onDisk, objects)));
    }
    List<String> indexes = new ArrayList<>();
    for (BloomIndex index : version.indexes()) {
      indexes.add(writeObject(index, index, onDisk, objects));
    }
    Access access = version.access();
    String accessHash =
        access.equals(Access.EMPTY) ? null : writeObject(access, access, onDisk, objects);
    List<KeptEntry> kept = writeKept(version, onDisk, objects);
    if (!onDisk.containsAll(objects)) {
      Durable.syncDirectory(folder.objects());
    }
    VersionFile file =
        new VersionFile(
            FORMAT,
            version.definitionVersion(),
            List.copyOf(version.schemas()),
            version.hiveSchemas(),
            version.tables(),
            version.views(),
            entries,
            indexes,
            accessHash,
            kept);
    Durable.write(folder.version(version.number()), StoredJson.write(file));
    try {
      Durable.syncDirectory(folder.versions());
    } catch (IOException tooLate) {
      // Readers may have seen the version, so the commit stands. Clean-up syncs again before it
      // removes the one before.
    }
    return new Stored(version, objects);
  }

  private List<KeptEntry> writeKept(CatalogVersion version, Set<String> onDisk, Set<String> objects)
      throws IOException {
    List<KeptEntry> entries = new ArrayList<>();
    for (Map.Entry<TableName, KeptRows> table : version.kept().entrySet()) {
      KeptRows rows = table.getValue();
      List<String> pages = new ArrayList<>();
      for (KeptRows.Page page : rows.pages()) {
        pages.add(writeObject(page, page, onDisk, objects));
      }
      entries.add(
          new KeptEntry(
              table.getKey(),
              rows.id(),
              rows.nextRow(),
              pages,
              rows.position(),
              rows.refreshedAt(),
              rows.failure()));
    }
    return entries;
  }

  private Map<TableName, KeptRows> readKept(
      List<KeptEntry> entries, CatalogVersion previous, Set<String> objects) throws IOException {
    Map<TableName, KeptRows> kept = new HashMap<>();
    for (KeptEntry entry : entries) {
      List<KeptRows.Page> pages = new ArrayList<>();
      for (String hash : entry.pages()) {
        pages.add(readObject(hash, KeptRows.Page.class, objects));
      }
      KeptRows rows =
          new KeptRows(
              entry.id(),
              entry.nextRow(),
              pages,
              entry.position(),
              entry.refreshedAt(),
              entry.failure());
      KeptRows known = previous.kept().get(entry.table());
      kept.put(entry.table(), known != null && known.equals(rows) ? known : rows);
    }
    return kept;
  }

  private String writeDataflow(Dataflow dataflow, Set<String> onDisk, Set<String> objects)
      throws IOException {
    List<String> segments = new ArrayList<>();
    for (Segment segment : dataflow.segments()) {
      segments.add(writeObject(segment, segment, onDisk, objects));
    }
    Dataflow.Successor next = dataflow.successor();
    DataflowFile form =
        new DataflowFile(
            dataflow.fingerprint(),
            dataflow.files(),
            segments,
            dataflow.lookups(),
            dataflow.dictionaries(),
            next == null
                ? null
                : new SuccessorEntry(next.job(), writeDataflow(next.dataflow(), onDisk, objects)));
    return writeObject(dataflow, form, onDisk, objects);
  }

  private VersionFile readVersionFile(Path path) throws IOException {
    try {
      JsonNode tree = StoredJson.readTree(Files.readAllBytes(path));
      JsonNode format = tree.path("format");
      if (format.asLong() > FORMAT) {
        throw ErrorCode.NOT_SUPPORTED.error(
            "the database "
                + folder.root()
                + " has format "
                + format
                + ", and this version of Halite reads up to format "
                + FORMAT
                + "; open it with a newer Halite");
      }
      if (format.asLong() < 1) {
        throw folder.damaged(path, "it names no format");
      }
      return StoredJson.convert(tree, VersionFile.class);
    } catch (JsonProcessingException e) {
      throw folder.damaged(path, e.getOriginalMessage());
    }
  }

  private Dataflow readDataflow(String hash, Set<String> objects) throws IOException {
    objects.add(hash);
    if (objectsByHash.get(hash) instanceof Dataflow known) {
      known.segments().forEach(segment -> objects.add(hashesByObject.get(segment)));
      Dataflow.Successor next = known.successor();
      if (next != null) {
        readDataflow(requireNonNull(hashesByObject.get(next.dataflow())), objects);
      }
      return known;
    }
    DataflowFile file = parse(hash, DataflowFile.class);
    List<Segment> segments = new ArrayList<>();
    for (String segment : file.segments()) {
      segments.add(readObject(segment, Segment.class, objects));
    }
    SuccessorEntry next = file.successor();
    return remember(
        hash,
        new Dataflow(
            file.fingerprint(),
            file.files(),
            segments,
            file.lookups(),
            file.dictionaries(),
            next == null
                ? null
                : new Dataflow.Successor(next.job(), readDataflow(next.dataflow(), objects))));
  }

  private <T> T readObject(String hash, Class<T> type, Set<String> objects) throws IOException {
    objects.add(hash);
    Object known = objectsByHash.get(hash);
    return known == null ? remember(hash, parse(hash, type)) : type.cast(known);
  }

  private <T> T parse(String hash, Class<T> type) throws IOException {
    Path path = folder.object(hash);
    try {
      byte[] bytes = Files.readAllBytes(path);
      if (!hashOf(bytes).equals(hash)) {
        throw folder.damaged(path, "its contents do not match its name");
      }
      return StoredJson.read(bytes, type);
    } catch (NoSuchFileException e) {
      throw folder.damaged(path, "the file is missing");
    } catch (JsonProcessingException e) {
      throw folder.damaged(path, e.getOriginalMessage());
    }
  }

  private String writeObject(Object value, Object form, Set<String> onDisk, Set<String> objects)
      throws IOException {
    String hash = hashesByObject.get(value);
    if (hash == null || !onDisk.contains(hash)) {
      byte[] bytes = StoredJson.write(form);
      hash = hashOf(bytes);
      if (!onDisk.contains(hash)) {
        Durable.write(folder.object(hash), bytes);
      }
      remember(hash, value);
    }
    objects.add(hash);
    return hash;
  }

  private <T> T remember(String hash, T value) {
    hashesByObject.put(value, hash);
    objectsByHash.put(hash, value);
    return value;
  }

  private static String hashOf(byte[] bytes) {
    return Hashing.sha256().hashBytes(bytes).toString();
  }
}
