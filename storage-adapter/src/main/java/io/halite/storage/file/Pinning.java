package io.halite.storage.file;

import com.google.common.base.CharMatcher;
import com.google.common.collect.Maps;
import io.halite.engine.expr.TextForms;
import io.halite.error.ErrorCode;
import io.halite.table.Locations;
import io.halite.table.PinnedFiles;
import io.halite.type.DataType;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Turns a listing into a list that a table keeps, and back. Neither touches a file. */
public final class Pinning {
  private Pinning() {}

  public static boolean isWanted(Map<String, String> options) {
    String text = options.getOrDefault(PinnedFiles.OPTION, "false");
    if (!(TextForms.tryParse(text, DataType.BOOLEAN) instanceof Long flag)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the option " + PinnedFiles.OPTION + " must be 'true' or 'false', not '" + text + "'");
    }
    return flag != 0;
  }

  /** The options that say how to read a file. */
  public static Map<String, String> otherOptions(Map<String, String> options) {
    return options.containsKey(PinnedFiles.OPTION)
        ? Maps.filterKeys(options, name -> !name.equals(PinnedFiles.OPTION))
        : options;
  }

  public static PinnedFiles pin(List<SourceFile> files, Path database) {
    if (files.isEmpty()) {
      return new PinnedFiles("", List.of());
    }
    SourceFile any = files.get(0);
    int depth = 1 + CharMatcher.is('/').countIn(any.version().path());
    if (Locations.isUrl(any.location())) {
      String url = any.location();
      return new PinnedFiles(
          url.substring(0, url.length() - any.version().path().length()),
          files.stream().map(SourceFile::version).toList());
    }
    Path folder = database.resolve(any.location()).resolve("../".repeat(depth)).normalize();
    Path home = database.normalize();
    String stored =
        folder.startsWith(home)
            ? home.relativize(folder).toString().replace(home.getFileSystem().getSeparator(), "/")
            : folder.toString();
    return new PinnedFiles(stored, files.stream().map(SourceFile::version).toList());
  }

  public static List<SourceFile> files(PinnedFiles pinned, Path database) {
    if (Locations.isUrl(pinned.folder())) {
      return pinned.files().stream()
          .map(version -> new SourceFile(pinned.folder() + version.path(), version))
          .toList();
    }
    Path folder = database.resolve(pinned.folder()).normalize();
    return pinned.files().stream()
        .map(version -> new SourceFile(folder.resolve(version.path()).toString(), version))
        .toList();
  }
}
