package io.halite.build;

import io.halite.engine.aggregate.Grouping;
import io.halite.engine.aggregate.Groups;
import io.halite.engine.aggregate.SortedGroups;
import io.halite.engine.exec.BatchSink;
import io.halite.engine.exec.Execution;
import io.halite.engine.expr.Exprs;
import io.halite.engine.spill.Rows;
import io.halite.engine.vector.Selection;
import io.halite.model.IndexEntity;
import io.halite.model.LayoutEntity;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.ResolvedModel;
import io.halite.type.DataType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An index's rows in one run: its dimensions, then its measures' states. */
final class Parent implements SpanningForest.Node, AutoCloseable {
  private final IndexEntity index;
  private final long rowCount;
  private final Supplier<Rows> loader;
  private final RankedTexts texts;
  private @Nullable SortedGroups sorted;
  private @Nullable Rows rows;

  /** The rows are loaded when they are first wanted. */
  Parent(IndexEntity index, long rowCount, Supplier<Rows> loader) {
    this(index, rowCount, loader, RankedTexts.NONE);
  }

  Parent(IndexEntity index, Rows rows, RankedTexts texts) {
    this(index, rows.rowCount(), () -> rows, texts);
    this.rows = rows;
  }

  /** The groups are in the order that {@link #keyOrder} gives. */
  Parent(IndexEntity index, SortedGroups sorted, RankedTexts texts) {
    this(index, sorted.rows(), texts);
    this.sorted = sorted;
  }

  private Parent(IndexEntity index, long rowCount, Supplier<Rows> loader, RankedTexts texts) {
    this.index = index;
    this.rowCount = rowCount;
    this.loader = loader;
    this.texts = texts;
  }

  /** The positions of an aggregate index's dimensions, in the order of its first layout. */
  static int[] keyOrder(IndexEntity index) {
    List<Integer> ids =
        index.layouts().isEmpty() ? index.dimensions() : index.layouts().get(0).order();
    return ids.stream().mapToInt(index.dimensions()::indexOf).toArray();
  }

  /** What merges rows that have the index's own columns. */
  static Groups merging(ResolvedModel model, IndexEntity index, RankedTexts texts) {
    return Groups.merging(
        Lists.map(index.dimensions(), id -> texts.typeOf(id, model.dimension(id).type())),
        Lists.map(index.measures(), id -> model.measure(id).function()));
  }

  @Override
  public IndexEntity index() {
    return index;
  }

  @Override
  public long rowCount() {
    return rowCount;
  }

  RankedTexts texts() {
    return texts;
  }

  synchronized @Nullable SortedGroups sorted() {
    return sorted;
  }

  boolean isInOrderOf(LayoutEntity layout) {
    return sorted() != null && layout.order().equals(index.layouts().get(0).order());
  }

  /** The rows as they are held, with ranks in place of some {@link #texts}. */
  synchronized Rows ranked() {
    if (rows == null) {
      rows = loader.get();
    }
    return rows;
  }

  /** A view of the rows' values. */
  Rows rows() {
    return ranked().map(batch -> texts.decode(index.dimensions(), batch));
  }

  @Override
  public synchronized void close() {
    sorted = null;
    if (rows != null) {
      rows.close();
    }
  }

  /** Makes an index's rows from those that threads add. */
  interface Maker {
    /** Takes one thread's rows. */
    BatchSink newSink();

    Parent finish();

    /** A measure of the work that is left for {@link #finish}. */
    default long unmergedBytes() {
      return 0;
    }

    /** From rows that have the index's own columns. */
    static Maker merging(ResolvedModel model, IndexEntity index, Execution execution) {
      return merging(model, index, RankedTexts.NONE, execution);
    }

    static Maker merging(
        ResolvedModel model, IndexEntity index, RankedTexts texts, Execution execution) {
      Groups groups = Parent.merging(model, index, texts);
      List<DataType> types = Exprs.types(groups.keys());
      return index.isTable()
          ? new FlatRows(index, types, Selection.range(0, types.size()), texts, execution)
          : new Aggregation(index, groups, texts, execution);
    }
  }

  /** Makes an aggregate index. */
  static final class Aggregation implements Maker {
    private final IndexEntity index;
    private final Grouping grouping;
    private final RankedTexts texts;
    private final Execution execution;
    private volatile boolean hasInput;

    Aggregation(IndexEntity index, Groups groups, RankedTexts texts, Execution execution) {
      this.index = index;
      this.texts = texts;
      this.execution = execution;
      grouping = Grouping.sorting(groups, execution);
    }

    @Override
    public BatchSink newSink() {
      BatchSink sink = grouping.newSink();
      return batch -> {
        if (!hasInput && batch.size() > 0) {
          hasInput = true;
        }
        execution.checkCancelled();
        sink.add(batch);
      };
    }

    @Override
    public long unmergedBytes() {
      return grouping.bytes();
    }

    @Override
    public Parent finish() {
      // With no dimension, an aggregation has a group even if it had no row.
      if (!hasInput) {
        return new Parent(index, new Rows(execution), texts);
      }
      SortedGroups sorted = grouping.finishSorted(keyOrder(index));
      return sorted == null
          ? new Parent(index, grouping.finish(true), texts)
          : new Parent(index, sorted, texts);
    }
  }
}
