package io.halite.connector.iceberg;

import com.google.common.base.CharMatcher;
import io.halite.error.ErrorCode;
import io.halite.storage.file.SourceFile;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the file that holds a table's current metadata. */
final class MetadataFiles {
  private static final String ENDING = ".metadata.json";
  private static final List<String> ENDINGS = List.of(ENDING, ENDING + ".gz");

  /** A table with no catalog commits by giving a file the next such name. */
  private static final Pattern NUMBERED =
      Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  /** A number and a UUID. A commit without a catalog passes through a name that is only a UUID. */
  private static final Pattern OF_CATALOG =
      Pattern.compile("\\d{5,}-\\p{XDigit}{8}-.*\\.metadata\\.json(\\.gz)?");

  private MetadataFiles() {}

  /** Of a table's folder, or of one metadata file. */
  static SourceFile current(SourceIo io, String location) {
    String missing = null;
    while (true) {
      String latest =
          ENDINGS.stream().anyMatch(location::endsWith) ? location : latestIn(io, location);
      SourceFile file = io.find(latest);
      if (file != null) {
        return file;
      }
      if (latest.equals(missing)) {
        throw ErrorCode.UNDEFINED_FILE.error("there is no file " + latest);
      }
      // Later commits may have removed it since the listing.
      missing = latest;
    }
  }

  /** Only a listing shows a catalog's commit, whose name cannot be guessed. */
  private static String latestIn(SourceIo io, String table) {
    String folder = CharMatcher.is('/').trimTrailingFrom(table) + "/metadata";
    List<String> names = io.names(folder).stream().filter(name -> name.contains(ENDING)).toList();
    // Both kinds of name show that a catalog has taken the table over, and commits through that.
    if (names.stream().anyMatch(OF_CATALOG.asMatchPredicate())) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "only its catalog knows which file in "
              + folder
              + " is committed; use CREATE SCHEMA … FROM HIVE, or give one "
              + ENDING
              + " file as the LOCATION");
    }
    return names.stream()
        .map(NUMBERED::matcher)
        .filter(Matcher::matches)
        .max(Comparator.comparingLong(MetadataFiles::number))
        .map(latest -> folder + "/" + latest.group())
        .orElseThrow(
            () -> ErrorCode.UNDEFINED_FILE.error("there is no " + ENDING + " file in " + folder));
  }

  private static long number(MatchResult name) {
    return Long.parseLong(name.group(1));
  }
}
