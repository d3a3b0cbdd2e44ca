package io.halite.connector.iceberg;

import com.google.common.base.CharMatcher;
import io.halite.error.ErrorCode;
import io.halite.storage.SourceFile;
import io.halite.storage.connector.SourceFiles;
import java.util.Comparator;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds the file that holds a table's current metadata. */
final class MetadataFiles {
  private static final String ENDING = ".metadata.json";
  private static final List<String> ENDINGS = List.of(ENDING, ".gz" + ENDING, ENDING + ".gz");

  /** A table with no catalog commits by giving a file the next such name. */
  private static final Pattern NUMBERED =
      Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json(\\.gz)?");

  private final SourceFiles files;

  MetadataFiles(SourceFiles files) {
    this.files = files;
  }

  /**
   * @param location a table's folder, or one metadata file
   * @param last what an earlier call for the location gave
   */
  SourceFile current(String location, @Nullable SourceFile last) {
    if (ENDINGS.stream().anyMatch(location::endsWith)) {
      return require(location);
    }
    String folder = CharMatcher.is('/').trimTrailingFrom(location) + "/metadata";
    if (last != null && isLatest(folder, last)) {
      return last;
    }
    List<String> names = files.names(folder);
    // Both kinds of name show that a catalog has taken the table over, and commits through that.
    if (names.stream().anyMatch(MetadataFiles::isOfCatalog)) {
      throw ErrorCode.NOT_SUPPORTED.error(
          "only its catalog knows which file in "
              + folder
              + " is committed; use CREATE SCHEMA … FROM HIVE, or give one "
              + ENDING
              + " file as the LOCATION");
    }
    MatchResult latest =
        names.stream()
            .map(NUMBERED::matcher)
            .filter(Matcher::matches)
            .max(Comparator.comparingLong(MetadataFiles::number))
            .orElseThrow(
                () ->
                    ErrorCode.UNDEFINED_FILE.error("there is no " + ENDING + " file in " + folder));
    return require(folder + "/" + latest.group());
  }

  /**
   * Old versions are removed oldest first, so one that outlasts the look at its successor counts.
   */
  private boolean isLatest(String folder, SourceFile last) {
    Matcher name = NUMBERED.matcher(last.location().substring(folder.length() + 1));
    if (!name.matches()) {
      return false;
    }
    String next = folder + "/v" + (number(name) + 1);
    return ENDINGS.stream().allMatch(ending -> files.find(next + ending) == null)
        && last.equals(files.find(last.location()));
  }

  private SourceFile require(String location) {
    SourceFile file = files.find(location);
    if (file == null) {
      throw ErrorCode.UNDEFINED_FILE.error("there is no file " + location);
    }
    return file;
  }

  /** A number and a UUID. A commit without a catalog passes through a name that is only a UUID. */
  private static boolean isOfCatalog(String name) {
    return name.matches("\\d{5,}-\\p{XDigit}{8}-.*") && ENDINGS.stream().anyMatch(name::endsWith);
  }

  private static long number(MatchResult name) {
    return Long.parseLong(name.group(1));
  }
}
