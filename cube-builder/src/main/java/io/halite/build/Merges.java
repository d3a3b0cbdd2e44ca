package io.halite.build;

import io.halite.model.Policies.Period;
import io.halite.planner.logical.Lists;
import io.halite.segment.DataFile;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.ingest.SizeTiers;
import io.halite.storage.lake.ManagedTables.Compaction;
import io.halite.table.FileVersion;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the neighbouring segments that become one, from a draft that is up to date. */
final class Merges {
  /** Segments to merge into one run over {@code range}. */
  record Group(List<Segment> parts, SegmentRange range) {}

  private static final int FEWEST_BATCHES = 4;

  private final Scope scope;
  private final Draft draft;
  private final Damage damage;

  Merges(Scope scope, Draft draft, Damage damage) {
    this.scope = scope;
    this.draft = draft;
    this.damage = damage;
  }

  List<Group> groups() {
    if (scope.action != Scope.Action.MERGE && scope.policies.autoMerge().isEmpty()) {
      return List.of();
    }
    NavigableSet<SegmentRange> withRows = draft.currentRanges();
    // A query that spans only some of a merged run may fall back on the source, so the source must
    // have the same rows.
    Set<SegmentRange> diverged = draft.diverged();
    List<List<Segment>> groups = new ArrayList<>();
    Segment last = null;
    List<Segment> empty = Lists.filter(draft.segments(), Segment::isEmpty);
    for (Segment segment : Lists.filter(draft.segments(), s -> !s.isEmpty())) {
      if (!isMergeable(segment) || diverged.contains(segment.range())) {
        last = null;
        continue;
      }
      if (last == null || !belongTogether(last, segment, withRows, empty)) {
        groups.add(new ArrayList<>());
      }
      groups.get(groups.size() - 1).add(segment);
      last = segment;
    }
    groups.removeIf(parts -> parts.size() == 1 && parts.get(0).runs().size() == 1);
    return Lists.map(groups, this::group);
  }

  /** For each segment with many small runs, a group whose one part has those runs alone. */
  List<Group> batches() {
    List<Group> groups = new ArrayList<>();
    for (Segment segment : draft.segments()) {
      List<Run> newest = SizeTiers.tail(segment.runs(), Merges::bytes, FEWEST_BATCHES);
      if (!newest.isEmpty() && !segment.frozen() && isSound(segment)) {
        groups.add(new Group(List.of(segment.withRuns(newest)), segment.range()));
      }
    }
    return groups;
  }

  /**
   * The same for each segment whose runs have files that were compacted, since no two may share
   * one.
   */
  List<Group> compacted(List<Compaction> compactions) {
    Set<FileVersion> replaced = CompactedFiles.replaced(compactions);
    List<Group> groups = new ArrayList<>();
    for (Segment segment : replaced.isEmpty() ? List.<Segment>of() : draft.segments()) {
      List<Run> holders = CompactedFiles.holders(segment, replaced);
      if (holders.size() > 1 && isSound(segment)) {
        groups.add(new Group(List.of(segment.withRuns(holders)), segment.range()));
      }
    }
    return groups;
  }

  private static long bytes(Run run) {
    return DataFile.totalBytes(run.files());
  }

  private boolean isMergeable(Segment segment) {
    return target(segment.range()) != null && isSound(segment);
  }

  /** A frozen segment may have layouts or files that no build can give it. */
  private boolean isSound(Segment segment) {
    return scope.builds(segment.range())
        && segment.runs().stream()
            .allMatch(
                run ->
                    run.layouts().keySet().equals(layoutIds(segment))
                        && !damage.affects(run.files()));
  }

  private boolean belongTogether(
      Segment first, Segment next, NavigableSet<SegmentRange> withRows, List<Segment> frozenEmpty) {
    SegmentRange before = first.range();
    SegmentRange after = next.range();
    if (before.kind() != after.kind()
        || !before.values().equals(after.values())
        || first.frozen() != next.frozen()) {
      return false;
    }
    SegmentRange between = SegmentRange.of(before.end(), after.start()).withValues(before.values());
    if (first.frozen()
        ? !isFrozen(between, frozenEmpty)
        : frozenEmpty.stream().anyMatch(s -> s.range().overlaps(between))) {
      return false;
    }
    // A merged run answers for its whole range, so no unbuilt rows may lie between the two.
    SegmentRange following =
        withRows.ceiling(SegmentRange.of(before.end(), before.end()).withValues(before.values()));
    SegmentRange target = target(before);
    return (following == null || !between.encloses(following))
        && layoutIds(first).equals(layoutIds(next))
        && target != null
        && target.equals(target(after));
  }

  /** A merged segment freezes its gaps too, which would shut late rows out of an open one. */
  private boolean isFrozen(SegmentRange gap, List<Segment> frozenEmpty) {
    return gap.start() == gap.end()
        || scope.freezes(gap)
        || gap.minus(Lists.map(frozenEmpty, Segment::range)).isEmpty();
  }

  /** The range whose segments a segment is merged with; null if it is left alone. */
  private @Nullable SegmentRange target(SegmentRange segment) {
    if (scope.action == Scope.Action.MERGE) {
      return scope.range;
    }
    SegmentRange longest = null;
    for (Period period : scope.policies.autoMerge()) {
      if (segment.kind() == SegmentRange.Kind.TIME && segment.end() != Long.MAX_VALUE) {
        SegmentRange around = around(segment.firstDay(), period);
        if (around.encloses(segment) && scope.hasSettled(around)) {
          longest = around;
        }
      }
    }
    return longest;
  }

  private SegmentRange around(LocalDate day, Period period) {
    return switch (period) {
      case DAY -> SegmentRange.ofDays(day, day.plusDays(1));
      case WEEK -> week(day);
      case MONTH -> SegmentRange.ofDays(day.withDayOfMonth(1), day.withDayOfMonth(1).plusMonths(1));
      case YEAR -> SegmentRange.ofDays(day.withDayOfYear(1), day.withDayOfYear(1).plusYears(1));
    };
  }

  /** A week stops at the edge of a longer period, which could otherwise never take it in. */
  private SegmentRange week(LocalDate day) {
    LocalDate monday = day.with(TemporalAdjusters.previousOrSame(DayOfWeek.MONDAY));
    SegmentRange week = SegmentRange.ofDays(monday, monday.plusWeeks(1));
    for (Period longer : scope.policies.autoMerge()) {
      if (longer.compareTo(Period.WEEK) > 0) {
        SegmentRange outer = around(day, longer);
        week =
            SegmentRange.of(
                Math.max(week.start(), outer.start()), Math.min(week.end(), outer.end()));
      }
    }
    return week;
  }

  private Group group(List<Segment> parts) {
    SegmentRange first = parts.get(0).range();
    SegmentRange range =
        new SegmentRange(
            first.kind(), first.start(), parts.get(parts.size() - 1).range().end(), first.values());
    return new Group(parts, range);
  }

  private static Set<Long> layoutIds(Segment segment) {
    return segment.runs().get(0).layouts().keySet();
  }
}
