package io.halite.table;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The folders under which a user may name files, as absolute paths. */
public record Roots(List<String> folders) implements Serializable {
  /** Other schemes, such as file and those of embedded databases, may open this machine's files. */
  private static final Pattern ANOTHER_MACHINE =
      Pattern.compile(
          "(?i)(s3[an]?|gs|abfss?|wasbs?|s?webhdfs|hdfs|https?|thrift|kafka|jdbc:(postgresql|mysql"
              + "|mariadb|sqlserver|db2|redshift|snowflake|trino|clickhouse))://|jdbc:oracle:thin:");

  public Roots {
    folders = List.copyOf(folders);
  }

  public static Roots of(List<Path> folders) {
    return new Roots(folders.stream().map(folder -> folder.toAbsolutePath().toString()).toList());
  }

  public Roots and(Path folder) {
    return new Roots(Stream.concat(folders.stream(), Stream.of(folder.toString())).toList());
  }

  /**
   * Tests an absolute path or a URL: whether it is under a root, once links are followed, and is
   * none of a database's own files, or else is on another machine. It need not exist.
   */
  public Predicate<String> holder(FileSystem fileSystem) {
    List<Path> real =
        folders.stream()
            .map(fileSystem::getPath)
            .map(Roots::real)
            .filter(Objects::nonNull)
            .toList();
    return location -> {
      if (Locations.isUrl(location)) {
        return ANOTHER_MACHINE.matcher(location).lookingAt();
      }
      Path written = parse(fileSystem, location);
      Path path = written != null && written.isAbsolute() ? real(written) : null;
      return path != null
          && real.stream().anyMatch(path::startsWith)
          && Stream.iterate(path, Objects::nonNull, Path::getParent)
              .noneMatch(Locations::isDatabaseEntry);
    };
  }

  /** No name on Windows has a wildcard, so any other that is not there can stand for a glob's. */
  private static @Nullable Path parse(FileSystem fileSystem, String location) {
    boolean isWindows = fileSystem.getSeparator().equals("\\");
    try {
      return fileSystem.getPath(isWindows ? location.replaceAll("[*?]", "%") : location);
    } catch (InvalidPathException invalid) {
      return null;
    }
  }

  /** With links followed in the part that exists; null if there is no telling where it leads. */
  private static @Nullable Path real(Path path) {
    Path existing = path;
    while (existing != null && !Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      if (existing.endsWith("..")) {
        return null;
      }
      existing = existing.getParent();
    }
    if (existing == null) {
      return null;
    }
    int known = existing.getNameCount();
    try {
      Path start = existing.toRealPath();
      return known == path.getNameCount()
          ? start
          : start.resolve(path.subpath(known, path.getNameCount()));
    } catch (IOException brokenLink) {
      return null;
    }
  }
}
