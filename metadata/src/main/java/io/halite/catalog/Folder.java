package io.halite.catalog;

import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.table.Locations;
import java.io.IOException;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The names inside a database folder. Ours start with an underscore, which listings of source files
 * skip, so users can keep their own files beside them.
 */
record Folder(Path root) {
  static final String CUBES = "_cubes";
  static final String TABLES = "_tables";
  static final Pattern NUMBERED_JSON = Pattern.compile("([0-9]{1,17})\\.json");
  private static final Pattern WORKSPACE =
      Pattern.compile("\\.?[a-z0-9_]+-([0-9a-f]{15})(-[0-9]+\\.[a-z.]+)?");

  Path cubes() {
    return root.resolve(CUBES);
  }

  Path tables() {
    return root.resolve(TABLES);
  }

  Path spill() {
    return root.resolve("_spill");
  }

  Path catalog() {
    return root.resolve(Locations.CATALOG);
  }

  Path lockFile() {
    return catalog().resolve("lock");
  }

  Path versions() {
    return catalog().resolve("versions");
  }

  Path objects() {
    return catalog().resolve("objects");
  }

  Path history() {
    return catalog().resolve("history");
  }

  Path jobs() {
    return catalog().resolve("jobs");
  }

  Path tickets() {
    return catalog().resolve("queue");
  }

  Path job(long id) {
    return jobs().resolve(id + ".json");
  }

  Path ticket(long id) {
    return tickets().resolve(Long.toString(id));
  }

  Path version(long number) {
    return versions().resolve(number + ".json");
  }

  Path object(String hash) {
    return objects().resolve(hash + ".json");
  }

  static String workspaceName(String label, long id) {
    return String.format(Locale.ROOT, "%s-%015x", label, id);
  }

  /** The id of the workspace that a folder of cubes is, or that wrote a kept table's file. */
  static OptionalLong workspaceOf(Path directory) {
    Matcher name = WORKSPACE.matcher(directory.getFileName().toString());
    return name.matches()
        ? OptionalLong.of(Long.parseLong(name.group(1), 16))
        : OptionalLong.empty();
  }

  NavigableSet<Long> versionNumbers() throws IOException {
    return numbers(versions(), NUMBERED_JSON);
  }

  /** The numbers in the names of a directory's files; none if it is absent. */
  static NavigableSet<Long> numbers(Path directory, Pattern names) throws IOException {
    NavigableSet<Long> numbers = new TreeSet<>();
    if (!Files.notExists(directory)) {
      for (Path file : list(directory)) {
        Matcher name = names.matcher(file.getFileName().toString());
        if (name.matches()) {
          numbers.add(Long.parseLong(name.group(1)));
        }
      }
    }
    return numbers;
  }

  long latestNumber() throws IOException {
    NavigableSet<Long> numbers = versionNumbers();
    if (numbers.isEmpty()) {
      throw damaged(versions(), "it holds no version");
    }
    return numbers.last();
  }

  /** Whether there is a database that this process may not write to. */
  boolean isWriteProtected() {
    return Files.isDirectory(versions())
        && (!Files.isWritable(versions())
            || (Files.exists(lockFile()) && !Files.isWritable(lockFile())));
  }

  boolean hasOldVersions() {
    try {
      return versionNumbers().size() > 1;
    } catch (IOException unreadable) {
      return false;
    }
  }

  /** Starting afresh among the remains of a database would end with clean-up removing them. */
  void checkUnused() throws IOException {
    if (!list(objects()).isEmpty()) {
      throw damaged(versions(), "it holds no version");
    }
  }

  HaliteException damaged(Path file, String reason) {
    return ErrorCode.DATA_CORRUPTED.error(
        "the catalog is damaged at " + file + ": " + reason + "; restore the folder from a copy");
  }

  HaliteException failure(String action, IOException cause) {
    return cause instanceof ClosedByInterruptException
        ? ErrorCode.CANCELLED.error("the thread was interrupted", cause)
        : ErrorCode.IO_ERROR.error(
            "cannot " + action + " the database " + root + ": " + cause, cause);
  }

  static List<Path> list(Path directory) throws IOException {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(directory)) {
      stream.forEach(entries::add);
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return entries;
  }
}
