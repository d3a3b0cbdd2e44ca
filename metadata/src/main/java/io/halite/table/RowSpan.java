package io.halite.table;

import com.google.common.base.Strings;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The rows {@code from} up to {@code to} of some {@code KeptRows}. A model records this as a file's
 * path, so what it has built holds whichever file the rows are in later.
 */
public record RowSpan(String keptId, long from, long to) {
  private static final int DIGITS = 18;
  private static final Pattern PATH = Pattern.compile("([0-9a-f-]{36})/([0-9]{18})-([0-9]{18})");

  /** Null for the version of any other file. */
  public static @Nullable RowSpan of(FileVersion version) {
    Matcher path = PATH.matcher(version.path());
    return version.isWrittenOnce() && path.matches()
        ? new RowSpan(path.group(1), Long.parseLong(path.group(2)), Long.parseLong(path.group(3)))
        : null;
  }

  /** Paths sort as their rows do. */
  public FileVersion toVersion(long bytes) {
    return FileVersion.writtenOnce(keptId + "/" + padded(from) + "-" + padded(to), bytes);
  }

  public long rows() {
    return to - from;
  }

  private static String padded(long row) {
    return Strings.padStart(Long.toString(row), DIGITS, '0');
  }
}
