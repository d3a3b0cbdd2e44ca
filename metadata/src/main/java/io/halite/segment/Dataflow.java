package io.halite.segment;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import io.halite.table.FileVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What has been built for one model, and what the builds learnt about its fact files.
 *
 * @param fingerprint of the model under which {@code files} was recorded
 * @param segments in order of range; no two that have runs overlap
 * @param lookups one for each join. A run that is not outdated agrees with them on all its keys
 * @param dictionaries by name, the files of each global dictionary that a bitmap refers to
 * @param successor what an unfinished job is building to take this one's place. No query reads it
 */
public record Dataflow(
    String fingerprint,
    List<FactFile> files,
    List<Segment> segments,
    List<LookupVersion> lookups,
    Map<String, List<DataFile>> dictionaries,
    @Nullable Successor successor) {
  public static final Dataflow EMPTY = new Dataflow("", List.of(), List.of(), List.of(), Map.of());

  public Dataflow {
    files = List.copyOf(files);
    segments = List.copyOf(segments);
    lookups = List.copyOf(lookups);
    dictionaries = ImmutableSortedMap.copyOf(Maps.transformValues(dictionaries, List::copyOf));
  }

  public Dataflow(
      String fingerprint,
      List<FactFile> files,
      List<Segment> segments,
      List<LookupVersion> lookups,
      Map<String, List<DataFile>> dictionaries) {
    this(fingerprint, files, segments, lookups, dictionaries, null);
  }

  /** A forced build's work so far, whose bitmaps have other dictionaries than those in use. */
  public record Successor(String job, Dataflow dataflow) {}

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

  /** Every file that it refers to: layouts, keys, dictionaries and any copies of lookups. */
  public List<DataFile> allFiles() {
    List<DataFile> all = new ArrayList<>(dictionaryFiles());
    lookups.stream().map(LookupVersion::rows).filter(Objects::nonNull).forEach(all::add);
    segments.forEach(segment -> segment.runs().forEach(run -> all.addAll(run.files())));
    if (successor != null) {
      Set<String> paths = all.stream().map(DataFile::path).collect(Collectors.toSet());
      successor.dataflow.allFiles().stream()
          .filter(f -> !paths.contains(f.path()))
          .forEach(all::add);
    }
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

  /** Dictionaries go with the last run, since only bitmaps need them, and a successor with any. */
  public Dataflow withSegments(List<Segment> replacement) {
    if (replacement.equals(segments)) {
      return this;
    }
    boolean noRun = replacement.stream().allMatch(Segment::isEmpty);
    return new Dataflow(fingerprint, files, replacement, lookups, noRun ? Map.of() : dictionaries);
  }

  public Dataflow withSuccessor(@Nullable Successor next) {
    return new Dataflow(fingerprint, files, segments, lookups, dictionaries, next);
  }

  /** Drops some segments. Queries read their rows from the source again. */
  public Dataflow without(Predicate<Segment> dropped) {
    return withSegments(segments.stream().filter(dropped.negate()).toList())
        .thawingEmpty(segments.stream().filter(dropped).map(Segment::range).toList());
  }

  /** Cuts these times out of the frozen segments that have no rows. */
  public Dataflow thawingEmpty(List<SegmentRange> times) {
    List<Segment> left = new ArrayList<>();
    for (Segment segment : segments) {
      if (segment.isEmpty()) {
        segment.range().minus(times).forEach(period -> left.add(Segment.frozenEmpty(period)));
      } else {
        left.add(segment);
      }
    }
    return withSegments(left);
  }

  /** With new versions in the place of some that had the same bytes. */
  public Dataflow withVersions(UnaryOperator<FileVersion> renewed) {
    UnaryOperator<List<FileVersion>> all = versions -> versions.stream().map(renewed).toList();
    UnaryOperator<Run> run = old -> old.withFactFiles(all.apply(old.factFiles()));
    return new Dataflow(
        fingerprint,
        files.stream().map(f -> new FactFile(renewed.apply(f.version), f.ranges)).toList(),
        segments.stream().map(s -> s.withRuns(s.runs().stream().map(run).toList())).toList(),
        lookups.stream().map(old -> old.withFiles(all.apply(old.files()))).toList(),
        dictionaries,
        successor);
  }

  private static Segment retaining(Segment segment, Set<Long> ids) {
    List<Run> runs =
        segment.runs().stream()
            .map(run -> run.withLayouts(Maps.filterKeys(run.layouts(), ids::contains)))
            .toList();
    return segment.withRuns(runs);
  }
}
