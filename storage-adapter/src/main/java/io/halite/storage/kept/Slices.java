package io.halite.storage.kept;

import static java.util.Objects.requireNonNull;

import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import io.halite.table.RowSpan;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Cuts a kept table's files where they were divided when a model read them. Compaction only joins
 * whole files, so each span that was ever listed still lies within one file, or has gone.
 */
public final class Slices {
  private Slices() {}

  /** The same rows as the listed files, in which each recorded span that is left is a file. */
  public static List<SourceFile> cut(List<SourceFile> listed, List<FileVersion> recorded) {
    NavigableMap<String, FileVersion> byPath = new TreeMap<>();
    recorded.forEach(version -> byPath.put(version.path(), version));
    List<SourceFile> files = new ArrayList<>();
    for (SourceFile file : listed) {
      RowSpan whole = RowSpan.of(file.version());
      if (whole == null) {
        files.add(file);
        continue;
      }
      long done = whole.from();
      for (FileVersion version :
          byPath.subMap(startAt(whole, whole.from()), startAt(whole, whole.to())).values()) {
        RowSpan span = requireNonNull(RowSpan.of(version));
        if (span.from() >= done && span.to() <= whole.to()) {
          addUnrecorded(file, whole, done, span.from(), files);
          files.add(slice(file, whole, span, version));
          done = span.to();
        }
      }
      addUnrecorded(file, whole, done, whole.to(), files);
    }
    return files;
  }

  private static String startAt(RowSpan whole, long row) {
    return new RowSpan(whole.keptId(), row, row).toVersion(0).path();
  }

  private static void addUnrecorded(
      SourceFile file, RowSpan whole, long from, long to, List<SourceFile> files) {
    if (from < to) {
      RowSpan span = new RowSpan(whole.keptId(), from, to);
      long bytes = Math.round(file.version().size() * ((double) span.rows() / whole.rows()));
      files.add(slice(file, whole, span, span.toVersion(bytes)));
    }
  }

  private static SourceFile slice(
      SourceFile file, RowSpan whole, RowSpan span, FileVersion version) {
    Origin origin = Origin.of(file);
    List<Window> windows = new ArrayList<>(origin.windows());
    if (!span.equals(whole)) {
      windows.add(new Window(origin.table().columns().size() - 1, span.from(), span.to() - 1));
    }
    return new SourceFile(
        file.location(), version, new Origin(origin.table(), origin.file(), List.copyOf(windows)));
  }
}
