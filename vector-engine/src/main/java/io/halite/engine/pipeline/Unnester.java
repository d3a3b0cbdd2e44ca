package io.halite.engine.pipeline;

import io.halite.engine.exec.Operator;
import io.halite.engine.expr.Evaluator;
import io.halite.engine.expr.Evaluators;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.RowFilter;
import io.halite.engine.expr.kernel.NestedKernels;
import io.halite.engine.plan.Plan;
import io.halite.engine.vector.Batch;
import io.halite.engine.vector.Cursor;
import io.halite.engine.vector.DictionaryVector;
import io.halite.engine.vector.ListVector;
import io.halite.engine.vector.Selection;
import io.halite.engine.vector.StructVector;
import io.halite.engine.vector.Vector;
import io.halite.engine.vector.VectorBuilder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One thread's UNNEST. It walks a batch's offsets, a batch of elements at a time. */
public final class Unnester implements Operator {
  /** Up to this many copies of a row's nested values cost less than boxing them once. */
  private static final int MOST_COPIES = 32;

  private final Plan.Expansion expansion;
  private final int width;
  private final List<Integer> outputs;
  private final int batchSize;
  private final Evaluator list;
  private final @Nullable RowFilter filter;
  private final BitSet read;

  /** {@code width} counts the input's columns. {@link Plan.Unnest} explains the rest. */
  public Unnester(Plan.Expansion expansion, int width, List<Integer> outputs, int batchSize) {
    this.expansion = expansion;
    this.width = width;
    this.outputs = outputs;
    this.batchSize = batchSize;
    list = Evaluators.compile(expansion.list());
    filter = expansion.conjuncts().isEmpty() ? null : new RowFilter(expansion.conjuncts());
    read = Exprs.columns(expansion.conjuncts());
    if (yieldsElements()) {
      outputs.forEach(read::set);
    }
  }

  private boolean yieldsElements() {
    return expansion.kind() == Plan.JoinKind.INNER || expansion.kind() == Plan.JoinKind.LEFT;
  }

  @Override
  public Cursor<Batch> apply(Cursor<Batch> input) {
    return new Cursor<>() {
      private final Cursor<Batch> begun = Operator.map(this::begin).apply(input);
      private Cursor<Batch> open = () -> null;

      private Batch begin(Batch rows) {
        open = new Walk(rows);
        return rows;
      }

      @Override
      public @Nullable Batch next() {
        Batch expanded = open.next();
        if (expanded != null) {
          return expanded;
        }
        Batch rows = begun.next();
        if (rows == null || rows.size() == 0) {
          return rows;
        }
        return Objects.requireNonNullElse(open.next(), Batch.EMPTY);
      }

      @Override
      public void close() {
        input.close();
      }
    };
  }

  /** The rows that one batch yields, in batches of which some may be empty. */
  private final class Walk implements Cursor<Batch> {
    private final Batch rows;
    private final ListVector lists;
    private final boolean[] matched;
    private final @Nullable Vector[] boxed = new Vector[width];
    private int row;
    private int element;
    private boolean finished = expansion.kind() == Plan.JoinKind.INNER;

    Walk(Batch rows) {
      this.rows = rows;
      lists = ListVector.of(expansion.list().type(), list.evaluate(rows));
      matched = new boolean[finished ? 0 : rows.size()];
    }

    @Override
    public @Nullable Batch next() {
      int total = lists.offsets()[rows.size()];
      if (element < total) {
        int from = element;
        element += Math.min(batchSize, total - from);
        return elements(from, element, total);
      }
      if (finished) {
        return null;
      }
      finished = true;
      return wholeRows(expansion.kind() == Plan.JoinKind.SEMI);
    }

    private Batch elements(int from, int to, int total) {
      int count = to - from;
      Vector[] columns = new Vector[width + 2];
      if (read.get(width)) {
        Vector all = lists.elements();
        columns[width] = count == total ? all : all.gather(Selection.range(from, to), count);
      }
      boolean readsRows = read.previousSetBit(width - 1) >= 0 || read.get(width + 1);
      int[] owners = {};
      if (readsRows || matched.length > 0) {
        owners = NestedKernels.owners(lists.offsets(), row, from, to);
        row = owners[count - 1];
      }
      for (int i = read.nextSetBit(0); i >= 0 && i < width; i = read.nextSetBit(i + 1)) {
        columns[i] = repeat(i, owners, total);
      }
      if (read.get(width + 1)) {
        columns[width + 1] = NestedKernels.positions(lists.offsets(), owners, from);
      }
      Selection kept =
          filter == null ? Selection.all(count) : filter.select(new Batch(columns, count));
      for (int i = 0; matched.length > 0 && i < kept.count(); i++) {
        matched[owners[kept.row(i)]] = true;
      }
      return yieldsElements() ? output(i -> columns[i].select(kept), kept.count()) : Batch.EMPTY;
    }

    /** A long list beside its own elements would otherwise take the square of its length. */
    private Vector repeat(int column, int[] owners, int total) {
      Vector values = rows.column(column);
      boolean nested = values instanceof ListVector || values instanceof StructVector;
      if (!nested || (total <= (long) MOST_COPIES * rows.size() && !hasLongRun(owners))) {
        return values.gather(owners, owners.length);
      }
      Vector flat = Objects.requireNonNullElseGet(boxed[column], values::flatten);
      boxed[column] = flat;
      return new DictionaryVector(owners, flat, owners.length);
    }

    private static boolean hasLongRun(int[] owners) {
      for (int i = MOST_COPIES; i < owners.length; i += MOST_COPIES) {
        if (owners[i] == owners[i - MOST_COPIES]) {
          return true;
        }
      }
      return false;
    }

    /** The rows that had a passing element, or those that had none, with no element beside them. */
    private Batch wholeRows(boolean withMatch) {
      int[] picked = new int[rows.size()];
      int count = 0;
      for (int i = 0; i < picked.length; i++) {
        picked[count] = i;
        count += matched[i] == withMatch ? 1 : 0;
      }
      Selection kept = Selection.of(picked, count, rows.size());
      return output(
          i ->
              i < width
                  ? rows.column(i).select(kept)
                  : VectorBuilder.constant(expansion.types().get(i - width), null, kept.count()),
          count);
    }

    private Batch output(IntFunction<Vector> columns, int size) {
      Vector[] vectors = new Vector[outputs.size()];
      Arrays.setAll(vectors, i -> columns.apply(outputs.get(i)));
      return new Batch(vectors, size);
    }
  }
}
