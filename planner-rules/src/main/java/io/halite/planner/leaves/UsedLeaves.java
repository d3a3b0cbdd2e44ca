package io.halite.planner.leaves;

import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.type.DataType;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** How much of each nested column some part of a query, or a model, reads. */
public final class UsedLeaves {
  private final Uses uses = new Uses();
  private final Map<Integer, Expr> elements = new HashMap<>();
  private final BitSet whole = new BitSet();

  /** Notes an UNNEST, before any use of its element. */
  public void add(Relation.Unnest unnest) {
    Expr element = ArrayFunction.ELEMENT.call(overLists(unnest.list()), Exprs.literal(1));
    elements.put(unnest.element().index(), element);
    uses.add(element, Shapes.outline(element.type()));
  }

  public UsedLeaves add(List<Expr> expressions) {
    uses.addWhole(Lists.map(expressions, this::overLists));
    return this;
  }

  /** Notes all that a block evaluates, before any expression over it. */
  public UsedLeaves add(Block block) {
    for (Input input : block.inputs()) {
      Relation relation = input.relation();
      if (relation instanceof Relation.Unnest unnest) {
        add(unnest);
      } else if (relation instanceof Relation.Group group) {
        add(group.block()).add(References.expressions(group));
      } else if (relation instanceof Relation.Top top) {
        add(top.block()).add(Lists.map(top.orderBy(), Relation.OrderKey::value));
      } else {
        BitSet read = References.outer(relation);
        whole.or(read);
        read.stream()
            .mapToObj(elements::get)
            .filter(Objects::nonNull)
            .forEach(element -> uses.add(element, element.type()));
      }
      add(input.on());
    }
    return add(block.conjuncts());
  }

  private Expr overLists(Expr expression) {
    return Exprs.replace(
        expression, part -> part instanceof ColumnRef column ? elements.get(column.index()) : null);
  }

  /** The column's type, less the fields that nothing reads. */
  public DataType shape(ColumnRef column) {
    DataType type = column.type();
    if (!type.isNested() || whole.get(column.index()) || !Shapes.canNarrow(type)) {
      return type;
    }
    DataType shape = Shapes.outline(type);
    for (Map.Entry<Path, DataType> use : uses.shapes().entrySet()) {
      if (use.getKey().column() == column.index()) {
        shape = Shapes.union(type, shape, use.getKey().around(use.getValue()));
      }
    }
    return shape;
  }

  /** The column, or a value of its type that differs only in what nothing reads. */
  public Expr masked(ColumnRef column) {
    DataType shape = shape(column);
    return shape.equals(column.type())
        ? column
        : Exprs.call(new Masked(shape), column.type(), column);
  }

  /** The value of a {@link #shape} in its whole type, with NULL in the other fields. */
  public static Expr widen(Expr value, DataType whole) {
    return Shapes.convert(value, whole);
  }
}
