package io.halite.engine.pipeline;

import static java.util.Objects.requireNonNull;

import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Constraints;
import io.halite.engine.expr.Constraints.Constraint;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.ValueSet;
import io.halite.engine.plan.Cutoff;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.Split;
import io.halite.engine.plan.TabletSource;
import io.halite.engine.plan.TabletSource.DivisibleFile;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Chunk;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.Vector;
import io.halite.error.HaliteException;
import io.halite.type.Bounds;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One thread's part of a scan: turns a split's chunks into batches of the rows that pass. */
public final class ScanReader implements Pipeline.Reader {
  private final Plan.Scan scan;
  private final List<Split> splits;

  /** For each conjunct, the column whose constraint says all that it does, or -1. */
  private final int[] constrained;

  private final Map<Integer, ValueSet> constraints;

  /** The constraints' complements, for the columns whose bounds have been known. */
  private final Map<Integer, ValueSet> unwanted = new HashMap<>();

  private final KeyFilter keys;
  private final @Nullable Cutoff cutoff;

  /** What the cutoff wanted when the filters were made. */
  private ValueSet filteredTo = ValueSet.ALL;

  /** By the conjuncts that are left to test, which may differ between splits. */
  private final Map<BitSet, RowFilter> filters = new HashMap<>();

  private ScanReader(
      Plan.Scan scan,
      List<Split> splits,
      Wanted wanted,
      List<PushedKeys> keys,
      @Nullable Cutoff cutoff) {
    this.scan = scan;
    this.splits = splits;
    constrained = wanted.constrained;
    constraints = wanted.constraints;
    this.keys = new KeyFilter(keys);
    this.cutoff = cutoff;
  }

  /** The pushed keys use the source's column numbers. */
  public static Pipeline pipeline(
      Plan.Scan scan, List<PushedKeys> pushed, @Nullable Cutoff cutoff, Execution execution) {
    Wanted wanted = wanted(scan, pushed);
    Source source = scan.source().where(scan.conjuncts());
    List<Split> splits =
        cutoff == null
            ? source.splits(wanted.columns, wanted.constraints, execution)
            : source.firstSplits(wanted.columns, wanted.constraints, cutoff, execution);
    return pipeline(scan, splits, wanted, pushed, cutoff);
  }

  private static Pipeline pipeline(
      Plan.Scan scan,
      List<Split> splits,
      Wanted wanted,
      List<PushedKeys> pushed,
      @Nullable Cutoff cutoff) {
    return new Pipeline(
        splits.size(),
        Pipeline.rows(splits),
        () -> new ScanReader(scan, splits, wanted, pushed, cutoff),
        splits);
  }

  /** A scan whose splits were found before it was known whether it would have a cutoff. */
  public interface Found {
    Pipeline pipeline(@Nullable Cutoff cutoff);
  }

  /** For a scan that no join is above. */
  static Found find(Plan.Scan scan, Execution execution) {
    Wanted wanted = wanted(scan, List.of());
    List<Split> splits =
        scan.source().where(scan.conjuncts()).splits(wanted.columns, wanted.constraints, execution);
    return cutoff ->
        pipeline(
            scan, cutoff == null ? splits : cutoff.bestFirst(splits), wanted, List.of(), cutoff);
  }

  /** The same splits of a {@link TabletSource}, for servers to read. */
  public static List<DivisibleFile> divide(
      Plan.Scan scan, List<PushedKeys> pushed, Execution execution) {
    Wanted wanted = wanted(scan, pushed);
    TabletSource source = (TabletSource) scan.source().where(scan.conjuncts());
    return source.divide(wanted.columns, wanted.constraints, execution);
  }

  private record Wanted(
      List<Integer> columns, Map<Integer, ValueSet> constraints, int[] constrained) {}

  private static Wanted wanted(Plan.Scan scan, List<PushedKeys> pushed) {
    Map<Integer, ValueSet> constraints = new HashMap<>();
    BitSet read = new BitSet();
    int[] constrained = new int[scan.conjuncts().size()];
    for (int i = 0; i < constrained.length; i++) {
      Expr conjunct = scan.conjuncts().get(i);
      Constraint exact = Constraints.unwrapped(conjunct);
      if (exact != null && exact.expression() instanceof Expr.ColumnRef column) {
        constrained[i] = column.index();
        read.set(column.index());
        constraints.merge(column.index(), exact.values(), ValueSet::intersect);
      } else {
        constrained[i] = -1;
        Exprs.addColumns(conjunct, read);
        Constraints.byColumn(List.of(conjunct))
            .forEach((column, values) -> constraints.merge(column, values, ValueSet::intersect));
      }
    }
    for (PushedKeys keys : pushed) {
      ValueSet values = keys.keys().constraint(scan.source().usefulKeys(keys.column()));
      constraints.merge(keys.column(), values, ValueSet::intersect);
    }
    for (int i = 0; i < scan.columns().size(); i++) {
      read.set(scan.columns().get(i));
    }
    List<Integer> columns = new ArrayList<>();
    for (int column = read.nextSetBit(0); column >= 0; column = read.nextSetBit(column + 1)) {
      columns.add(column);
    }
    return new Wanted(columns, constraints, constrained);
  }

  @Override
  public Cursor<Batch> open(int number) {
    Split split = splits.get(number);
    RowFilter atFirst = filterFor(split);
    Cursor<? extends Chunk> chunks = cutoff == null ? split.open() : split.open(cutoff);
    return new Cursor<>() {
      private @Nullable RowFilter filter = atFirst;
      private int count;

      @Override
      public @Nullable Batch next() {
        // Ever more seldom, since a new filter knows nothing of the split's dictionaries.
        if (cutoff != null && Integer.bitCount(count++) <= 1 && catchUp(cutoff)) {
          filter = filterFor(split);
        }
        try {
          Chunk chunk = chunks.next();
          return chunk == null ? null : decode(keys.apply(chunk), filter);
        } catch (HaliteException e) {
          if (cutoff == null) {
            throw e;
          }
          cutoff.failures().accept(e);
          return null;
        }
      }

      @Override
      public void close() {
        chunks.close();
      }
    };
  }

  /** Forgets the filters, and says so, if the cutoff has narrowed since they were made. */
  private boolean catchUp(Cutoff narrowing) {
    ValueSet wanted = narrowing.wanted();
    if (wanted.equals(filteredTo)) {
      return false;
    }
    filteredTo = wanted;
    filters.clear();
    return true;
  }

  private Batch decode(Chunk chunk, @Nullable RowFilter filter) {
    if (chunk.size() == 0) {
      return Batch.EMPTY;
    }
    List<Integer> columns = scan.columns();
    if (filter != null) {
      Batch batch = filter.apply(chunk, columns);
      keys.observeConjuncts(chunk.size(), batch.size());
      return batch;
    }
    keys.observeConjuncts(chunk.size(), chunk.size());
    Selection all = Selection.all(chunk.size());
    Vector[] vectors = new Vector[columns.size()];
    for (int i = 0; i < vectors.length; i++) {
      int first = columns.indexOf(columns.get(i));
      vectors[i] = first < i ? vectors[first] : chunk.read(columns.get(i), all);
    }
    return new Batch(vectors, chunk.size());
  }

  private @Nullable RowFilter filterFor(Split split) {
    BitSet left = new BitSet();
    List<Expr> conjuncts = new ArrayList<>();
    for (int i = 0; i < constrained.length; i++) {
      if (constrained[i] < 0 || !allPass(split, constrained[i])) {
        left.set(i);
        conjuncts.add(scan.conjuncts().get(i));
      }
    }
    if (cutoff != null && !filteredTo.equals(ValueSet.ALL) && !split.enforces(cutoff.column())) {
      DataType type = scan.source().types().get(cutoff.column());
      left.set(constrained.length);
      conjuncts.add(Constraints.toExpr(Exprs.column(cutoff.column(), type), filteredTo));
    }
    return left.isEmpty() ? null : filters.computeIfAbsent(left, key -> new RowFilter(conjuncts));
  }

  /** Only the bounds of whole numbers are believed so far: writers have cut and misordered text. */
  private boolean allPass(Split split, int column) {
    if (split.enforces(column)) {
      return true;
    }
    Bounds bounds = split.bounds(column);
    return bounds.min() instanceof Long
        && !unwanted
            .computeIfAbsent(column, key -> requireNonNull(constraints.get(key)).complement())
            .overlaps(bounds);
  }
}
