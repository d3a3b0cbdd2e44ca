package io.halite.planner.size;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.model.ModelDefinition.Partition;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.SegmentRange;
import io.halite.type.DataType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Finds the few rows whose dates lie far from the rest, and would each get a segment. */
final class StrayDates {
  /** At most this share of the rows is stray at either end. */
  private static final double TAIL = 0.05;

  /** A segment is thin if the usual one has this many times its rows. */
  private static final int THIN = 100;

  private static final long LEAST_GAP = TimeUnit.MICROSECONDS.convert(Duration.ofDays(366));
  private static final int NAMED = 5;

  private record Period(SegmentRange range, long rows) {}

  private StrayDates() {}

  static List<Note> of(
      ResolvedModel model, SizeEstimator estimator, CatalogVersion version, Execution execution) {
    Partition partition = model.model().definition().partition();
    ResolvedModel.Partitioning partitioning = model.partitioning();
    if (partition == null || partitioning == null) {
      return List.of();
    }
    FlatTable flat = model.flat();
    Expr period = ModelSizes.period(partition, partitioning);
    // All rows are counted without the joins, and only the odd ones go through them.
    FlatTable facts = new FlatTable(flat.fact(), List.of(), List.of(), FlatPlan.factFilter(flat));
    SortedMap<@Nullable Long, Long> counts = estimator.census(facts, period, version, execution);
    List<Period> periods = periods(counts, partition);
    SegmentRange usual = usualRange(periods);
    if (!counts.containsKey(null) && periods.stream().allMatch(p -> usual.encloses(p.range))) {
      return List.of();
    }
    if (!flat.equals(facts)) {
      List<Expr> filter = Lists.concat(flat.filter(), List.of(outside(partitioning.time(), usual)));
      FlatTable odd = new FlatTable(flat.fact(), flat.unnests(), flat.lookups(), filter);
      counts = estimator.census(odd, period, version, execution);
    }
    List<Note> notes = new ArrayList<>();
    List<Period> strays = Lists.filter(periods(counts, partition), p -> !usual.encloses(p.range));
    if (!strays.isEmpty()) {
      notes.add(note(partition, strays, usual));
    }
    Long undated = counts.get(null);
    if (undated != null) {
      String text = Note.count(undated, "row") + " with NULL or no valid date would get a segment";
      notes.add(new Note(Note.Kind.STRAY_DATES, List.of(partition.column()), undated, null, text));
    }
    return notes;
  }

  private static List<Period> periods(SortedMap<@Nullable Long, Long> counts, Partition partition) {
    List<Period> periods = new ArrayList<>();
    counts.forEach(
        (start, rows) -> {
          if (start != null) {
            periods.add(new Period(partition.segment().rangeOf(start), rows));
          }
        });
    return periods;
  }

  /** The times of all but the tails of the rows, and of the segments that carry on from those. */
  private static SegmentRange usualRange(List<Period> periods) {
    if (periods.isEmpty()) {
      return SegmentRange.ALL;
    }
    int first = quantile(periods, TAIL);
    int last = quantile(periods, 1 - TAIL);
    long[] rows =
        periods.subList(first, last + 1).stream().mapToLong(Period::rows).sorted().toArray();
    long thin = rows[rows.length / 2] / THIN;
    long span = periods.get(last).range.end() - periods.get(first).range.start();
    long gap = Math.max(LEAST_GAP, span / 4);
    return SegmentRange.of(
        periods.get(edge(periods, first, -1, gap, thin)).range.start(),
        periods.get(edge(periods, last, 1, gap, thin)).range.end());
  }

  private static int quantile(List<Period> periods, double share) {
    double before = share * periods.stream().mapToLong(Period::rows).sum();
    int index = 0;
    for (long rows = periods.get(0).rows; rows < before; rows += periods.get(index).rows) {
      index++;
    }
    return index;
  }

  /** The last full segment before a gap, or a thin one that touches it, as one just begun does. */
  private static int edge(List<Period> periods, int from, int step, long gap, long thin) {
    int full = from;
    int edge = from;
    for (int next = from + step; next >= 0 && next < periods.size(); next += step) {
      SegmentRange earlier = periods.get(Math.min(full, next)).range;
      long distance = periods.get(Math.max(full, next)).range.start() - earlier.end();
      if (distance > gap) {
        break;
      }
      full = periods.get(next).rows > thin ? next : full;
      edge = full == next || distance == 0 ? next : edge;
    }
    return edge;
  }

  private static Expr outside(Expr time, SegmentRange usual) {
    return Exprs.or(
        Exprs.isNull(time),
        Exprs.compare(Comparison.LESS, time, Exprs.literal(usual.start(), DataType.TIMESTAMP)),
        Exprs.compare(
            Comparison.GREATER_OR_EQUAL, time, Exprs.literal(usual.end(), DataType.TIMESTAMP)));
  }

  private static Note note(Partition partition, List<Period> strays, SegmentRange usual) {
    long rows = strays.stream().mapToLong(Period::rows).sum();
    List<String> days = Lists.map(strays, stray -> stray.range.firstDay().toString());
    if (days.size() > NAMED) {
      days.subList(NAMED / 2, days.size() - NAMED / 2).clear();
      days.add(NAMED / 2, "…");
    }
    String text =
        "%s far from the rest would make %s (%s): to leave them unbuilt, build FROM '%s' TO '%s'"
            .formatted(
                Note.count(rows, "row"),
                Note.count(strays.size(), "segment"),
                String.join(", ", days),
                usual.firstDay(),
                usual.endDay());
    return new Note(Note.Kind.STRAY_DATES, List.of(partition.column()), rows, null, text);
  }
}
