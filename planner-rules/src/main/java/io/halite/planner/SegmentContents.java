package io.halite.planner;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AggregateFunction;
import io.halite.engine.aggregate.Sum;
import io.halite.engine.aggregate.ValueIds;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Select;
import io.halite.planner.lower.Scans;
import io.halite.planner.model.Freshness;
import io.halite.planner.model.ResolvedModel;
import io.halite.planner.model.ResolvedModel.Partitioning;
import io.halite.planner.model.SegmentOf;
import io.halite.segment.DataFile;
import io.halite.segment.LayoutFiles;
import io.halite.segment.Run;
import io.halite.segment.Segment;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.storage.layout.LayoutShape;
import io.halite.table.FileVersion;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Two plans that must give the same rows: what the fresh runs of one layout hold, and what their
 * fact files say that they should. A row is a segment's name, the dimensions, and the measures that
 * are not estimates or opaque states. Each file is read once, however many segments it has rows in.
 */
public final class SegmentContents {
  private final ResolvedModel model;
  private final LayoutEntity layout;
  private final Freshness freshness;
  private final Scans scans;
  private final Storage storage;
  private final Function<Select, Plan> lowering;

  private final Map<SegmentRange, List<DataFile>> stored = new LinkedHashMap<>();
  private final Map<SourceFile, NavigableSet<SegmentRange>> built = new LinkedHashMap<>();

  /** The compared measures, by their positions among the layout's columns. */
  private final Map<Integer, AggregateCall> measures = new LinkedHashMap<>();

  SegmentContents(
      ResolvedModel model,
      LayoutEntity layout,
      Freshness freshness,
      Scans scans,
      Storage storage,
      Function<Select, Plan> lowering) {
    this.model = model;
    this.layout = layout;
    this.freshness = freshness;
    this.scans = scans;
    this.storage = storage;
    this.lowering = lowering;
    for (Segment segment : freshness.dataflow().segments()) {
      segment.runs().forEach(run -> add(segment.range(), run));
    }
    List<Integer> slots = model.slots(layout);
    for (int column = layout.dimensions().size(); column < slots.size(); column++) {
      AggregateCall call = model.measure(model.measureId(slots.get(column)));
      if (call.function() instanceof Sum || !call.function().dependsOnOrder()) {
        measures.put(column, call);
      }
    }
  }

  private void add(SegmentRange segment, Run run) {
    LayoutFiles files = freshness.isFresh(run) ? freshness.filesOf(run, layout) : null;
    if (files == null
        || files.files().stream().map(DataFile::path).anyMatch(storage.damagedFiles()::contains)) {
      return;
    }
    stored.computeIfAbsent(segment, absent -> new ArrayList<>()).addAll(files.files());
    for (FileVersion version : run.factFiles()) {
      SourceFile file = Objects.requireNonNull(freshness.current(version));
      built.computeIfAbsent(file, absent -> new TreeSet<>()).add(segment);
    }
  }

  /** Whether there is nothing to compare, and so no plan. */
  public boolean isEmpty() {
    return built.isEmpty() || model.partitioning() == null;
  }

  public Plan inIndex() {
    LayoutShape shape = model.shape(layout);
    List<DataType> types = Lists.map(model.slots(layout), model::slotType);
    List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
    List<Expr> columns = Lists.map(all, column -> Exprs.column(column, types.get(column)));
    List<Plan> segments = new ArrayList<>();
    stored.forEach(
        (segment, files) ->
            segments.add(
                new Plan.Project(
                    new Plan.Scan(storage.layoutSource(shape, files), all, List.of()),
                    Lists.concat(columns, List.of(Exprs.literal(SegmentOf.nameOf(segment)))))));
    List<AggregateCall> merges = new ArrayList<>();
    measures.forEach(
        (column, call) -> merges.add(AggregateCall.merge(call.function(), columns.get(column))));
    return bySegment(segments, columns.subList(0, layout.dimensions().size()), merges);
  }

  public Plan inSource() {
    List<Expr> dimensions = Lists.map(layout.dimensions(), model::dimension);
    List<AggregateCall> calls = Lists.map(List.copyOf(measures.values()), this::withOwnDictionary);
    BitSet used = Exprs.columns(dimensions);
    calls.forEach(call -> used.or(Exprs.columns(Calls.expressions(call))));
    // Every column keeps its place, so that the model's expressions apply as they are.
    List<Expr> columns =
        Lists.map(
            model.flat().columns(),
            column -> used.get(column.index()) ? column : Exprs.nullOf(column.type()));

    List<SourceFile> whole = new ArrayList<>();
    Map<NavigableSet<SegmentRange>, List<SourceFile>> inPart = new LinkedHashMap<>();
    built.forEach(
        (file, segments) ->
            (hasNoRowOutside(file, segments)
                    ? whole
                    : inPart.computeIfAbsent(segments, absent -> new ArrayList<>()))
                .add(file));
    List<Plan> reads = new ArrayList<>();
    if (!whole.isEmpty()) {
      reads.add(read(whole, new TreeSet<>(stored.keySet()), /* inPart= */ false, columns));
    }
    inPart.forEach(
        (segments, files) -> reads.add(read(files, segments, /* inPart= */ true, columns)));
    return bySegment(reads, dimensions, calls);
  }

  private boolean hasNoRowOutside(SourceFile file, NavigableSet<SegmentRange> segments) {
    List<SegmentRange> ranges = freshness.rangesOf(file);
    return ranges != null && ranges.stream().allMatch(range -> range.enclosingIn(segments) != null);
  }

  /** Unless the files are built {@code inPart}, a row in none of the segments is a difference. */
  private Plan read(
      List<SourceFile> files,
      NavigableSet<SegmentRange> segments,
      boolean inPart,
      List<Expr> columns) {
    Partitioning partitioning = Objects.requireNonNull(model.partitioning());
    Expr segment = new SegmentOf(segments).call(partitioning);
    Block rows =
        model
            .flat()
            .block(table -> scans.locate(table, model.fact().table(), files))
            .where(inPart ? List.of(Exprs.isNotNull(segment)) : List.of());
    return lowering.apply(new Select(rows, Lists.concat(columns, List.of(segment))));
  }

  private AggregateCall withOwnDictionary(AggregateCall call) {
    AggregateFunction function = call.function();
    DataType type = function.dictionaryType();
    return type == null
        ? call
        : call.withFunction(
            function.withDictionary(new ValueIds(type, storage.dictionary(type, List.of()))));
  }

  /** The last column of each part is the segment's name. */
  private Plan bySegment(List<Plan> parts, List<Expr> dimensions, List<AggregateCall> calls) {
    Plan rows = parts.size() == 1 ? parts.get(0) : new Plan.Union(parts);
    Expr segment = Exprs.column(rows.types().size() - 1, DataType.VARCHAR);
    List<Expr> keys = Lists.concat(List.of(segment), dimensions);
    return layout.isTable()
        ? new Plan.Project(rows, keys)
        : new Plan.Aggregate(rows, keys, calls, /* partial= */ false);
  }
}
