package io.halite.planner.translate;

import static java.util.Objects.requireNonNull;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.NestedFunction;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.sql.operator.UnnestPart;
import io.halite.sql.type.CalciteTypes;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** Translates the query that the parser makes of an UNNEST. */
final class Unnests {
  private Unnests() {}

  /** Null unless the projection's items are the parts of an UNNEST. */
  static @Nullable Select translate(RelTranslator query, Project project) {
    UnnestPart first =
        project.getProjects().isEmpty() ? null : UnnestPart.of(project.getProjects().get(0));
    if (first == null) {
      return null;
    }
    Scope scope = query.scope(project, query.translate(project.getInput()));
    Select lists = scope.project(List.of(first.list()));
    Expr list = NestedFunction.asList(lists.fields().get(0));
    DataType type = list.type().element();
    Relation.Unnest unnest =
        new Relation.Unnest(list, query.ids().next(type), query.ids().next(DataType.BIGINT));
    List<Expr> fields = new ArrayList<>();
    for (RexNode item : project.getProjects()) {
      int part = requireNonNull(UnnestPart.of(item)).part();
      Expr value =
          switch (part) {
            case UnnestPart.POSITION -> unnest.position();
            case UnnestPart.ELEMENT -> unnest.element();
            default -> NestedFunction.field(unnest.element(), type.members().get(part).name());
          };
      fields.add(scope.cast(value, CalciteTypes.toDataType(item.getType())));
    }
    return new Select(lists.block().with(Input.inner(unnest)), fields);
  }
}
