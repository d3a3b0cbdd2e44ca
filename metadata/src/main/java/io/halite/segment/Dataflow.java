package io.halite.segment;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What has been built for one model, and what the builds learnt about its fact files.
 *
 * @param fingerprint of the model under which {@code files} was recorded
 * @param segments in order of range; no two overlap
 * @param lookups one for each join. A run that is not outdated agrees with them on all its keys
 * @param dictionaries by name, the files of each global dictionary that a bitmap refers to
 */
public record Dataflow(
    String fingerprint,
    List<FactFile> files,
    List<Segment> segments,
    List<LookupSnapshot> lookups,
    Map<String, List<DataFile>> dictionaries) {
  public static final Dataflow EMPTY = new Dataflow("", List.of(), List.of(), List.of(), Map.of());

  public Dataflow {
    files = List.copyOf(files);
    segments = List.copyOf(segments);
    lookups = List.copyOf(lookups);
    dictionaries = ImmutableSortedMap.copyOf(Maps.transformValues(dictionaries, List::copyOf));
  }

  /**
   * A fact file that a build has read.
   *
   * @param ranges every range that it has rows in before joins and the filter, built or not, in
   *     order
   */
  public record FactFile(FileVersion version, List<SegmentRange> ranges) {
    public FactFile {
      ranges = List.copyOf(ranges);
    }
  }

  /** Every file that it refers to: layouts, keys, snapshots and dictionaries. */
  public List<DataFile> allFiles() {
    List<DataFile> all = new ArrayList<>(dictionaryFiles());
    lookups.forEach(snapshot -> all.add(snapshot.rows()));
    segments.forEach(segment -> segment.runs().forEach(run -> all.addAll(run.files())));
    return all;
  }

  public List<DataFile> dictionaryFiles() {
    return dictionaries.values().stream().flatMap(List::stream).toList();
  }

  /** The files of the layouts. */
  public List<DataFile> dataFiles() {
    return segments.stream()
        .flatMap(segment -> segment.runs().stream())
        .flatMap(run -> run.layouts().values().stream())
        .flatMap(layout -> layout.files().stream())
        .toList();
  }

  /** Without the files of any other layout. An untouched segment stays the same object. */
  public Dataflow retainingLayouts(Set<Long> ids) {
    return withSegments(segments.stream().map(segment -> retaining(segment, ids)).toList());
  }

  /** Dictionaries go with the last segment, since only bitmaps need them. */
  public Dataflow withSegments(List<Segment> replacement) {
    return new Dataflow(
        fingerprint, files, replacement, lookups, replacement.isEmpty() ? Map.of() : dictionaries);
  }

  private static Segment retaining(Segment segment, Set<Long> ids) {
    List<Run> runs =
        segment.runs().stream()
            .map(run -> run.withLayouts(Maps.filterKeys(run.layouts(), ids::contains)))
            .toList();
    return segment.withRuns(runs);
  }
}
