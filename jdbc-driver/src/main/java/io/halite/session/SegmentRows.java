package io.halite.session;

import static io.halite.session.Columns.count;
import static io.halite.session.Columns.text;
import static java.util.stream.Collectors.toSet;

import io.halite.catalog.CatalogVersion;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.planner.model.Freshness;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.SourceFile;
import io.halite.table.FileVersion;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code sys.segments}, which looks at the source files to tell each segment's state. */
final class SegmentRows {
  static final List<Column> COLUMNS =
      List.of(
          text("model"),
          text("segment"),
          new Column("range_start", DataType.TIMESTAMP),
          new Column("range_end", DataType.TIMESTAMP),
          text("state"),
          count("runs"),
          count("row_count"),
          count("bytes"));

  private SegmentRows() {}

  static List<List<@Nullable Object>> of(CatalogVersion version, Database database) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (DataModel model : version.models()) {
      Freshness freshness = freshness(model, version, database);
      for (Segment segment : version.dataflow(model.name()).segments()) {
        SegmentRange range = segment.range();
        boolean timed = range.kind() == SegmentRange.Kind.TIME;
        List<LayoutFiles> files =
            segment.runs().stream().flatMap(run -> run.layouts().values().stream()).toList();
        rows.add(
            Result.row(
                model.name(),
                range.toString(),
                timed && range.start() != Long.MIN_VALUE ? range.start() : null,
                timed && range.end() != Long.MAX_VALUE ? range.end() : null,
                state(model, segment, freshness),
                segment.runs().size(),
                files.stream().mapToLong(LayoutFiles::rows).sum(),
                files.stream().mapToLong(LayoutFiles::bytes).sum()));
      }
    }
    return rows;
  }

  /** Null if the model's files are gone, or its tables no longer fit it. */
  private static @Nullable Freshness freshness(
      DataModel model, CatalogVersion version, Database database) {
    try {
      return new Freshness(
          database.planner().models().resolve(model, version),
          version.dataflow(model.name()),
          database.storage()::list,
          database.storage());
    } catch (HaliteException unusable) {
      return null;
    }
  }

  private static String state(DataModel model, Segment segment, @Nullable Freshness freshness) {
    if (freshness == null || !segment.runs().stream().allMatch(freshness::isFresh)) {
      return "stale";
    }
    boolean whole = holdsEveryFile(segment, freshness);
    for (LayoutEntity layout : model.indexPlan().layouts()) {
      whole &= segment.runs().stream().allMatch(run -> freshness.filesOf(run, layout) != null);
    }
    return whole ? "fresh" : "partial";
  }

  /** A file that no build has read may have rows in any range. */
  private static boolean holdsEveryFile(Segment segment, Freshness freshness) {
    Set<String> held =
        segment.runs().stream()
            .flatMap(run -> run.factFiles().stream())
            .map(FileVersion::path)
            .collect(toSet());
    for (SourceFile file : freshness.factFiles()) {
      List<SegmentRange> ranges = freshness.rangesOf(file);
      if (!held.contains(file.version().path())
          && (ranges == null || ranges.stream().anyMatch(segment.range()::overlaps))) {
        return false;
      }
    }
    return true;
  }
}
