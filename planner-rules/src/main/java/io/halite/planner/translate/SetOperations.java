package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.IntervalFunction;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.Column;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/** UNION as a concatenation, INTERSECT as a semi join and EXCEPT as an anti join. */
final class SetOperations {
  private final ColumnIds ids;

  SetOperations(ColumnIds ids) {
    this.ids = ids;
  }

  Select translate(SetOp operation, List<Select> untyped) {
    List<Column> columns = CalciteTypes.toColumns(operation.getRowType());
    List<Select> inputs = Lists.map(untyped, input -> cast(input, columns));
    Select result = inputs.get(0);
    if (operation.kind == SqlKind.UNION) {
      result = Select.of(new Relation.Union(inputs, ids.like(result.fields())));
    } else {
      Input.Kind kind = operation.kind == SqlKind.INTERSECT ? Input.Kind.SEMI : Input.Kind.ANTI;
      for (Select other : inputs.subList(1, inputs.size())) {
        Block joined =
            operation.all
                ? join(kind, numbered(result), numbered(other))
                : join(kind, result, other);
        result = new Select(joined, result.fields());
      }
    }
    return operation.all ? result : distinct(result);
  }

  private static Select cast(Select input, List<Column> columns) {
    List<Expr> fields = new ArrayList<>();
    input
        .fields()
        .forEach(field -> fields.add(Exprs.cast(field, columns.get(fields.size()).type())));
    return new Select(input.block(), fields);
  }

  private Block join(Input.Kind kind, Select left, Select right) {
    // As columns, even constant fields are hash keys.
    Relation other = right.materialize(ids);
    return left.block()
        .with(
            new Input(
                kind, other, Domain.same(comparable(left.fields()), comparable(other.columns()))));
  }

  /** With each copy of a row numbered, the ALL forms are the plain ones. */
  private Select numbered(Select input) {
    return Windows.numbered(input, comparable(input.fields()), ids);
  }

  private Select distinct(Select input) {
    GroupKeys keys = new GroupKeys(input.fields(), ids);
    return new Select(
        Block.of(
            Relation.Group.of(input.block(), keys.keys, List.copyOf(keys.calls.values()), ids)),
        keys.fields);
  }

  private static List<Expr> comparable(List<? extends Expr> fields) {
    return Lists.map(fields, IntervalFunction::comparable);
  }
}
