package io.halite.catalog;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.google.common.base.Splitter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The queries of all processes, and how often each layout was read. Nothing here is synced, and
 * what a crash has torn is skipped: history is not worth a wait or a failure.
 */
public final class HistoryStore {
  /** A file that has reached this size replaces the one before it. */
  static final int FILE_BYTES = 2 << 20;

  /** Counts by the {@link #layoutKey} of each layout. */
  record Hits(Map<String, Long> layouts) {}

  private final Folder folder;
  private final FolderLocks locks;
  private final Path recent;
  private final Path older;
  private final Path hits;

  HistoryStore(Folder folder, FolderLocks locks) {
    this.folder = folder;
    this.locks = locks;
    recent = folder.history().resolve("recent.jsonl");
    older = folder.history().resolve("older.jsonl");
    hits = folder.history().resolve("hits.json");
  }

  /** By the model's id, so that a new model of an old name starts from nothing. */
  public static String layoutKey(String modelId, long layoutId) {
    return modelId + ":" + layoutId;
  }

  public void append(List<PastQuery> queries) {
    try (Claim unused = locks.awaitHistory(/* shared= */ false)) {
      ByteArrayOutputStream lines = new ByteArrayOutputStream();
      for (PastQuery query : queries) {
        // The break comes first, so that a torn line spoils no other.
        lines.write('\n');
        lines.writeBytes(StoredJson.write(query));
      }
      createFolder();
      if (Files.exists(recent) && Files.size(recent) >= FILE_BYTES) {
        Durable.replace(recent, older);
      }
      Files.write(recent, lines.toByteArray(), CREATE, APPEND);
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** The last ones written, oldest first. */
  public List<PastQuery> latest(int most) {
    List<String> lines = new ArrayList<>();
    try (Claim unused = locks.awaitHistory(/* shared= */ true)) {
      for (Path file : List.of(older, recent)) {
        String text = new String(bytesOf(file), StandardCharsets.UTF_8);
        Splitter.on('\n').omitEmptyStrings().split(text).forEach(lines::add);
      }
      List<PastQuery> queries = new ArrayList<>();
      for (String line : lines.subList(Math.max(0, lines.size() - most), lines.size())) {
        PastQuery query = parse(line.getBytes(StandardCharsets.UTF_8), PastQuery.class);
        if (query != null) {
          queries.add(query);
        }
      }
      return queries;
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
  }

  /** Adds to the counts, and forgets those of models that the version lacks. */
  public void addHits(Map<String, Long> more, CatalogVersion version) {
    try (Claim unused = locks.awaitHistory(/* shared= */ false)) {
      Map<String, Long> counts = hits();
      more.forEach((layout, count) -> counts.merge(layout, count, Long::sum));
      counts
          .keySet()
          .removeIf(
              key -> version.models().stream().noneMatch(model -> key.startsWith(model.id())));
      createFolder();
      Path temporary = Files.write(Durable.temporary(hits), StoredJson.write(new Hits(counts)));
      Durable.replace(temporary, hits);
    } catch (IOException e) {
      throw folder.failure("write to", e);
    }
  }

  /** A new map, by {@link #layoutKey}. */
  public Map<String, Long> hits() {
    try {
      Hits stored = parse(bytesOf(hits), Hits.class);
      return new TreeMap<>(stored == null ? Map.of() : stored.layouts());
    } catch (IOException e) {
      throw folder.failure("read", e);
    }
  }

  /** Not its parents: history must not bring back a database that was deleted. */
  private void createFolder() throws IOException {
    if (!Files.isDirectory(folder.history())) {
      Files.createDirectory(folder.history());
    }
  }

  private static <T> @Nullable T parse(byte[] bytes, Class<T> type) throws IOException {
    try {
      return StoredJson.read(bytes, type);
    } catch (JsonProcessingException torn) {
      return null;
    }
  }

  private static byte[] bytesOf(Path file) throws IOException {
    try {
      return Files.readAllBytes(file);
    } catch (NoSuchFileException absent) {
      return new byte[0];
    }
  }
}
