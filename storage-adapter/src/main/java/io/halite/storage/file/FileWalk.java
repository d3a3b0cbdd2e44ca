package io.halite.storage.file;

import io.halite.error.ErrorCode;
import io.halite.error.NearMiss;
import io.halite.table.Locations;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/** One pass over a file, folder or glob: the files in it, and a stamp of all that decided so. */
final class FileWalk {
  private static final String ANY_DEPTH = "**";

  /** By path relative to the location. */
  final SortedMap<String, Path> files = new TreeMap<>();

  final Map<Path, Stamp> stamps = new LinkedHashMap<>();

  /**
   * The files that cannot become others unless a stamped folder changes, as a link's target can.
   */
  final Set<Path> anchored = new HashSet<>();

  private final Predicate<String> isForeign;
  private final Set<Path> ancestors = new HashSet<>();

  /** {@code isForeign} names the files that a folder holds beside its data. */
  FileWalk(FileSystem fileSystem, String location, Predicate<String> isForeign) {
    this.isForeign = isForeign;
    Path start = fileSystem.getPath(location.substring(0, Locations.patternStart(location)));
    List<String> pattern = List.of(location.substring(Locations.patternStart(location)).split("/"));
    try {
      // Folders like "sales [2025]" are common, so the leading names that exist are literal.
      int literal = 0;
      while (literal < pattern.size() && existsLiterally(start, pattern.get(literal))) {
        stamps.put(start, Stamp.of(start));
        start = start.resolve(pattern.get(literal++));
      }
      List<String> rest =
          location.length() == Locations.patternStart(location) ? List.of() : pattern;
      rest = rest.subList(Math.min(literal, rest.size()), rest.size());
      if (!Files.exists(start)) {
        throw missing(start);
      }
      TableFormats.refuseAbove(start, stamps);
      if (isFolder(start)) {
        visitFolder(start, "", rest);
      } else if (rest.isEmpty()) {
        addFile(start, String.valueOf(start.getFileName()));
      }
    } catch (PatternSyntaxException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          location + " is not a valid glob: " + e.getDescription(), e);
    } catch (IOException e) {
      throw FileErrors.failed("list", start, e);
    }
  }

  /** Files.isDirectory says no when it cannot tell, and a glob would then leave the folder out. */
  private static boolean isFolder(Path path) throws IOException {
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).isDirectory();
    } catch (NoSuchFileException gone) {
      return false;
    }
  }

  private static boolean existsLiterally(Path folder, String name) {
    try {
      return !name.isEmpty()
          && name.indexOf('*') < 0
          && name.indexOf('?') < 0
          && Files.exists(folder.resolve(name));
    } catch (InvalidPathException noFileHasSuchAName) {
      return false;
    }
  }

  private static RuntimeException missing(Path path) throws IOException {
    Path parent = path.getParent();
    String hint = "";
    if (parent != null && Files.isDirectory(parent) && Files.isReadable(parent)) {
      hint = NearMiss.hint(String.valueOf(path.getFileName()), namesIn(parent));
    }
    return ErrorCode.UNDEFINED_FILE.error("there is no file or folder " + path + hint);
  }

  static List<String> namesIn(Path folder) throws IOException {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      entries.forEach(entry -> names.add(String.valueOf(entry.getFileName())));
    } catch (DirectoryIteratorException e) {
      throw e.getCause();
    }
    return names;
  }

  private void visitFolder(Path folder, String prefix, List<String> pattern) throws IOException {
    Path real = folder.toRealPath();
    if (!ancestors.add(real)) {
      return; // A link to a folder above, whose files are being listed already.
    }
    // Stamped before it is read, so that a change in between shows at the next look.
    stamps.putIfAbsent(folder, Stamp.of(folder));
    List<String> names = namesIn(folder);
    TableFormats.refuse(folder, stamps);
    if (Files.isSymbolicLink(folder)) {
      TableFormats.refuseAbove(folder, stamps);
    }
    names.removeIf(FileNames::isHidden);
    visitEntries(folder, prefix, names, pattern);
    ancestors.remove(real);
  }

  private void visitEntries(Path folder, String prefix, List<String> names, List<String> pattern)
      throws IOException {
    List<String> rest = pattern.isEmpty() ? pattern : pattern.subList(1, pattern.size());
    boolean anyDepth = !pattern.isEmpty() && pattern.get(0).equals(ANY_DEPTH);
    if (anyDepth) {
      visitEntries(folder, prefix, names, rest);
    }
    Predicate<Path> matches =
        pattern.isEmpty()
            ? name -> true
            : folder.getFileSystem().getPathMatcher("glob:" + pattern.get(0))::matches;
    for (String name : names) {
      Path entry = folder.resolve(name);
      if (!matches.test(entry.getFileName())) {
        continue;
      }
      try {
        if (isFolder(entry)) {
          visitFolder(entry, prefix + name + "/", anyDepth ? pattern : rest);
        } else if (pattern.isEmpty() ? !isForeign.test(name) : rest.isEmpty() && !anyDepth) {
          addFile(entry, prefix + name);
          if (!Files.isSymbolicLink(entry)) {
            anchored.add(entry);
          }
        }
      } catch (NoSuchFileException e) {
        // One that was deleted just now is no longer the table's; a broken link still is.
        if (Files.isSymbolicLink(entry)) {
          throw FileErrors.failed("follow the link", entry, e);
        }
      } catch (IOException e) {
        throw FileErrors.failed("list", entry, e);
      }
    }
  }

  private void addFile(Path file, String relativePath) throws IOException {
    Stamp stamp = Stamp.of(file);
    if (!Files.isRegularFile(file) && Files.exists(file)) {
      throw ErrorCode.NOT_SUPPORTED.error(
          file + " is a pipe or a device; a table's files must be ordinary files");
    }
    stamps.putIfAbsent(file, stamp);
    files.put(relativePath, file);
  }
}
