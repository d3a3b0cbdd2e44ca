package io.halite.planner.size;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.halite.catalog.CatalogVersion;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.Count;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.pipeline.PlanRunner;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.planner.model.ResolvedModel;
import io.halite.storage.Storage;
import io.halite.storage.bloom.FilterSizes;
import io.halite.storage.file.SourceFile;
import io.halite.table.ExternalTable;
import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Samples the tables of one database, and remembers the latest samples while their files stay the
 * same. It knows nothing of grants. Any thread may use it.
 */
public final class SizeEstimator {
  /**
   * The most work that an estimate may take.
   *
   * @param sampledRows fewer if memory is short
   * @param scannedRows of a larger table, only the start of each row group or piece is read
   */
  public record Limits(int sampledRows, long scannedRows) {
    public static final Limits DEFAULT = new Limits(1 << 19, 1 << 27);
  }

  /** Parsing a row of text costs about as much as passing this many of a columnar file. */
  private static final int TEXT_ROW_COST = 8;

  /** The heap that a sampled value may take on its way to a code, with room for other work. */
  private static final int HEAP_PER_VALUE = 48;

  private static final int LEAST_COLUMNS = 16;
  private static final int LEAST_SAMPLED_ROWS = 1 << 12;

  /** If the joins and the filter leave less than one row in this many, more are drawn. */
  private static final int TOO_SELECTIVE = 8;

  private record Files(ExternalTable table, List<SourceFile> files) {}

  private record Flat(FlatTable table, List<Files> members) {}

  private record Sampled(List<Expr> columns, Sample sample) {}

  private record Census(Flat flat, Expr value) {}

  private final Storage storage;
  private final Limits limits;
  private final Cache<Files, FactSample> factSamples = recent(4);
  private final Cache<Flat, Sampled> flatSamples = recent(4);
  private final Cache<Census, SortedMap<@Nullable Long, Long>> censuses = recent(16);

  public SizeEstimator(Storage storage, Limits limits) {
    this.storage = storage;
    this.limits = limits;
  }

  private static <K, V> Cache<K, V> recent(int count) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumSize(count)
        .expireAfterAccess(Duration.ofMinutes(10))
        .softValues()
        .build();
  }

  /** The model need not be committed. Its fact table is read only for columns not sampled yet. */
  public ModelSizes of(ResolvedModel model, CatalogVersion version, Execution execution) {
    Flat flat = list(model.flat(), version);
    List<Expr> wanted = ModelSizes.expressions(model);
    Sampled known = flatSamples.getIfPresent(flat);
    if (known == null || !known.columns.containsAll(wanted)) {
      known = new Sampled(wanted, sample(flat, wanted, execution));
      flatSamples.put(flat, known);
    }
    return new ModelSizes(model, known.sample, known.columns);
  }

  /** The bytes of a Bloom index on the column at this position. */
  public long bloomIndexBytes(
      ExternalTable table, int column, double fpp, CatalogVersion version, Execution execution) {
    Files files = new Files(table, storage.list(table, version));
    // A filter is of a row group in Parquet, and otherwise of a file, which is the hidden column.
    int part = table.columns().size() + (table.format().hasParquetFiles() ? 1 : 0);
    BitSet wanted = new BitSet();
    wanted.set(column);
    wanted.set(part);
    FactSample facts = sample(files, wanted, execution);
    Plan plan =
        new Plan.Scan(facts.source(), List.of(part, column, facts.types().size() - 1), List.of());
    Sample sample = Sample.read(plan, Integer.MAX_VALUE, facts.rate(), facts::coverage, execution);
    double filters = sample.groups(BitSet.valueOf(new long[] {0b01})).count();
    double values = sample.groups(BitSet.valueOf(new long[] {0b11})).count();
    return filters == 0
        ? 0
        : Math.round(
            filters * new FilterSizes(fpp).bytesFor(values / filters) * ModelSizes.BLOOM_SLACK);
  }

  /**
   * The rows of a flat table for each value of a whole number or time, with NULL last. It counts
   * every row that the limits let it read, since a sample would miss the rare values.
   */
  SortedMap<@Nullable Long, Long> census(
      FlatTable table, Expr value, CatalogVersion version, Execution execution) {
    Census key = new Census(list(table, version), value);
    SortedMap<@Nullable Long, Long> known = censuses.getIfPresent(key);
    if (known != null) {
      return known;
    }
    Files facts = key.flat.members.get(0);
    SampledSource source = new SampledSource(source(facts), 1, depth(facts));
    Plan rows = plan(key.flat, new FlatPlan.Input(source, rows(facts)), List.of(value));
    AggregateCall count = AggregateCall.of(new Count(), List.of());
    SortedMap<@Nullable Long, Long> counts =
        new TreeMap<>(Comparator.nullsLast(Comparator.<Long>naturalOrder()));
    PlanRunner.forEach(
        new Plan.Aggregate(rows, List.of(Exprs.column(0, value.type())), List.of(count), false),
        execution,
        batch -> {
          for (int row = 0; row < batch.size(); row++) {
            counts.put((Long) batch.column(0).get(row), (Long) batch.column(1).get(row));
          }
        });
    censuses.put(key, counts);
    return counts;
  }

  private Sample sample(Flat flat, List<Expr> columns, Execution execution) {
    Files files = flat.members.get(0);
    BitSet read = FlatPlan.used(flat.table, columns).get(0, flat.table.fact().width());
    FactSample facts = sample(files, read, execution);
    // A quarter more, so that a sample of the planned size is not cut.
    int maxRows = sampledRows(columns.size(), execution) / 4 * 5;
    Plan plan = plan(flat, new FlatPlan.Input(facts.source(), facts.size()), columns);
    Sample sample = Sample.read(plan, maxRows, facts.rate(), facts::coverage, execution);
    if (facts.rate() == 1 || sample.size() >= Math.min(maxRows, facts.size()) / TOO_SELECTIVE) {
      return sample;
    }
    double rate = Math.min(1, facts.rate() * maxRows / 2 / (sample.size() + 1));
    SampledSource more = new SampledSource(source(files), rate, depth(files));
    plan = plan(flat, new FlatPlan.Input(more, rate * rows(files)), columns);
    return Sample.read(plan, maxRows, rate, more::coverage, execution);
  }

  private FactSample sample(Files files, BitSet columns, Execution execution) {
    double depth = depth(files);
    int rows = sampledRows(columns.cardinality(), execution);
    double rate = Math.min(1, rows / (depth * rows(files)));
    FactSample known = factSamples.getIfPresent(files);
    BitSet both = (BitSet) columns.clone();
    if (known != null) {
      known.columns().keySet().forEach(both::set);
    }
    // Columns that only earlier models used make way if there is no room for them too.
    boolean hasRoom = sampledRows(both.cardinality(), execution) == rows;
    FactSample sample =
        FactSample.with(columns, hasRoom ? known : null, source(files), rate, depth, execution);
    factSamples.put(files, sample);
    return sample;
  }

  /** It moves in halves, so that one more column seldom means another sample. */
  private int sampledRows(int columns, Execution execution) {
    long room = execution.pool().heapLimit() / HEAP_PER_VALUE / Math.max(LEAST_COLUMNS, columns);
    return (int)
        Math.min(limits.sampledRows, Math.max(LEAST_SAMPLED_ROWS, Long.highestOneBit(room)));
  }

  private Plan plan(Flat flat, FlatPlan.Input facts, List<Expr> outputs) {
    List<FlatPlan.Input> lookups =
        Lists.map(
            flat.members.subList(1, flat.members.size()),
            files -> new FlatPlan.Input(source(files), rows(files)));
    return FlatPlan.of(flat.table, facts, lookups, outputs);
  }

  private double depth(Files files) {
    double cost = rows(files) * (files.table.format().isText() ? TEXT_ROW_COST : 1);
    return Math.min(1, limits.scannedRows / cost);
  }

  private Flat list(FlatTable flat, CatalogVersion version) {
    return new Flat(
        flat,
        Lists.map(
            flat.members(), each -> new Files(each.table(), storage.list(each.table(), version))));
  }

  private Source source(Files files) {
    return storage.source(files.table, files.files);
  }

  private double rows(Files files) {
    return (double) Math.max(1, storage.statistics(files.table, files.files).rows());
  }
}
