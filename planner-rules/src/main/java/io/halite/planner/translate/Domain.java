package io.halite.planner.translate;

import io.halite.engine.aggregate.Accumulator;
import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.expr.Arithmetic;
import io.halite.engine.expr.Cast;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.WindowCall;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Calls;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.logical.Relation.OrderKey;
import io.halite.planner.logical.Select;
import io.halite.planner.logical.Substitution;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.UnaryOperator;

/**
 * The distinct values that a subquery takes from its outer block. Joined in wherever the subquery
 * uses them, they let it run once for all outer rows: the unnesting of Neumann and Kemper.
 */
final class Domain {
  /** Rows for every value of the domain, with the columns that say which value each row is for. */
  record Bound<T>(T value, List<ColumnRef> columns) {}

  private final ColumnIds ids;
  private final Block outer;
  private final List<ColumnRef> outerColumns;

  /**
   * The same without the nested fields that the subquery does not read. One whose -0.0 must stay
   * apart from 0.0 is its text.
   */
  private final List<Expr> keys;

  private final IdentityHashMap<Relation, Bound<Relation>> boundRelations = new IdentityHashMap<>();

  Domain(ColumnIds ids, Block outer, List<ColumnRef> outerColumns, List<Expr> keys) {
    this.keys = keys;
    this.ids = ids;
    // A conjunct that can fail must not meet the rows that the subquery is about to reject.
    this.outer =
        new Block(
            deciding(outer, outerColumns), Lists.map(outer.conjuncts(), Conjuncts::movablePart));
    this.outerColumns = outerColumns;
  }

  /**
   * Without the left joins that nothing reads. They change no value, and one that is an earlier
   * subquery holds a copy of the block, so with them each subquery would double the plan.
   */
  private static List<Input> deciding(Block block, List<ColumnRef> values) {
    BitSet read = Exprs.columns(Lists.concat(block.conjuncts(), values));
    List<Input> kept = new ArrayList<>();
    for (int i = block.inputs().size() - 1; i >= 0; i--) {
      Input input = block.inputs().get(i);
      if (input.kind() != Input.Kind.LEFT || read.intersects(input.relation().columnIds())) {
        kept.add(0, input);
        read.or(Exprs.columns(input.on()));
        read.or(References.outer(input.relation()));
      }
    }
    return kept;
  }

  List<Expr> keys() {
    return keys;
  }

  UnaryOperator<Expr> substitution(Bound<?> bound) {
    return substitution(bound.columns);
  }

  private UnaryOperator<Expr> substitution(List<ColumnRef> columns) {
    List<Expr> values = new ArrayList<>();
    for (ColumnRef column : columns) {
      DataType type = outerColumns.get(values.size()).type();
      values.add(column.type().equals(type) ? column : Exprs.call(Cast.TRY_CAST, type, column));
    }
    return Substitution.of(outerColumns, values);
  }

  /** Equalities under which NULL matches NULL. */
  static List<Expr> same(List<? extends Expr> left, List<? extends Expr> right) {
    List<Expr> conjuncts = new ArrayList<>();
    for (int i = 0; i < left.size(); i++) {
      conjuncts.add(Exprs.test(Comparison.IS_NOT_DISTINCT, left.get(i), right.get(i)));
    }
    return conjuncts;
  }

  /** A left-joined aggregate's results, which for an unmatched row are those over no rows. */
  static List<Expr> resultsOrEmpty(Group group) {
    return Lists.map(
        group.calls(),
        call -> {
          Expr.Literal empty = overNoRows(call.value());
          return empty.value() == null ? call.column() : Exprs.coalesce(call.column(), empty);
        });
  }

  private static Expr.Literal overNoRows(AggregateCall call) {
    Accumulator empty = call.function().newAccumulator();
    empty.ensureGroups(1);
    return Exprs.literal(empty.results(0, 1).get(0), call.function().resultType());
  }

  Bound<Block> bind(Block block) {
    Group values = Group.of(outer, Lists.map(keys, ids::output), List.of(), ids);
    List<ColumnRef> columns = Output.columns(values.keys());
    UnaryOperator<Expr> substitution = substitution(columns);
    Block bound = Block.of(values).where(Lists.map(block.conjuncts(), substitution));
    for (Input input : block.inputs()) {
      Relation relation = input.relation();
      List<Expr> on = Lists.map(input.on(), substitution);
      if (relation instanceof Relation.Unnest unnest) {
        relation = unnest.withList(substitution.apply(unnest.list()));
      } else if (References.outer(relation).intersects(Exprs.columns(outerColumns))) {
        Bound<Relation> inner = bind(relation);
        relation = inner.value;
        on.addAll(same(columns, inner.columns));
      }
      bound =
          input.isInner()
              ? bound.with(Input.inner(relation)).where(on)
              : bound.with(new Input(input.kind(), relation, on));
    }
    return new Bound<>(bound, columns);
  }

  /** The aggregate for each value that has some row. */
  Bound<Group> groupBy(Group group) {
    Bound<Block> block = bind(group.block());
    UnaryOperator<Expr> substitution = substitution(block);
    List<Output<Expr>> keys =
        Lists.map(group.keys(), key -> new Output<>(key.column(), substitution.apply(key.value())));
    List<Output<AggregateCall>> calls =
        Lists.map(
            group.calls(),
            call -> new Output<>(call.column(), Calls.map(call.value(), substitution)));
    List<Output<Expr>> added = Lists.map(block.columns, ids::output);
    return new Bound<>(
        new Group(block.value, keys, calls, group.sets(), group.setNumber()).withKeys(added),
        Output.columns(added));
  }

  /** A relation that is read twice stays one, since it might give other rows if computed again. */
  private Bound<Relation> bind(Relation relation) {
    Bound<Relation> bound = boundRelations.get(relation);
    if (bound == null) {
      bound = bindAnew(relation);
      boundRelations.put(relation, bound);
    }
    return bound;
  }

  private Bound<Relation> bindAnew(Relation relation) {
    if (relation instanceof Group group) {
      return group(group);
    }
    if (relation instanceof Relation.Union union) {
      return union(union.branches(), union.columns());
    }
    if (relation instanceof Relation.Recursion recursion) {
      List<ColumnRef> added = ids.like(keys);
      return new Bound<>(
          new Relation.Recursion(
              recursion.id(),
              bind(recursion.seed()),
              bind(recursion.step()),
              recursion.all(),
              Lists.concat(recursion.columns(), added)),
          added);
    }
    if (relation instanceof Relation.Previous previous) {
      return previous(previous);
    }
    if (relation instanceof Relation.Window window) {
      return window(window);
    }
    return relation instanceof Relation.Top top ? top(top) : fullJoin((Relation.FullJoin) relation);
  }

  private Bound<Relation> group(Group group) {
    Bound<Group> grouped = groupBy(group);
    if (group.sets().stream().noneMatch(BitSet::isEmpty)) {
      return new Bound<>(grouped.value, grouped.columns);
    }
    // An empty grouping set has its row of results even for a value with no rows.
    List<Select> branches = new ArrayList<>();
    branches.add(
        new Select(Block.of(grouped.value), Lists.concat(group.columns(), grouped.columns)));
    for (int number = 0; number < group.sets().size(); number++) {
      if (group.sets().get(number).isEmpty()) {
        Bound<Block> all = bind(Block.ONE_ROW);
        List<Expr> fields = Lists.map(group.keys(), key -> Exprs.nullOf(key.column().type()));
        group.calls().forEach(call -> fields.add(overNoRows(call.value())));
        fields.add(Exprs.literal(number));
        Input rows = new Input(Input.Kind.ANTI, grouped.value, same(all.columns, grouped.columns));
        branches.add(new Select(all.value.with(rows), Lists.concat(fields, all.columns)));
      }
    }
    return project(branches, group.columns());
  }

  private Bound<Relation> union(List<Select> branches, List<ColumnRef> columns) {
    return project(Lists.map(branches, this::bind), columns);
  }

  /** With the domain's values as its last fields. */
  private Select bind(Select select) {
    Bound<Block> block = bind(select.block());
    return new Select(
        block.value, Lists.concat(Lists.map(select.fields(), substitution(block)), block.columns));
  }

  /** Every round of a recursion carries the domain's values on to the next. */
  private Bound<Relation> previous(Relation.Previous previous) {
    BitSet further = References.outer(outer, List.copyOf(outerColumns));
    further.or(previous.outer());
    further.andNot(Exprs.columns(outerColumns));
    List<ColumnRef> added = ids.like(keys);
    return new Bound<>(
        new Relation.Previous(
            previous.recursion(), Lists.concat(previous.columns(), added), further),
        added);
  }

  /**
   * Names the branches' fields: first as given, and then as new columns for the domain's values.
   */
  private Bound<Relation> project(List<Select> branches, List<ColumnRef> columns) {
    List<ColumnRef> added = ids.like(keys);
    return new Bound<>(new Relation.Union(branches, Lists.concat(columns, added)), added);
  }

  private Bound<Relation> window(Relation.Window window) {
    Bound<Block> block = bind(window.block());
    UnaryOperator<Expr> substitution = substitution(block);
    List<Output<WindowCall>> calls =
        Lists.map(
            window.calls(),
            call -> new Output<>(call.column(), Calls.map(call.value(), substitution)));
    List<OrderKey> order =
        Lists.map(
            window.orderBy(),
            key ->
                new OrderKey(substitution.apply(key.value()), key.descending(), key.nullsFirst()));
    List<Expr> partition =
        Lists.concat(Lists.map(window.partitionBy(), substitution), block.columns);
    return new Bound<>(new Relation.Window(block.value, partition, order, calls), block.columns);
  }

  /** A limit holds for each value, so rows are numbered within it. */
  private Bound<Relation> top(Relation.Top top) {
    Output<WindowCall> number = Windows.rowNumber(ids);
    Bound<Relation> numbered =
        window(new Relation.Window(top.block(), List.of(), top.orderBy(), List.of(number)));
    Expr offset =
        top.offset() == null
            ? Exprs.literal(0)
            : Exprs.coalesce(Exprs.cast(top.offset(), DataType.BIGINT), Exprs.literal(0));
    List<Expr> kept =
        new ArrayList<>(List.of(Exprs.compare(Comparison.GREATER, number.column(), offset)));
    if (top.fetch() != null) {
      // A bare number lets the window drop the later rows before it sorts.
      Expr rank =
          top.offset() == null
              ? number.column()
              : Arithmetic.SUBTRACT.call(DataType.BIGINT, number.column(), offset);
      kept.add(
          Exprs.or(
              Exprs.isNull(top.fetch()),
              Exprs.compare(Comparison.LESS_OR_EQUAL, rank, top.fetch())));
    }
    List<Expr> fields = Lists.concat(top.columns(), numbered.columns);
    return project(
        List.of(new Select(Block.of(numbered.value).where(kept), fields)), top.columns());
  }

  private Bound<Relation> fullJoin(Relation.FullJoin join) {
    Bound<Relation> left = union(List.of(Select.of(join.left())), join.left().columns());
    Bound<Relation> right = union(List.of(Select.of(join.right())), join.right().columns());
    List<Expr> on =
        Lists.concat(Lists.map(join.on(), substitution(left)), same(left.columns, right.columns));
    List<Expr> fields = new ArrayList<>(join.columns());
    for (int i = 0; i < outerColumns.size(); i++) {
      fields.add(Exprs.coalesce(left.columns.get(i), right.columns.get(i)));
    }
    return project(
        List.of(new Select(Block.of(new Relation.FullJoin(left.value, right.value, on)), fields)),
        join.columns());
  }
}
