package io.halite.cli.kylin;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.io.MoreFiles;
import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.table.Names;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** The metadata of one Kylin project, from a backup or from exported models. */
public final class Project {
  private static final int MAX_DEPTH = 5;
  private static final int MAX_MEGABYTES = 64;
  private static final JsonMapper MAPPER =
      JsonMapper.builder().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).build();

  /**
   * What a file describes. 5.0 alpha and beta have a folder of each kind in each project's. 5.0.0
   * has one for all projects, and each file names its own.
   */
  enum Kind {
    PROJECT("project", "PROJECT"),
    TABLE("table", "TABLE_INFO"),
    KAFKA("kafka", "KAFKA_CONFIG"),
    MODEL("model_desc", "MODEL"),
    INDEX_PLAN("index_plan", "INDEX_PLAN"),
    COMPUTED_COLUMN("", "COMPUTE_COLUMN"),
    INTERNAL_TABLE("", "INTERNAL_TABLE"),
    ACL("acl", "ACL");

    private final String inProject;
    private final String forAll;

    Kind(String inProject, String forAll) {
      this.inProject = inProject;
      this.forAll = forAll;
    }
  }

  /**
   * @param root the backup's folder
   * @param project empty if a damaged file does not say
   * @param damage why it could not be read, if so
   */
  private record Entry(
      Kind kind, String root, String project, String id, JsonNode json, @Nullable String damage) {}

  private final String name;
  private final List<Entry> entries;

  private Project(String name, List<Entry> entries) {
    this.name = name;
    this.entries = entries;
  }

  /** Reads a folder or a zip file. It needs a name only if there are several projects. */
  public static Project read(Path backup, @Nullable String wanted) throws IOException {
    if (!Files.exists(backup)) {
      throw ErrorCode.UNDEFINED_FILE.error("There is no " + backup.toAbsolutePath());
    }
    Path zip = Files.isDirectory(backup) ? backup.resolve("metadata.zip") : backup;
    if (!Files.isRegularFile(zip)) {
      return choose(entries(backup.toAbsolutePath().normalize()), wanted, backup);
    }
    try (FileSystem archive = FileSystems.newFileSystem(zip)) {
      return choose(entries(archive.getPath("/")), wanted, backup);
    } catch (ZipException | ProviderNotFoundException notZip) {
      throw ErrorCode.INVALID_ARGUMENT.error(zip + " is neither a folder nor a zip file", notZip);
    }
  }

  private static Project choose(List<Entry> entries, @Nullable String wanted, Path backup) {
    Set<String> roots = new TreeSet<>();
    Set<String> names = new TreeSet<>();
    for (Entry entry : entries) {
      if ((entry.kind == Kind.TABLE || entry.kind == Kind.MODEL) && !entry.project.isEmpty()) {
        roots.add(entry.root);
        names.add(entry.project);
      }
    }
    if (names.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          backup
              + " has no Kylin 5 tables or models, which are in folders named table and model_desc,"
              + " or TABLE_INFO and MODEL");
    }
    if (roots.size() > 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          backup + " holds several backups; name one of " + String.join(", ", roots));
    }
    List<String> chosen =
        names.stream().filter(each -> wanted == null || Names.same(each, wanted)).toList();
    if (chosen.size() != 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Choose one of these projects with --project: "
              + String.join(", ", names)
              + (wanted == null ? "" : NearMiss.hint(wanted, names)));
    }
    String name = chosen.get(0);
    Predicate<Entry> own = entry -> entry.project.isEmpty() || entry.project.equals(name);
    return new Project(name, entries.stream().filter(own).toList());
  }

  private static List<Entry> entries(Path top) throws IOException {
    List<Entry> entries = new ArrayList<>();
    try (Stream<Path> files = Files.walk(top, MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : files.filter(Project::isMetadata).sorted().toList()) {
        // A project's access rules are in acl/user and acl/group.
        int depth = nameOf(up(file, 2)).equals(Kind.ACL.inProject) ? 2 : 1;
        String folder = nameOf(up(file, depth));
        for (Kind kind : Kind.values()) {
          if (folder.equals(kind.forAll) || (!folder.isEmpty() && folder.equals(kind.inProject))) {
            entries.add(entry(kind, file, up(file, depth + 1), folder.equals(kind.forAll)));
          }
        }
      }
    }
    return entries;
  }

  private static boolean isMetadata(Path file) {
    return nameOf(file).endsWith(".json")
        && !nameOf(file).startsWith(".")
        && Files.isRegularFile(file);
  }

  private static Entry entry(Kind kind, Path file, Path above, boolean forAll) throws IOException {
    JsonNode json = MissingNode.getInstance();
    String damage = null;
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MAX_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw ErrorCode.LIMIT_EXCEEDED.error(file + " has more than " + MAX_MEGABYTES + " MB");
      }
      json = MAPPER.readTree(bytes);
      damage = json.isObject() ? null : "it is no JSON object";
    } catch (JsonProcessingException invalid) {
      damage = "it is not valid JSON";
    }
    String id = MoreFiles.getNameWithoutExtension(file);
    String project =
        kind == Kind.PROJECT ? id : forAll ? Json.text(json, "project") : nameOf(above);
    return new Entry(kind, (forAll ? above : up(above, 1)).toString(), project, id, json, damage);
  }

  private static Path up(Path path, int levels) {
    return levels == 0 ? path : up(Objects.requireNonNullElse(path.getParent(), path), levels - 1);
  }

  private static String nameOf(Path path) {
    return Objects.toString(path.getFileName(), "");
  }

  String name() {
    return name;
  }

  List<JsonNode> all(Kind kind) {
    return entries.stream()
        .filter(entry -> entry.kind == kind && entry.damage == null)
        .map(Entry::json)
        .toList();
  }

  /** The one with this UUID; a missing node if there is none. */
  JsonNode find(Kind kind, String uuid) {
    return all(kind).stream()
        .filter(json -> Json.text(json, "uuid").equals(uuid))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  /** A line for each file that could not be read. */
  List<String> damage() {
    return entries.stream()
        .filter(entry -> entry.damage != null && entry.kind != Kind.ACL)
        .map(
            entry ->
                "The %s in %s.json is left out: %s"
                    .formatted(
                        Names.fold(entry.kind.name()).replace('_', ' '), entry.id, entry.damage))
        .toList();
  }
}
