package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Select;
import io.halite.sql.function.RexTranslator;
import io.halite.sql.operator.Markers;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.core.CorrelationId;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexCorrelVariable;
import org.apache.calcite.rex.RexFieldAccess;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexOver;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.rex.RexUtil;
import org.jspecify.annotations.Nullable;

/** Translates the expressions of one operator. Subqueries and windows in them grow its block. */
final class Scope {
  /** Inlining doubles an expression at each level of nesting that uses it twice. */
  private static final int MAX_INLINED_SIZE = 500;

  private final RelTranslator query;
  private final List<Expr> row;
  private final RexTranslator expressions;
  private final Windows windows;
  private Subqueries subqueries;

  /** The whole expressions that are being translated. */
  private List<RexNode> roots = List.of();

  Scope(RelTranslator query, Select input) {
    this.query = query;
    this.row = input.fields();
    this.expressions = new RexTranslator(query.zone(), row::get, this::resolve);
    this.subqueries = new Subqueries(query, input.block(), this::translate);
    this.windows = new Windows(query.ids(), expressions, query.rowFilters());
  }

  Expr translate(RexNode rex) {
    Expr translated = expressions.translate(rex);
    query.rowFilters().note(translated);
    return translated;
  }

  Expr cast(Expr expression, DataType type) {
    return expressions.cast(expression, type);
  }

  private @Nullable Expr resolve(RexNode rex) {
    if (rex instanceof RexFieldAccess access
        && access.getReferenceExpr() instanceof RexCorrelVariable outer) {
      return query.outerRow(outer.id).get(access.getField().getIndex());
    }
    if (rex instanceof RexCall call && Markers.is(call, Markers.GIVEN_KEY)) {
      query.bind(Set.of(variable(call)), List.of(expressions.translate(call.getOperands().get(1))));
      return expressions.translate(call.getOperands().get(2));
    }
    if (rex instanceof RexCall call && Markers.is(call, Markers.OUTER_KEY)) {
      return query.outerRow(variable(call)).get(0);
    }
    if (rex instanceof RexSubQuery subquery) {
      return subqueries.value(subquery, Guards.of(subquery, roots, expressions::translate));
    }
    return rex instanceof RexOver over ? windows.value(over) : null;
  }

  /** A key is bound as an outer row of one column. */
  private static CorrelationId variable(RexCall key) {
    return new CorrelationId(RexLiteral.intValue(key.getOperands().get(0)));
  }

  Select project(List<RexNode> projects) {
    roots = projects;
    List<Expr> fields = Lists.map(projects, this::translate);
    Select select = new Select(windows.over(subqueries.block()), fields);
    boolean inlines =
        fields.stream()
            .allMatch(field -> size(field) <= MAX_INLINED_SIZE && Exprs.isDeterministic(field));
    return inlines ? select : Select.of(select.materialize(query.ids()));
  }

  private static int size(Expr expression) {
    int size = 1;
    if (expression instanceof Expr.Call call) {
      for (Expr argument : call.arguments()) {
        size += argument instanceof Expr.Call ? size(argument) : 0;
      }
    }
    return size;
  }

  /** Plain conjuncts go first, so that a subquery is run for as few outer rows as can be. */
  Select filter(RexNode condition) {
    List<RexNode> nested = new ArrayList<>();
    List<Expr> plain = new ArrayList<>();
    for (RexNode conjunct : RelOptUtil.conjunctions(condition)) {
      if (RexUtil.SubQueryFinder.find(conjunct) == null) {
        plain.addAll(Conjuncts.of(translate(conjunct)));
      } else {
        nested.add(conjunct);
      }
    }
    subqueries = new Subqueries(query, subqueries.block().where(plain), this::translate);
    roots = nested;
    for (RexNode conjunct : nested) {
      if (!subqueries.tryFilter(conjunct)) {
        subqueries.where(Conjuncts.of(translate(conjunct)));
      }
    }
    return new Select(subqueries.block(), row);
  }
}
