package io.halite.table;

import io.halite.error.ErrorCode;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * Where a table's files are. A LOCATION is read against the working directory once, when the table
 * is created. It is stored relative to the database folder if it lies inside, so that it moves with
 * the folder, and absolute otherwise. A URL is stored as it is written.
 */
public final class Locations {
  /** The entry that makes a folder a database's. */
  public static final String CATALOG = "_catalog";

  private static final String WILDCARDS = "*?[{";

  /** A scheme has two letters or more, which tells it from a drive. */
  private static final Pattern URL = Pattern.compile("(?i)[a-z][a-z0-9+.-]+://|jdbc:");

  /** With the slash that comes before a drive. */
  private static final Pattern LOCAL_SCHEME =
      Pattern.compile("^file:(//(localhost)?(?=/))?(/(?=[A-Za-z]:/))?");

  /** After a user's name, as opposed to a port; in Oracle's form; or as a parameter. */
  private static final Pattern PASSWORD =
      Pattern.compile(
          "(?i)://[^/:@]*:(?!\\d+([/?;,]|$))[^@]*@|^jdbc:[^/@]*/[^/@]+@"
              + "|[?&;:(,]\\s*[\\w.-]*(password|passwd|pwd|secret|token)[\\w.-]*\\s*=");

  private Locations() {}

  /** Whether a location names an outside system, and not a path of this machine's. */
  public static boolean isUrl(String location) {
    return !location.startsWith("/") && URL.matcher(location).lookingAt();
  }

  /** The path or URL that a location means when Hadoop's programs have written it. */
  public static String ofHadoop(String location) {
    if (location.startsWith("file:")) {
      return LOCAL_SCHEME.matcher(location).replaceFirst("");
    }
    if (location.indexOf('@') >= 0) {
      refusePassword(location);
    }
    return location;
  }

  public static boolean holdsPassword(String address) {
    return PASSWORD.matcher(address).find();
  }

  /** Refuses an address that holds a password, without repeating it. */
  public static void refusePassword(String address) {
    if (holdsPassword(address)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a location is stored and shown, so it must not hold a password or a key;"
              + " give credentials through the environment instead");
    }
  }

  /**
   * Whether a path is directly in some database's folder, under a name that is kept for its use.
   */
  public static boolean isDatabaseEntry(Path path) {
    Path parent = path.getParent();
    return parent != null
        && String.valueOf(path.getFileName()).startsWith("_")
        && Files.isDirectory(parent.resolve(CATALOG));
  }

  /** The form to store for a LOCATION as the user wrote it. */
  public static String toStored(String written, Path databaseFolder) {
    return toStored(written, databaseFolder.getFileSystem().getPath(""), databaseFolder);
  }

  /** The same for a given working directory. */
  public static String toStored(String written, Path workingDirectory, Path databaseFolder) {
    if (written.isBlank()) {
      throw ErrorCode.INVALID_ARGUMENT.error("LOCATION is empty: name a file, a folder or a glob");
    }
    if (written.startsWith("file:/")) {
      return toStored(ofHadoop(written), workingDirectory, databaseFolder);
    }
    if (isUrl(written)) {
      refusePassword(written);
      return written;
    }
    // Some platforms refuse wildcards in a Path, so only the folders before the first are one.
    int split = patternStart(written);
    Path fixed;
    try {
      fixed = workingDirectory.resolve(written.substring(0, split)).toAbsolutePath().normalize();
    } catch (InvalidPathException e) {
      throw ErrorCode.INVALID_ARGUMENT.error("LOCATION is not a path: " + e.getReason(), e);
    }
    Path folder = databaseFolder.toAbsolutePath().normalize();
    String separator = fixed.getFileSystem().getSeparator();
    String start = fixed.toString();
    if (fixed.startsWith(folder)) {
      String inside = folder.relativize(fixed).toString();
      start = inside.isEmpty() ? "." : inside.replace(separator, "/");
    }
    return join(start, written.substring(split).replace(separator, "/"));
  }

  /** The absolute file, folder or glob that a stored location means now. */
  public static String toAbsolute(String stored, Path databaseFolder) {
    if (isUrl(stored)) {
      return stored;
    }
    int split = patternStart(stored);
    Path fixed = databaseFolder.resolve(stored.substring(0, split)).toAbsolutePath().normalize();
    return join(fixed.toString(), stored.substring(split));
  }

  /** Where the first name with a wildcard starts, or the length if there is none. */
  public static int patternStart(String location) {
    for (int i = 0; i < location.length(); i++) {
      if (WILDCARDS.indexOf(location.charAt(i)) >= 0) {
        return Math.max(location.lastIndexOf('/', i), location.lastIndexOf('\\', i)) + 1;
      }
    }
    return location.length();
  }

  private static String join(String start, String pattern) {
    return pattern.isEmpty() || start.endsWith("/") ? start + pattern : start + "/" + pattern;
  }
}
