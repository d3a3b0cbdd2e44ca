package io.halite.planner.size;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TimeFunction;
import io.halite.engine.expr.value.TimeUnit;
import io.halite.model.LayoutEntity;
import io.halite.model.Measure;
import io.halite.model.ModelDefinition;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.segment.BloomIndex;
import io.halite.storage.bloom.FilterSizes;
import io.halite.storage.parquet.ParquetWriter.Lookups;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * The sizes of any indexes over one model's dimensions and measures, which are given by their ids.
 * It reads no file. Threads may share it.
 */
public final class ModelSizes {
  private static final int ROWS_FOR_ALL_INDEXES = 1 << 29;
  private static final int LEAST_ROWS = 1 << 15;
  private static final int ROW_GROUP_ROWS = 1 << 17;
  private static final int ROWS_PER_FILE = 1_000_000;
  private static final int LEAST_SHARDS = 4;
  private static final int BYTES_PER_FILE = 130;

  /** A column's part of a footer, and its pages' headers. */
  private static final int BYTES_PER_CHUNK = 135;

  /** A table index's page has a header, and entries in the page index. */
  private static final int BYTES_PER_PAGE = 60;

  private static final int TABLE_DICTIONARY_ENTRIES = 1 << 14;

  /** A filter shrinks only by halves. */
  static final double BLOOM_SLACK = 1.3;

  private static final FilterSizes FILTERS = new FilterSizes(BloomIndex.DEFAULT_FPP);

  private final ResolvedModel model;
  private final Sample sample;
  private final List<Expr> sampled;
  private final Map<Integer, Integer> dimensionColumns = new HashMap<>();
  private final Map<Integer, List<Integer>> measureColumns = new HashMap<>();
  private final List<Integer> segmentColumns;

  /** {@code columns} are the sample's, and include the model's {@link #expressions}. */
  ModelSizes(ResolvedModel model, Sample sample, List<Expr> columns) {
    this.model = model;
    this.sample = sample;
    sampled = columns;
    model
        .model()
        .dimensions()
        .forEach(
            each -> dimensionColumns.put(each.id(), columns.indexOf(model.dimension(each.id()))));
    for (Measure measure : model.model().measures()) {
      measureColumns.put(
          measure.id(), Lists.map(arguments(model.measure(measure.id())), columns::indexOf));
    }
    segmentColumns = Lists.map(segmentKeys(model), columns::indexOf);
  }

  /** What must be sampled. */
  static List<Expr> expressions(ResolvedModel model) {
    List<Expr> all = new ArrayList<>(segmentKeys(model));
    model.model().dimensions().forEach(each -> all.add(model.dimension(each.id())));
    model.model().measures().forEach(each -> all.addAll(arguments(model.measure(each.id()))));
    return all.stream().distinct().toList();
  }

  private static List<Expr> segmentKeys(ResolvedModel model) {
    ResolvedModel.Partitioning partitioning = model.partitioning();
    ModelDefinition.Partition partition = model.model().definition().partition();
    if (partitioning == null || partition == null) {
      return List.of();
    }
    return Lists.concat(List.of(period(partition, partitioning)), partitioning.thenBy());
  }

  /** The start of a row's segment. */
  static Expr period(ModelDefinition.Partition partition, ResolvedModel.Partitioning partitioning) {
    return TimeFunction.truncate(TimeUnit.valueOf(partition.segment().name()), partitioning.time());
  }

  private static List<Expr> arguments(AggregateCall call) {
    Expr filter = call.filter();
    return filter == null
        ? call.arguments()
        : Lists.map(
            call.arguments().isEmpty() ? List.of(Exprs.TRUE) : call.arguments(),
            argument -> Exprs.when(filter, argument, Exprs.nullOf(argument.type())));
  }

  /** The same from fewer rows, if this many indexes would take more than a few seconds. */
  public ModelSizes forMany(int indexes) {
    int rows = Math.max(LEAST_ROWS, Integer.highestOneBit(ROWS_FOR_ALL_INDEXES / indexes));
    return new ModelSizes(model, sample.first(rows), sampled);
  }

  /** The rows that the model's joins and filter give. */
  public long flatRows() {
    return Math.round(sample.rows());
  }

  /** How many of those were sampled. */
  public int sampledRows() {
    return sample.size();
  }

  /** The segments that have rows. */
  public long segments() {
    return Math.round(inSegments(List.of()));
  }

  /** The groups of these dimensions in all the data. */
  public long distinct(Collection<Integer> dimensions) {
    return Math.round(groups(columns(dimensions)).count());
  }

  /** The rows of an aggregate index, in which each segment has its own copy of a group. */
  public long rows(Collection<Integer> dimensions) {
    return Math.round(inSegments(columns(dimensions)));
  }

  /**
   * Whether each value of a dimension goes with one value of another, as a city does with its
   * country. A dimension whose values hardly repeat in the sample is no evidence of that.
   */
  public boolean determines(int dimension, int other) {
    int column = column(dimension);
    return sample.values(column) <= sample.size() / 2 && sample.determines(column, column(other));
  }

  /** One of the model's own layouts. */
  public Size layout(LayoutEntity layout) {
    double parts = inSegments(columns(layout.partitionBy()));
    double files = layout.shardBy().isEmpty() ? parts : LEAST_SHARDS * parts;
    return layout.isTable()
        ? table(layout.dimensions(), layout.sortBy(), layout.bloom(), files)
        : aggregate(
            layout.dimensions(), model.model().indexPlan().indexOf(layout).measures(), files);
  }

  /** An aggregate index that is sorted by these dimensions. It stores COUNT(*) in any case. */
  public Size aggregate(List<Integer> dimensions, List<Integer> measures) {
    return aggregate(dimensions, measures, inSegments(List.of()));
  }

  /** A table index. {@code sortBy} and {@code bloom} are among its columns. */
  public Size table(List<Integer> columns, List<Integer> sortBy, List<Integer> bloom) {
    return table(columns, sortBy, bloom, inSegments(List.of()));
  }

  /** The global dictionaries that these measures' bitmaps share, in whichever layouts. */
  public long dictionaryBytes(Collection<Integer> measures) {
    Set<String> names = new HashSet<>();
    double bytes = 0;
    for (int id : measures) {
      if (model.measure(id).function().dictionaryType() != null
          && names.add(model.dictionaryName(id))) {
        double width = argumentsOf(id).stream().mapToDouble(c -> sample.profile(c).width()).sum();
        bytes += groups(argumentsOf(id)).count() * (width * ColumnBytes.TEXT + Integer.BYTES);
      }
    }
    return Math.round(bytes);
  }

  private Size aggregate(List<Integer> dimensions, List<Integer> measures, double leastFiles) {
    List<Integer> keys = columns(dimensions);
    Sample.Groups groups = groups(Lists.concat(segmentColumns, keys));
    double rows = groups.count();
    if (rows == 0) {
      return new Size(0, 0);
    }
    double files = Math.min(rows, pieces(rows, leastFiles, ROWS_PER_FILE));
    ColumnBytes column =
        new ColumnBytes(rows, pieces(rows, files, ROW_GROUP_ROWS), Double.POSITIVE_INFINITY);
    Set<Integer> stored = new HashSet<>(measures);
    stored.add(model.model().rowCount().id());
    double bytes =
        sorted(column, keys, leastFiles) + overhead(column, files, keys.size() + stored.size());
    for (int measure : stored) {
      List<Integer> arguments = argumentsOf(measure);
      StateBytes states =
          new StateBytes(
              column,
              sample.rows() / rows,
              groups.variation(),
              Lists.map(arguments, sample::profile),
              () -> groups(arguments).count(),
              () -> inSegments(Lists.concat(keys, arguments)) / rows);
      bytes += states.of(model.measure(measure).function());
    }
    return new Size(Math.round(rows), Math.round(bytes));
  }

  private Size table(
      List<Integer> all, List<Integer> sortBy, List<Integer> bloom, double leastFiles) {
    double rows = sample.rows();
    if (rows == 0) {
      return new Size(0, 0);
    }
    double files = Math.min(rows, pieces(rows, leastFiles, ROWS_PER_FILE));
    double chunks = pieces(rows, files, Lookups.ROW_GROUP_ROWS);
    ColumnBytes column = new ColumnBytes(rows, chunks, TABLE_DICTIONARY_ENTRIES);
    List<Integer> keys = columns(sortBy);
    double bytes = sorted(column, keys, leastFiles) + overhead(column, files, all.size());
    bytes += all.size() * pieces(rows, chunks, Lookups.PAGE_ROWS) * BYTES_PER_PAGE;
    for (int id : all) {
      int own = column(id);
      double runs = sortBy.stream().anyMatch(key -> determines(key, id)) ? inSegments(keys) : rows;
      double distinct = inChunk(column, own, runs);
      if (!sortBy.contains(id)) {
        bytes += column.values(sample.profile(own), distinct, runs, runs, 0);
      }
      if (bloom.contains(id)) {
        bytes += chunks * FILTERS.bytesFor(distinct) * BLOOM_SLACK;
      }
    }
    return new Size(Math.round(rows), Math.round(bytes));
  }

  /** The columns that rows are sorted by. One changes only where the prefix up to it does. */
  private double sorted(ColumnBytes column, List<Integer> keys, double sortedApart) {
    double bytes = 0;
    double ascents = Math.min(column.rows(), sortedApart);
    for (int i = 0; i < keys.size(); i++) {
      int own = keys.get(i);
      double runs = Math.min(column.rows(), Math.max(ascents, inSegments(keys.subList(0, i + 1))));
      List<Integer> above = Lists.filter(keys.subList(0, i), key -> sample.determines(own, key));
      double choices = inSegments(List.of(own)) / inSegments(above);
      double density = runs / ascents / choices;
      // A pattern that starts anew for only a few rows of each chunk is not repeated in it.
      boolean repeats = ascents / column.chunks() > 4;
      double distinct = inChunk(column, own, runs);
      bytes += column.values(sample.profile(own), distinct, runs, ascents, repeats ? density : 0);
      ascents = runs;
    }
    return bytes;
  }

  private double inChunk(ColumnBytes column, int own, double runs) {
    double inSegment = inSegments(List.of(own)) / inSegments(List.of());
    return Math.max(1, Math.min(inSegment, runs / column.chunks()));
  }

  private static double overhead(ColumnBytes column, double files, int width) {
    return files * BYTES_PER_FILE + column.chunks() * width * BYTES_PER_CHUNK;
  }

  /** Into how many pieces of at most this size rows fall that are already in some parts. */
  private static double pieces(double rows, double parts, int size) {
    return parts * Math.ceil(rows / parts / size);
  }

  private double inSegments(List<Integer> columns) {
    return groups(Lists.concat(segmentColumns, columns)).count();
  }

  private Sample.Groups groups(List<Integer> columns) {
    BitSet set = new BitSet();
    columns.forEach(set::set);
    return sample.groups(set);
  }

  private List<Integer> columns(Collection<Integer> dimensions) {
    return dimensions.stream().map(this::column).toList();
  }

  private int column(int dimension) {
    return Objects.requireNonNull(dimensionColumns.get(dimension));
  }

  private List<Integer> argumentsOf(int measure) {
    return Objects.requireNonNull(measureColumns.get(measure));
  }
}
