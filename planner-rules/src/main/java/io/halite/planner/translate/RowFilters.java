package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Fence;
import io.halite.engine.expr.Logic;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;

/**
 * Makes a user's row filters reject rows before any of the user's expressions can fail on them.
 *
 * <p>A conjunct that cannot fail goes down to its table's scan, where its rejection outweighs any
 * other conjunct's error. A semi join that cannot fail is made before any join that can. Both stay
 * in the query's block, so a cube can apply them. Any other filter is applied in a relation of its
 * own, into which only what cannot fail is pushed.
 *
 * <p>A query with {@link CostlyExpressions} is translated again, with each filtered table behind a
 * {@link Fence} that nothing crosses. So is each view that keeps rows from its reader.
 */
public final class RowFilters {
  private final ColumnIds ids;
  private final List<Expr> checked = new ArrayList<>();

  private final List<Expr> others = new ArrayList<>();
  private final boolean fenced;
  private boolean any;

  RowFilters(ColumnIds ids, boolean fenced) {
    this.ids = ids;
    this.fenced = fenced;
  }

  /** An expression of the query's, or of one of its views. */
  void note(Expr expression) {
    if (expression instanceof Expr.Call) {
      others.add(expression);
    }
  }

  public boolean needFences() {
    return any && !fenced && CostlyExpressions.isAnyOf(others);
  }

  /** The conjuncts that {@link #check} must see before each run. */
  public List<Expr> checked() {
    return List.copyOf(checked);
  }

  /** {@code table} translates one table with its filters. */
  Select guard(Supplier<Select> table) {
    any = true;
    int noted = others.size();
    Select filtered = table.get();
    others.subList(noted, others.size()).clear();
    Block block = filtered.block();
    Select guarded =
        new Select(
            new Block(block.inputs(), Lists.map(block.conjuncts(), this::unfailing)),
            filtered.fields());
    if (fenced) {
      return behindFence(guarded);
    }
    return staysInBlock(block) ? guarded : Select.of(guarded.materialize(ids));
  }

  /**
   * A view's conditions may fail as any query's do, so it needs only the fence. But an empty input
   * that nothing links to the others hides their rows too, and could be joined after a user's join.
   */
  Select guardView(Select view) {
    Block block = view.block();
    boolean hidesRows = !(block.only() instanceof Relation.Table && block.conjuncts().isEmpty());
    any |= hidesRows;
    if (hidesRows && fenced) {
      return behindFence(view);
    }
    return isLinked(block) ? view : Select.of(view.materialize(ids));
  }

  /** Whether comparisons lead from the first input to every other. */
  private static boolean isLinked(Block block) {
    if (block.inputs().size() < 2) {
      return true;
    }
    List<BitSet> links = new ArrayList<>();
    List<Expr> conditions = new ArrayList<>(block.conjuncts());
    for (Input input : block.inputs()) {
      BitSet own = new BitSet();
      own.or(input.relation().columnIds());
      if (input.relation() instanceof Relation.Unnest unnest) {
        Exprs.addColumns(unnest.list(), own);
      }
      links.add(own);
      conditions.addAll(input.on());
    }
    Lists.filter(conditions, RowFilters::keepsItsColumns).forEach(c -> links.add(Exprs.columns(c)));
    BitSet reached = links.remove(0);
    int before;
    do {
      before = reached.cardinality();
      Lists.filter(links, reached::intersects).forEach(reached::or);
    } while (reached.cardinality() > before);
    return block.inputs().stream()
        .allMatch(each -> reached.intersects(each.relation().columnIds()));
  }

  /** Once its parameters have values, a choice or a connective may no longer read some of them. */
  private static boolean keepsItsColumns(Expr expression) {
    return !Exprs.contains(
        expression, part -> part instanceof Expr.Call call && call.function() instanceof Logic);
  }

  private Select behindFence(Select rows) {
    List<Expr> fields =
        Lists.map(rows.fields(), field -> Exprs.call(Fence.FENCE, field.type(), field));
    return Select.of(new Select(rows.block(), fields).materialize(ids));
  }

  private Expr unfailing(Expr conjunct) {
    if (!Exprs.canFail(conjunct)) {
      return conjunct;
    }
    if (canFailOnARow(conjunct)) {
      // A row on which it fails is hidden, since the error would tell of that row.
      return Exprs.not(Exprs.test(Logic.UNLESS_REJECTED, Exprs.test(Logic.IS_NOT_TRUE, conjunct)));
    }
    checked.add(conjunct);
    return conjunct;
  }

  /** As opposed to in a constant, such as the cast of an attribute. */
  private static boolean canFailOnARow(Expr conjunct) {
    return Exprs.canFail(
        Exprs.replace(
            conjunct,
            part ->
                part instanceof Expr.Call && Exprs.isConstant(part)
                    ? new Expr.Parameter(0, part.type())
                    : null));
  }

  private static boolean staysInBlock(Block block) {
    if (block.inputs().isEmpty() || !block.conjuncts().stream().allMatch(Exprs::isDeterministic)) {
      return false;
    }
    BitSet table = block.inputs().get(0).relation().columnIds();
    return block.inputs().stream().skip(1).allMatch(input -> isSafeSemiJoin(input, table));
  }

  private static boolean isSafeSemiJoin(Input input, BitSet table) {
    BitSet own = input.relation().columnIds();
    return input.kind() == Input.Kind.SEMI
        && input.on().stream().allMatch(Conjuncts::isMovable)
        && input.on().stream().anyMatch(conjunct -> Conjuncts.asKey(conjunct, table, own) != null);
  }

  /**
   * Refuses a conjunct that still fails once its parameters have values. Whether a row reached it
   * would otherwise decide whether the query failed.
   */
  public static void check(Expr bound) {
    if (!Exprs.canFail(bound)) {
      return;
    }
    throw ErrorCode.PERMISSION_DENIED.error(
        "A row filter fails on this connection, whose attributes may not have the form that it"
            + " needs");
  }
}
