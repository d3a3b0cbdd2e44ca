package io.halite.session;

import static io.halite.session.result.Columns.count;
import static io.halite.session.result.Columns.text;
import static java.util.stream.Collectors.toSet;

import com.google.common.base.Joiner;
import io.halite.catalog.CatalogVersion;
import io.halite.error.HaliteException;
import io.halite.model.DataModel;
import io.halite.model.LayoutEntity;
import io.halite.planner.model.Freshness;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.session.result.Result;
import io.halite.storage.file.SourceFile;
import io.halite.table.FileVersion;
import io.halite.type.Column;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** {@code sys.segments}, which checks the source and cube files to tell each segment's state. */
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
          count("bytes"),
          new Column("frozen", DataType.BOOLEAN),
          text("then_by"));

  private SegmentRows() {}

  static List<List<@Nullable Object>> of(CatalogVersion version, Request request) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Privileges privileges = request.session().privileges(version);
    // Checking files is work that only those who will see the outcome may cause.
    for (DataModel model : version.models().stream().filter(privileges::sees).toList()) {
      Freshness freshness = freshness(model, version, request.database());
      Dataflow dataflow = freshness == null ? version.dataflow(model.name()) : freshness.dataflow();
      Set<SegmentRange> lacking = freshness == null ? Set.of() : lackingFiles(dataflow, freshness);
      // Every segment stands on the dictionaries.
      boolean groundIntact = areIntact(dataflow.dictionaryFiles(), request);
      List<Segment> segments = new ArrayList<>(dataflow.segments());
      segments.sort(Comparator.comparing(segment -> segment.range().period()));
      for (Segment segment : segments) {
        boolean intact = groundIntact || segment.isEmpty();
        for (Run run : segment.runs()) {
          intact &= areIntact(run.files(), request);
        }
        SegmentRange range = segment.range();
        boolean timed = range.kind() == SegmentRange.Kind.TIME;
        List<LayoutFiles> files =
            segment.runs().stream().flatMap(run -> run.layouts().values().stream()).toList();
        rows.add(
            Result.row(
                model.name(),
                range.period().toString(),
                timed && range.start() != Long.MIN_VALUE ? range.start() : null,
                timed && range.end() != Long.MAX_VALUE ? range.end() : null,
                intact ? state(model, segment, freshness, lacking.contains(range)) : "damaged",
                segment.runs().size(),
                files.stream().mapToLong(LayoutFiles::rows).sum(),
                files.stream().mapToLong(LayoutFiles::bytes).sum(),
                segment.frozen(),
                range.values().isEmpty()
                    ? null
                    : Joiner.on(", ").useForNull("NULL").join(range.values())));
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
          table -> database.storage().list(table, version),
          database.storage());
    } catch (HaliteException unusable) {
      return null;
    }
  }

  /** It checks them all, so that queries learn of each that is damaged or has been put back. */
  private static boolean areIntact(List<DataFile> files, Request request) {
    boolean intact = true;
    for (DataFile file : files) {
      request.execution().checkCancelled();
      intact &= request.database().storage().checkIndexFile(file);
    }
    return intact;
  }

  private static String state(
      DataModel model, Segment segment, @Nullable Freshness freshness, boolean lacksFiles) {
    if (segment.frozen()) {
      return "frozen";
    }
    if (freshness == null || !segment.runs().stream().allMatch(freshness::isFresh)) {
      return "stale";
    }
    boolean whole = !lacksFiles;
    for (LayoutEntity layout : model.indexPlan().layouts()) {
      whole &= segment.runs().stream().allMatch(run -> freshness.filesOf(run, layout) != null);
    }
    return whole ? "fresh" : "partial";
  }

  /** The segments that may have rows in a source file that none of their runs holds. */
  private static Set<SegmentRange> lackingFiles(Dataflow dataflow, Freshness freshness) {
    NavigableMap<SegmentRange, Set<String>> held = new TreeMap<>();
    for (Segment segment : dataflow.segments()) {
      held.put(
          segment.range(),
          segment.runs().stream()
              .flatMap(run -> run.factFiles().stream())
              .map(FileVersion::path)
              .collect(toSet()));
    }
    Set<SegmentRange> lacking = new HashSet<>();
    for (SourceFile file : freshness.factFiles()) {
      List<SegmentRange> ranges = freshness.rangesOf(file);
      if (ranges == null) {
        // A file that no build has read may have rows in any range.
        return held.keySet();
      }
      for (SegmentRange range : ranges) {
        SegmentRange segment = range.enclosingIn(held.navigableKeySet());
        if (segment != null
            && !held.getOrDefault(segment, Set.of()).contains(file.version().path())) {
          lacking.add(segment);
        }
      }
    }
    return lacking;
  }
}
