package io.halite.planner.model;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.TextForms;
import io.halite.model.DataModel;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.segment.LayoutFiles;
import io.halite.segment.LookupVersion;
import io.halite.segment.Run;
import io.halite.segment.SegmentRange;
import io.halite.storage.Storage;
import io.halite.storage.file.SourceFile;
import io.halite.storage.layout.LayoutShape;
import io.halite.type.DataType;
import java.io.Serializable;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A model whose SQL has become expressions over its {@link FlatTable}. */
public final class ResolvedModel implements Serializable {
  private static final long serialVersionUID = 1;

  /**
   * How fact rows fall into segments. The expressions read only the fact table.
   *
   * @param value the partition column as the model names it
   * @param time its TIMESTAMP on the model's clock; NULL where the value is NULL or is no date
   * @param thenBy the second level
   */
  public record Partitioning(Expr value, Expr time, List<Expr> thenBy) implements Serializable {
    public List<Expr> expressions() {
      return Lists.concat(List.of(value, time), thenBy);
    }

    /** The inverse of {@link #expressions}. */
    public static Partitioning of(List<Expr> all) {
      return new Partitioning(all.get(0), all.get(1), List.copyOf(all.subList(2, all.size())));
    }

    /** A segment's value of one column of the second level. */
    public @Nullable Object valueOf(SegmentRange range, int level) {
      String text = range.values().get(level);
      return text == null ? null : TextForms.parse(text, thenBy.get(level).type());
    }
  }

  private final DataModel model;
  private final FlatTable flat;
  private final @Nullable Partitioning partitioning;
  private final Map<Integer, Expr> dimensions;
  private final Map<Integer, AggregateCall> measures;
  private final String fingerprint;
  private final BitSet tableSlots = new BitSet();
  private final boolean hasAggregateIndex;
  private final Divisions divisions;
  private final Map<Long, String> layoutFingerprints = new ConcurrentHashMap<>();
  private final Map<Long, LayoutShape> shapes = new ConcurrentHashMap<>();
  private final Map<Integer, String> dictionaryNames = new ConcurrentHashMap<>();
  private final Map<Integer, LookupChange> lookupChanges = new ConcurrentHashMap<>();

  ResolvedModel(
      DataModel model,
      FlatTable flat,
      @Nullable Partitioning partitioning,
      Map<Integer, Expr> dimensions,
      Map<Integer, AggregateCall> measures) {
    this.model = model;
    this.flat = flat;
    this.partitioning = partitioning;
    this.dimensions = dimensions;
    this.measures = measures;
    this.fingerprint = Fingerprints.ofRows(flat, partitioning, model.definition());
    List<IndexEntity> tables = Lists.filter(model.indexPlan().indexes(), IndexEntity::isTable);
    tables.forEach(index -> index.dimensions().forEach(tableSlots::set));
    hasAggregateIndex = tables.size() < model.indexPlan().indexes().size();
    divisions =
        new Divisions(
            flat,
            dimensions.values(),
            partitioning == null ? List.of() : partitioning.expressions());
  }

  /** What goes to another process, which works the rest out again. */
  private record Sent(
      DataModel model,
      FlatTable flat,
      @Nullable Partitioning partitioning,
      Map<Integer, Expr> dimensions,
      Map<Integer, AggregateCall> measures)
      implements Serializable {
    private Object readResolve() {
      return new ResolvedModel(model, flat, partitioning, dimensions, measures);
    }
  }

  private Object writeReplace() {
    return new Sent(model, flat, partitioning, dimensions, measures);
  }

  public boolean hasAggregateIndex() {
    return hasAggregateIndex;
  }

  public Divisions divisions() {
    return divisions;
  }

  public boolean hasTableIndex() {
    return !tableSlots.isEmpty();
  }

  /** Those that some table index has. */
  public BitSet tableSlots() {
    return (BitSet) tableSlots.clone();
  }

  public DataModel model() {
    return model;
  }

  public String name() {
    return model.name();
  }

  public FlatTable flat() {
    return flat;
  }

  public FlatTable.Member fact() {
    return flat.fact();
  }

  public @Nullable Partitioning partitioning() {
    return partitioning;
  }

  public Expr dimension(int id) {
    return Objects.requireNonNull(dimensions.get(id));
  }

  /** The call over raw rows whose state is stored. */
  public AggregateCall measure(int id) {
    return Objects.requireNonNull(measures.get(id));
  }

  /** Measures that count the same expression share a dictionary, whatever their filters. */
  public String dictionaryName(int measureId) {
    return dictionaryNames.computeIfAbsent(measureId, id -> Fingerprints.ofDictionary(measure(id)));
  }

  /** Equal while the same source files give the same flat rows in the same segments. */
  public String fingerprint() {
    return fingerprint;
  }

  /** Equal while the same flat rows give the same files for this layout. */
  public String fingerprint(LayoutEntity layout) {
    return layoutFingerprints.computeIfAbsent(
        layout.id(), id -> Fingerprints.ofLayout(this, layout));
  }

  /**
   * The run's files for a layout, unless it has none or they hold other rows or columns than
   * today's.
   */
  public @Nullable LayoutFiles filesOf(Run run, LayoutEntity layout) {
    LayoutFiles files = run.layouts().get(layout.id());
    return files != null
            && run.fingerprint().equals(fingerprint)
            && files.fingerprint().equals(fingerprint(layout))
        ? files
        : null;
  }

  /** The positions in a lookup's table of the columns that decide what the layouts hold. */
  public List<Integer> usedColumns(FlatTable.Member member) {
    BitSet used = Exprs.columns(flat.filter());
    flat.lookups().forEach(lookup -> used.or(Exprs.columns(lookup.on())));
    used.or(Exprs.columns(dimensions.values()));
    for (AggregateCall call : measures.values()) {
      used.or(Exprs.columns(call.arguments()));
      if (call.filter() != null) {
        Exprs.addColumns(call.filter(), used);
      }
    }
    return used.get(member.offset(), member.offset() + member.width()).stream().boxed().toList();
  }

  /** Each join remembers its latest comparison, so that queries share one per change. */
  LookupChange lookupChange(
      int join, LookupVersion recorded, List<SourceFile> files, Storage storage) {
    return lookupChanges.compute(
        join,
        (key, known) ->
            known != null && known.isBetween(recorded, files)
                ? known
                : new LookupChange(flat, join, recorded, files, storage));
  }

  /** The columns of a layout's files: its dimensions in order, then its index's measures. */
  public LayoutShape shape(LayoutEntity layout) {
    return shapes.computeIfAbsent(
        layout.id(),
        id ->
            new LayoutShape(
                Lists.map(slots(layout), this::slotType),
                layout.dimensions().size(),
                layout.positions(layout.shardBy()),
                layout.positions(layout.sortBy()),
                layout.partitionBy().size(),
                layout.positions(layout.bloom())));
  }

  /**
   * Slots number the dimensions and measures together, so that one bit set says what a layout has.
   */
  public int slotCount() {
    return model.nextDimensionId() + model.nextMeasureId();
  }

  /** The slot of each of a layout's columns. */
  public List<Integer> slots(LayoutEntity layout) {
    return Lists.concat(
        Lists.map(layout.dimensions(), this::dimensionSlot),
        Lists.map(model.indexPlan().indexOf(layout).measures(), this::measureSlot));
  }

  public int dimensionSlot(int dimensionId) {
    return dimensionId;
  }

  public int measureSlot(int measureId) {
    return model.nextDimensionId() + measureId;
  }

  public int measureId(int slot) {
    return slot - model.nextDimensionId();
  }

  public DataType slotType(int slot) {
    return measureId(slot) < 0
        ? dimension(slot).type()
        : measure(measureId(slot)).function().stateType();
  }

  public String slotName(int slot) {
    return measureId(slot) < 0
        ? model.dimension(slot).name()
        : model.measure(measureId(slot)).name();
  }
}
