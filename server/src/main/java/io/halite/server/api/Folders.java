package io.halite.server.api;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.halite.error.ErrorCode;
import io.halite.server.http.Exchange;
import io.halite.server.http.Route;
import io.halite.storage.file.FileNames;
import io.halite.table.FileFormat;
import io.halite.table.Locations;
import io.halite.table.Roots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code /api/files}: what a folder under the roots holds that could be a table. */
record Folders(List<Path> roots) implements Route.Endpoint {
  private static final int MOST_ENTRIES = 500;
  private static final int DEEPEST_PARTITION = 6;
  private static final Map<String, FileFormat> FORMATS =
      Map.of(
          "parquet", FileFormat.PARQUET,
          "orc", FileFormat.ORC,
          "csv", FileFormat.CSV,
          "tsv", FileFormat.CSV,
          "json", FileFormat.JSON);

  @Override
  public void serve(Exchange exchange) throws IOException {
    ObjectNode reply = Exchange.JSON.createObjectNode();
    reply.putPOJO("roots", Roots.of(roots).folders());
    ArrayNode entries = reply.putArray("entries");
    String written = exchange.queryParameter("folder");
    List<Path> found = List.of();
    if (written != null) {
      Predicate<String> allowed = Roots.of(roots).holder(FileSystems.getDefault());
      found = children(folder(written, allowed), allowed);
      for (Path path : found.subList(0, Math.min(found.size(), MOST_ENTRIES))) {
        boolean isFolder = Files.isDirectory(path);
        FileFormat format = formatOf(path, allowed, DEEPEST_PARTITION);
        if (isFolder || format != null) {
          entries
              .addObject()
              .put("name", name(path))
              .put("path", path.toString())
              .put("folder", isFolder)
              .put("format", format == null ? null : format.name());
        }
      }
    }
    exchange.reply(reply.put("complete", found.size() <= MOST_ENTRIES));
  }

  /** The answer is the same whether or not a folder outside exists. */
  private static Path folder(String written, Predicate<String> allowed) {
    try {
      if (Locations.isUrl(written) || !allowed.test(written)) {
        throw ErrorCode.PERMISSION_DENIED.error(
            "'" + written + "' is not an absolute path under one of the server's roots");
      }
    } catch (InvalidPathException invalid) {
      throw ErrorCode.INVALID_ARGUMENT.error("Not a path: " + invalid.getReason(), invalid);
    }
    Path folder = Path.of(written);
    if (!Files.isDirectory(folder) || !Files.isReadable(folder)) {
      throw ErrorCode.UNDEFINED_FILE.error("'" + written + "' is no folder that can be read");
    }
    return folder;
  }

  /** One more than is shown, if there are that many. */
  private static List<Path> children(Path folder, Predicate<String> allowed) {
    try (Stream<Path> listed = Files.list(folder)) {
      return listed
          .filter(path -> !FileNames.isHidden(name(path)) && allowed.test(path.toString()))
          .limit(MOST_ENTRIES + 1)
          .sorted()
          .toList();
    } catch (IOException unreadable) {
      throw new UncheckedIOException(unreadable);
    }
  }

  /**
   * A folder is one table if its data files have one format, or if it has only partitions: folders
   * named key=value or by a number, of which the first stands for the rest.
   */
  private static @Nullable FileFormat formatOf(Path path, Predicate<String> allowed, int depth) {
    if (!Files.isDirectory(path)) {
      return FORMATS.get(FileNames.extension(name(path)));
    }
    if (depth == 0 || !Files.isReadable(path)) {
      return null;
    }
    List<Path> children = children(path, allowed);
    List<Path> folders = children.stream().filter(Files::isDirectory).toList();
    if (!folders.isEmpty()) {
      return folders.stream().allMatch(folder -> name(folder).matches(".+=.*|[\\d-]+"))
          ? formatOf(folders.get(0), allowed, depth - 1)
          : null;
    }
    List<FileFormat> formats =
        children.stream()
            .map(file -> FileNames.extension(name(file)))
            .filter(FORMATS::containsKey)
            .map(FORMATS::get)
            .distinct()
            .toList();
    return formats.size() == 1 ? formats.get(0) : null;
  }

  private static String name(Path path) {
    return String.valueOf(path.getFileName());
  }
}
