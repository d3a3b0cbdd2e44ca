package io.halite.planner.logical;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Source;
import io.halite.engine.plan.WindowCall;
import io.halite.storage.scan.TableStatistics;
import io.halite.table.TableName;
import io.halite.type.DataType;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What a block joins. */
public sealed interface Relation {
  List<ColumnRef> columns();

  default BitSet columnIds() {
    return Exprs.columns(columns());
  }

  /** The blocks that it reads. */
  default List<Block> blocks() {
    return List.of();
  }

  /** A table, with an id for each of its columns. Its files are looked up for each run. */
  record Table(TableName name, List<ColumnRef> columns, List<String> columnNames)
      implements Relation {}

  /** Rows that are already located, under the title that EXPLAIN gives them. */
  record Rows(
      Source source,
      List<ColumnRef> columns,
      List<String> columnNames,
      String title,
      Supplier<TableStatistics> statistics)
      implements Relation {
    /** Rows of which only the count is known. */
    public static Rows of(
        Source source, List<ColumnRef> columns, List<String> columnNames, String title, long rows) {
      return new Rows(
          source, columns, columnNames, title, () -> new TableStatistics(rows, List.of()));
    }
  }

  /** Rows that are computed. */
  sealed interface Generated extends Relation {}

  /** The values from one constant towards another, in equal steps. */
  record Series(ColumnRef column, Expr start, Expr stop, boolean withStop, Expr step, ZoneId zone)
      implements Generated {
    @Override
    public List<ColumnRef> columns() {
      return List.of(column);
    }
  }

  /**
   * The seed's rows, and the step's for each round until one has none; repeats too if {@code all}.
   */
  record Recursion(int id, Select seed, Select step, boolean all, List<ColumnRef> columns)
      implements Generated {
    @Override
    public List<Block> blocks() {
      return List.of(seed.block(), step.block());
    }
  }

  /**
   * In the step of the recursion with this id, the rows of the round before.
   *
   * @param outer the columns of enclosing queries on which the recursion depends
   */
  record Previous(int recursion, List<ColumnRef> columns, BitSet outer) implements Generated {}

  /**
   * The elements of a list, with their positions from 1. Unlike any other relation's, its list may
   * read the inputs before it in its block.
   */
  record Unnest(Expr list, ColumnRef element, ColumnRef position)
      implements Relation, Serializable {
    @Override
    public List<ColumnRef> columns() {
      return List.of(element, position);
    }

    public Unnest withList(Expr replacement) {
      return new Unnest(replacement, element, position);
    }
  }

  /** The rows of every branch; with one branch, a projection. */
  record Union(List<Select> branches, List<ColumnRef> columns) implements Relation {
    @Override
    public List<Block> blocks() {
      return Lists.map(branches, Select::block);
    }
  }

  /**
   * An aggregate block.
   *
   * @param sets for each grouping set, the positions of its keys; the other keys are NULL in it
   * @param setNumber a BIGINT that gives each row's position in {@code sets}
   */
  record Group(
      Block block,
      List<Output<Expr>> keys,
      List<Output<AggregateCall>> calls,
      List<BitSet> sets,
      ColumnRef setNumber)
      implements Relation {
    /** A plain GROUP BY. */
    public static Group of(
        Block block, List<Output<Expr>> keys, List<Output<AggregateCall>> calls, ColumnIds ids) {
      BitSet all = new BitSet();
      all.set(0, keys.size());
      return new Group(block, keys, calls, List.of(all), ids.next(DataType.BIGINT));
    }

    /** Tells it from the query's other aggregates, and survives the unnesting of subqueries. */
    public int id() {
      return setNumber.index();
    }

    public Group withBlock(Block replacement) {
      return new Group(replacement, keys, calls, sets, setNumber);
    }

    /** With more keys, which join every grouping set. */
    public Group withKeys(List<Output<Expr>> more) {
      List<BitSet> wider = Lists.map(sets, set -> (BitSet) set.clone());
      wider.forEach(set -> set.set(keys.size(), keys.size() + more.size()));
      return new Group(block, Lists.concat(keys, more), calls, wider, setNumber);
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }

    /** Whether it always has exactly one row. */
    public boolean isScalar() {
      return keys.isEmpty() && sets.size() == 1;
    }

    @Override
    public List<ColumnRef> columns() {
      List<ColumnRef> columns = Lists.concat(Output.columns(keys), Output.columns(calls));
      columns.add(setNumber);
      return columns;
    }
  }

  /** One expression of an ordering. */
  record OrderKey(Expr value, boolean descending, boolean nullsFirst) {}

  /** The block's columns, and the results of functions over one window. */
  record Window(
      Block block, List<Expr> partitionBy, List<OrderKey> orderBy, List<Output<WindowCall>> calls)
      implements Relation {
    @Override
    public List<ColumnRef> columns() {
      return Lists.concat(block.columns(), Output.columns(calls));
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }
  }

  /** The block's rows in order, from {@code offset} on and at most {@code fetch} of them. */
  record Top(Block block, List<OrderKey> orderBy, @Nullable Expr offset, @Nullable Expr fetch)
      implements Relation {
    @Override
    public List<ColumnRef> columns() {
      return block.columns();
    }

    @Override
    public List<Block> blocks() {
      return List.of(block);
    }
  }

  /** A full outer join, which no other join can be moved across. */
  record FullJoin(Relation left, Relation right, List<Expr> on) implements Relation {
    @Override
    public List<ColumnRef> columns() {
      return Lists.concat(left.columns(), right.columns());
    }

    @Override
    public List<Block> blocks() {
      return List.of(Block.of(left), Block.of(right));
    }
  }
}
