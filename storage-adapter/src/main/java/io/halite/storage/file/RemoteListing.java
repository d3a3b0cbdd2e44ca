package io.halite.storage.file;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.halite.engine.exec.Execution;
import io.halite.error.ErrorCode;
import io.halite.table.FileVersion;
import io.halite.table.Locations;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;

/**
 * The current files at a URL, chosen by the rules of {@link FileWalk}. Each call asks the store.
 */
public final class RemoteListing implements Lister {
  /**
   * Hadoop's shell copies under the first name, and its older clients mark folders by the second.
   */
  private static final List<String> UNFINISHED = List.of("._COPYING_", "_$folder$");

  /**
   * One name of a glob. It means the same on Windows, whose own paths ignore case and refuse
   * colons.
   */
  private record Step(boolean anyDepth, FileSystem syntax, PathMatcher names) {
    static Step of(String glob) {
      FileSystem syntax = FileSystems.getFileSystem(URI.create("jrt:/"));
      return new Step(glob.equals("**"), syntax, syntax.getPathMatcher("glob:" + glob));
    }

    /** That syntax would split the name at a backslash. */
    boolean matches(String name) {
      return names.matches(syntax.getPath(name.replace('\\', '\uFFFD')));
    }
  }

  private final String start;
  private final List<Step> pattern = new ArrayList<>();
  private final Predicate<String> isForeign;
  private volatile boolean checksAbove;
  private volatile List<SourceFile> latest = List.of();

  /**
   * @param isForeign names the files that a folder holds beside its data
   * @param asWritten whether a user wrote it: if so it may be a glob, or lie inside another table
   */
  public RemoteListing(String url, Predicate<String> isForeign, boolean asWritten) {
    this.isForeign = isForeign;
    checksAbove = asWritten;
    int split = asWritten ? Locations.patternStart(url) : url.length();
    start = CharMatcher.is('/').trimTrailingFrom(url.substring(0, split));
    if (!start.contains("://")) {
      throw ErrorCode.INVALID_ARGUMENT.error(url + " must name one host or bucket, and a path");
    }
    try {
      for (String glob : Splitter.on('/').omitEmptyStrings().split(url.substring(split))) {
        pattern.add(Step.of(glob));
      }
    } catch (PatternSyntaxException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          url + " is not a valid glob: " + e.getDescription(), e);
    }
  }

  @Override
  public List<SourceFile> files(Execution helpers) {
    FileStore store = FileStore.of(start);
    List<FileVersion> found = store.list(start);
    if (found == null) {
      throw ErrorCode.UNDEFINED_FILE.error("there is no file or folder " + start);
    }
    if (checksAbove) {
      TableFormats.refuseAbove(store, start);
      checksAbove = false;
    }
    List<SourceFile> files = new ArrayList<>();
    for (FileVersion version : found) {
      String path = version.path();
      TableFormats.refuseOwner(start, path);
      if (path.isEmpty()) {
        if (pattern.isEmpty()) {
          files.add(new SourceFile(start, version.at(start.substring(start.lastIndexOf('/') + 1))));
        }
      } else if (isData(path)) {
        files.add(new SourceFile(start + "/" + path, version));
      }
    }
    files.sort(Comparator.comparing(file -> file.version().path()));
    List<SourceFile> known = latest;
    if (!known.equals(files)) {
      known = List.copyOf(files);
      latest = known;
    }
    return known;
  }

  private boolean isData(String path) {
    List<String> names = Splitter.on('/').splitToList(path);
    return names.stream().noneMatch(FileNames::isHidden)
        && UNFINISHED.stream().noneMatch(path::endsWith)
        && matches(names, 0, 0);
  }

  /** A folder that the pattern matches is read with all that is in it. */
  private boolean matches(List<String> names, int name, int step) {
    if (step == pattern.size()) {
      return name == names.size() || !isForeign.test(names.get(names.size() - 1));
    }
    if (name == names.size()) {
      return false;
    }
    return pattern.get(step).anyDepth
        ? matches(names, name, step + 1)
            || (name + 1 < names.size() && matches(names, name + 1, step))
        : pattern.get(step).matches(names.get(name)) && matches(names, name + 1, step + 1);
  }
}
