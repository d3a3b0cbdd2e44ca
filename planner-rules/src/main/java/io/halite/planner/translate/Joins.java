package io.halite.planner.translate;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Select;
import io.halite.sql.operator.Markers;
import java.util.List;
import org.apache.calcite.rel.core.Correlate;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.util.Util;

/** Translates joins. Inner and one-sided ones stay in one block, where they can be reordered. */
final class Joins {
  private final RelTranslator query;
  private final ColumnIds ids;

  Joins(RelTranslator query) {
    this.query = query;
    this.ids = query.ids();
  }

  Select translate(Join join) {
    Select left = query.translate(join.getLeft());
    Select right = query.translate(join.getRight());
    if (Markers.is(join.getCondition(), Markers.ASOF)) {
      Relation probe = left.materialize(ids);
      Relation nearest = right.materialize(ids);
      Block condition =
          condition(join, ((RexCall) join.getCondition()).getOperands().get(0), probe, nearest);
      return new AsofJoin(ids, probe, nearest, condition)
          .rows(join.getJoinType() == JoinRelType.LEFT);
    }
    List<Expr> row = Lists.concat(left.fields(), right.fields());
    return switch (join.getJoinType()) {
      case INNER ->
          query
              .scope(join, new Select(left.block().times(right.block()), row))
              .filter(join.getCondition());
      case LEFT -> {
        Select joined = attach(join, left, right, row);
        yield new Select(joined.block(), Lists.concat(left.fields(), joined.fields()));
      }
      case RIGHT -> {
        Select joined = attach(join, right, left, row);
        yield new Select(joined.block(), Lists.concat(joined.fields(), right.fields()));
      }
      case FULL -> fullJoin(join, left, right);
      default -> throw ErrorCode.NOT_SUPPORTED.error(join.getJoinType() + " JOIN is not supported");
    };
  }

  Select lateral(Correlate correlate) {
    Select left = query.translate(correlate.getLeft());
    query.bind(correlate.getVariablesSet(), left.fields());
    Input.Kind kind =
        correlate.getJoinType() == JoinRelType.LEFT ? Input.Kind.LEFT : Input.Kind.INNER;
    Select joined =
        new Attachment(ids, left.block()).attach(kind, query.translate(correlate.getRight()));
    return new Select(joined.block(), Lists.concat(left.fields(), joined.fields()));
  }

  /** An ON clause is a filter on the other side that refers to the kept side. */
  private Select attach(Join join, Select kept, Select other, List<Expr> row) {
    Block matches =
        query.scope(join, new Select(other.block(), row)).filter(join.getCondition()).block();
    return new Attachment(ids, kept.block())
        .attach(Input.Kind.LEFT, new Select(matches, other.fields()));
  }

  private Select fullJoin(Join join, Select left, Select right) {
    if (RexUtil.SubQueryFinder.find(join.getCondition()) == null) {
      Relation first = left.materialize(ids);
      Relation second = right.materialize(ids);
      return Select.of(
          new Relation.FullJoin(
              first, second, condition(join, join.getCondition(), first, second).conjuncts()));
    }
    // Only an inner join can hold a subquery of both sides. It finds the pairs, by their numbers.
    Select first = Windows.numbered(left, List.of(), ids);
    Select second = Windows.numbered(right, List.of(), ids);
    List<Expr> row = Lists.concat(left.fields(), right.fields());
    Block matches =
        query
            .scope(join, new Select(first.block().times(second.block()), row))
            .filter(join.getCondition())
            .block();
    Relation pairs =
        new Select(matches, List.of(Util.last(first.fields()), Util.last(second.fields())))
            .materialize(ids);
    Expr isOwn = Exprs.equal(Util.last(first.fields()), pairs.columns().get(0));
    Relation lefts =
        new Select(
                first.block().with(new Input(Input.Kind.LEFT, pairs, List.of(isOwn))),
                Lists.concat(left.fields(), List.of(pairs.columns().get(1))))
            .materialize(ids);
    Relation rights = second.materialize(ids);
    Expr isPair = Exprs.equal(Util.last(lefts.columns()), Util.last(rights.columns()));
    return new Select(
        Block.of(new Relation.FullJoin(lefts, rights, List.of(isPair))),
        Lists.concat(Util.skipLast(lefts.columns()), Util.skipLast(rights.columns())));
  }

  private Block condition(Join join, RexNode condition, Relation left, Relation right) {
    return query
        .scope(join, new Select(Block.ONE_ROW, Lists.concat(left.columns(), right.columns())))
        .filter(condition)
        .block();
  }
}
