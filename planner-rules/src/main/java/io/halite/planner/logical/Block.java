package io.halite.planner.logical;

import com.google.common.collect.Sets;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Some joined relations, and the conjuncts that their rows must pass. With no input it is one row.
 */
public record Block(List<Input> inputs, List<Expr> conjuncts) {
  public static final Block ONE_ROW = new Block(List.of(), List.of());

  public static Block of(Relation relation) {
    return new Block(List.of(Input.inner(relation)), List.of());
  }

  public Block where(List<Expr> more) {
    return more.isEmpty() ? this : new Block(inputs, Lists.concat(conjuncts, more));
  }

  public Block with(Input input) {
    return new Block(Lists.concat(inputs, List.of(input)), conjuncts);
  }

  /** Its relation, if it joins nothing. */
  public @Nullable Relation only() {
    return inputs.size() == 1 && inputs.get(0).isInner() ? inputs.get(0).relation() : null;
  }

  /** The cross product. */
  public Block times(Block other) {
    return new Block(Lists.concat(inputs, other.inputs), Lists.concat(conjuncts, other.conjuncts));
  }

  public List<ColumnRef> columns() {
    List<ColumnRef> columns = new ArrayList<>();
    for (Input input : inputs) {
      if (input.kind() == Input.Kind.INNER || input.kind() == Input.Kind.LEFT) {
        columns.addAll(input.relation().columns());
      }
    }
    return columns;
  }

  /** All that it reads, at any depth. One that has several readers is here once. */
  public Set<Relation> relations() {
    Set<Relation> all = Sets.newIdentityHashSet();
    addRelations(all);
    return all;
  }

  private void addRelations(Set<Relation> all) {
    for (Input input : inputs) {
      if (all.add(input.relation())) {
        input.relation().blocks().forEach(block -> block.addRelations(all));
      }
    }
  }

  /** Whether a conjunct equates something of one input with something of the others. */
  public boolean isJoinKey(Expr conjunct) {
    for (Input input : inputs) {
      BitSet own = input.relation().columnIds();
      BitSet others = Exprs.columns(conjunct);
      others.andNot(own);
      if (Conjuncts.asKey(conjunct, others, own) != null) {
        return true;
      }
    }
    return false;
  }

  /** Makes inner each left join whose unmatched rows the conjuncts reject anyway. */
  public Block withoutNeedlessOuterJoins() {
    Block block = this;
    // Backwards, because a later join's condition can reject an earlier one's unmatched rows.
    for (int i = inputs.size() - 1; i >= 0; i--) {
      Input input = inputs.get(i);
      if (input.kind() == Input.Kind.LEFT
          && rejectsNulls(block.conjuncts, input.relation().columnIds())) {
        List<Input> changed = new ArrayList<>(block.inputs);
        changed.set(i, Input.inner(input.relation()));
        block = new Block(changed, Lists.concat(block.conjuncts, input.on()));
      }
    }
    return block;
  }

  /** Whether no row passes the conjuncts if all of these columns are NULL. */
  public static boolean rejectsNulls(List<Expr> conjuncts, BitSet columns) {
    return conjuncts.stream().anyMatch(conjunct -> Exprs.rejectsNulls(conjunct, columns));
  }
}
