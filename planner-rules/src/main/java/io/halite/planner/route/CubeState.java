package io.halite.planner.route;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Ints;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Source;
import io.halite.engine.vector.Selection;
import io.halite.error.ErrorCode;
import io.halite.error.HaliteException;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.lower.Scans;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.DataFile;
import io.halite.segment.Dataflow;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import io.halite.table.TableName;
import io.halite.type.Bounds;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a model can answer from while its source files stay as they are, and what it has not built.
 */
final class CubeState {
  /**
   * A run that still stands for its files, or is frozen.
   *
   * @param number its position among those
   * @param files its fact files; of a frozen run, those that are left unchanged
   */
  record FreshRun(int number, SegmentRange range, Run run, List<SourceFile> files, boolean frozen) {
    boolean lacksFiles() {
      return files.size() < run.factFiles().size();
    }
  }

  /**
   * A layout that some fresh run has.
   *
   * @param columnSlots the slot of each of its columns
   * @param files by the number of the run; null where it is not built
   */
  record Layout(
      LayoutEntity entity,
      List<Integer> columnSlots,
      int[] dimensionSlots,
      BitSet slots,
      @Nullable LayoutFiles[] files,
      long[] rows) {
    /** Its files in those of the runs that have it. */
    List<DataFile> files(List<FreshRun> ofRuns) {
      List<DataFile> found = new ArrayList<>();
      for (FreshRun run : ofRuns) {
        LayoutFiles built = files[run.number];
        if (built != null) {
          found.addAll(built.files());
        }
      }
      return found;
    }

    /** Of one of its columns in a run. */
    Bounds bounds(int slot, FreshRun run) {
      LayoutFiles built = files[run.number];
      int position = columnSlots.indexOf(slot);
      return built == null
          ? Bounds.EMPTY
          : built.files().stream()
              .map(file -> file.bounds().get(position))
              .reduce(Bounds.EMPTY, Bounds::union);
    }
  }

  /** A table's files, which are null if its location is gone, and their quick check. */
  private record Listed(
      ExternalTable table, @Nullable List<SourceFile> files, BooleanSupplier unchanged) {}

  private final ResolvedModel model;
  private final Dataflow dataflow;
  private final Storage storage;
  private final Set<String> damaged;
  private final List<ExternalTable> tables;
  private final Listed[] listings;
  private final Freshness freshness;

  /** The run of a query that could not read a lookup. Any other tries again. */
  private final @Nullable Scans onlyFor;

  private final List<FreshRun> runs = new ArrayList<>();
  private final List<Layout> layouts = new ArrayList<>();
  private final LayoutIndex index;
  private final Map<SourceFile, List<SegmentRange>> unbuilt = new LinkedHashMap<>();
  private final List<SourceFile> unread = new ArrayList<>();
  private final Cells unfrozen;
  private final ValueSet unfrozenTimes;
  private final Supplier<SegmentEdges> edges = Suppliers.memoize(() -> new SegmentEdges(runs));
  private final Supplier<FrozenFiles> frozenFiles;
  private final Map<Integer, Bounds> bounds = new ConcurrentHashMap<>();
  private volatile boolean replaced;

  CubeState(ResolvedModel model, Dataflow dataflow, Scans scans, Storage storage) {
    this.model = model;
    this.dataflow = dataflow;
    this.storage = storage;
    this.damaged = storage.damagedFiles();
    this.tables = Lists.map(model.flat().members(), member -> member.table());
    this.freshness = new Freshness(model, dataflow, scans::files, storage);
    this.onlyFor = freshness.isCompared() ? null : scans;
    this.listings =
        model.flat().members().stream().map(member -> list(member, scans)).toArray(Listed[]::new);
    if (freshness.isGone(model.fact()) && !dataflow.segments().stream().allMatch(Segment::frozen)) {
      // Fails as the source does. Only a model that is all history can do without its location.
      scans.files(model.fact().table());
    }
    Map<SourceFile, NavigableSet<SegmentRange>> built = new HashMap<>();
    NavigableSet<SegmentRange> frozenRanges = new TreeSet<>();
    for (Segment segment : freshness.dataflow().segments()) {
      boolean frozen = freshness.isFrozen(segment);
      for (Run run : frozen ? segment.runs() : Lists.filter(segment.runs(), freshness::isFresh)) {
        List<SourceFile> files =
            run.factFiles().stream().map(freshness::current).filter(Objects::nonNull).toList();
        runs.add(new FreshRun(runs.size(), segment.range(), run, files, frozen));
        files.forEach(
            file -> built.computeIfAbsent(file, f -> new TreeSet<>()).add(segment.range()));
      }
      if (frozen) {
        frozenRanges.add(segment.range());
      }
    }
    unfrozen = new Cells(List.copyOf(frozenRanges), /* outside= */ true);
    unfrozenTimes =
        Cells.times(Lists.filter(unfrozen.ranges(), range -> range.values().isEmpty()))
            .complement();
    for (SourceFile file : freshness.factFiles()) {
      List<SegmentRange> ranges = freshness.rangesOf(file);
      if (ranges == null) {
        unread.add(file);
        continue;
      }
      NavigableSet<SegmentRange> held = built.getOrDefault(file, Collections.emptyNavigableSet());
      List<SegmentRange> rest =
          Lists.filter(
              ranges, r -> r.enclosingIn(held) == null && r.enclosingIn(frozenRanges) == null);
      if (!rest.isEmpty()) {
        unbuilt.put(file, rest);
      }
    }
    model.model().indexPlan().layouts().forEach(this::addLayout);
    index = new LayoutIndex(layouts, model.slotCount());
    frozenFiles = Suppliers.memoize(() -> new FrozenFiles(freshness.dataflow().files(), runs));
  }

  private Listed list(FlatTable.Member member, Scans scans) {
    ExternalTable table = member.table();
    List<SourceFile> files = freshness.isGone(member) ? null : scans.files(table);
    return new Listed(table, files, files == null ? () -> false : storage.quickCheck(table, files));
  }

  private void addLayout(LayoutEntity entity) {
    @Nullable LayoutFiles[] files = new LayoutFiles[runs.size()];
    long[] rows = new long[runs.size()];
    boolean anywhere = false;
    for (FreshRun run : runs) {
      LayoutFiles built = freshness.filesOf(run.run, entity);
      if (built != null && isIntact(built.files())) {
        files[run.number] = built;
        rows[run.number] = built.rows();
        anywhere = true;
      }
    }
    if (anywhere) {
      List<Integer> columnSlots = model.slots(entity);
      BitSet slots = new BitSet();
      columnSlots.forEach(slots::set);
      int[] dimensionSlots = Ints.toArray(columnSlots.subList(0, entity.dimensions().size()));
      layouts.add(new Layout(entity, columnSlots, dimensionSlots, slots, files, rows));
    }
  }

  private boolean isIntact(List<DataFile> files) {
    return damaged.isEmpty() || files.stream().noneMatch(file -> damaged.contains(file.path()));
  }

  /** Whether values read from the source can be given the ids that the model's bitmaps use. */
  boolean hasIntactDictionaries() {
    return damaged.isEmpty() || dataflow.dictionaries().values().stream().allMatch(this::isIntact);
  }

  /** The rows that a fact file, which some build has read, has in some ranges. */
  Cells cellsOf(SourceFile file, NavigableSet<SegmentRange> ranges) {
    List<SegmentRange> own = freshness.rangesOf(file);
    return own != null && own.stream().allMatch(range -> range.enclosingIn(ranges) != null)
        ? Cells.ALL
        : new Cells(List.copyOf(ranges), /* outside= */ false);
  }

  // The catalog and the listings keep their objects for as long as nothing in them changes.
  @SuppressWarnings("ReferenceEquality")
  boolean isOf(ResolvedModel otherModel, Dataflow otherDataflow, Scans scans) {
    try {
      return model == otherModel && dataflow == otherDataflow && hasSameFiles(everyTable(), scans);
    } catch (HaliteException unlisted) {
      if (unlisted.code() == ErrorCode.CANCELLED) {
        throw unlisted;
      }
      return false; // The next state fails in turn, unless it can do without that table.
    }
  }

  /** Whether routing has gone on to another state of the model. */
  boolean isReplaced() {
    return replaced;
  }

  void markReplaced() {
    replaced = true;
  }

  /** The positions of all the model's tables. */
  int[] everyTable() {
    return Selection.range(0, tables.size());
  }

  /** The positions of those that a query names. */
  int[] tablesAmong(List<Relation.Table> named) {
    List<TableName> names = Lists.map(named, Relation.Table::name);
    return Arrays.stream(everyTable()).filter(i -> names.contains(tables.get(i).name())).toArray();
  }

  /**
   * Whether no file of these tables has changed since, and no index file has been found damaged or
   * whole.
   */
  @SuppressWarnings("ReferenceEquality")
  boolean hasSameFiles(int[] positions, Scans scans) {
    boolean same = damaged == storage.damagedFiles();
    if (onlyFor != null) {
      return same && onlyFor == scans;
    }
    for (int i = 0; same && i < positions.length; i++) {
      Listed known = listings[positions[i]];
      same = scans.stillHas(known.table, known.files, known.unchanged);
    }
    return same;
  }

  /**
   * Whether today's lookups give the run's keys the rows that they had. Only a frozen run may say
   * no.
   */
  boolean lookupsHold(FreshRun run) {
    return !run.frozen
        || (!run.run.outdated() && !freshness.lacksLookup() && freshness.lookupsHold(run.run));
  }

  boolean wasEverBuilt() {
    return !dataflow.segments().isEmpty();
  }

  List<FreshRun> runs() {
    return runs;
  }

  FrozenFiles frozenFiles() {
    return frozenFiles.get();
  }

  SegmentEdges edges() {
    return edges.get();
  }

  List<Layout> layouts() {
    return layouts;
  }

  /** The positions among {@link #layouts} of those that have all that a request needs. */
  BitSet covering(Request request) {
    return index.covering(request);
  }

  /** For each fact file that a build has read, any ranges in which no fresh run has its rows. */
  Map<SourceFile, List<SegmentRange>> unbuilt() {
    return unbuilt;
  }

  /** The fact files that no build has read. Their rows count unless their range is frozen. */
  List<SourceFile> unread() {
    return unread;
  }

  Cells unfrozen() {
    return unfrozen;
  }

  ValueSet unfrozenTimes() {
    return unfrozenTimes;
  }

  /** Of a dimension's values, in every layout that has it. */
  Bounds bounds(int slot) {
    return bounds.computeIfAbsent(
        slot,
        absent ->
            layouts.stream()
                .filter(layout -> layout.slots.get(slot))
                .flatMap(layout -> runs.stream().map(run -> layout.bounds(slot, run)))
                .reduce(Bounds.EMPTY, Bounds::union));
  }

  Source source(Layout layout, List<FreshRun> ofRuns) {
    return storage.layoutSource(model.shape(layout.entity), layout.files(ofRuns));
  }
}
