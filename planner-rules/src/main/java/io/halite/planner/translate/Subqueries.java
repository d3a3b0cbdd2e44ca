package io.halite.planner.translate;

import io.halite.engine.aggregate.AggregateCall;
import io.halite.engine.aggregate.AnyValue;
import io.halite.engine.aggregate.Count;
import io.halite.engine.aggregate.SingleValue;
import io.halite.engine.expr.ArrayFunction;
import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.expr.Logic;
import io.halite.error.ErrorCode;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Draws;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.logical.Select;
import io.halite.planner.logical.Substitution;
import io.halite.sql.CopiedRows;
import io.halite.sql.Origin;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexSubQuery;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlQuantifyOperator;

/**
 * Joins the subqueries of some expressions to their block. A conjunct that is IN, ANY or [NOT]
 * EXISTS becomes a semi or anti join. Every other subquery is some aggregate of one row.
 */
final class Subqueries {
  private static final Expr UNKNOWN = Exprs.nullOf(DataType.BOOLEAN);

  private final RelTranslator query;
  private final ColumnIds ids;
  private final Function<RexNode, Expr> operands;
  private final Block origin;
  private Block block;

  /** The {@link Guards} of the subquery that is being joined. */
  private List<Expr> guards = List.of();

  Subqueries(RelTranslator query, Block block, Function<RexNode, Expr> operands) {
    this.query = query;
    this.ids = query.ids();
    this.origin = block;
    this.block = block;
    this.operands = operands;
  }

  /** The block with all that has been joined to it so far. */
  Block block() {
    return block;
  }

  void where(List<Expr> conjuncts) {
    block = block.where(conjuncts);
  }

  /** Applies a conjunct as a semi or anti join, if it is one. */
  boolean tryFilter(RexNode conjunct) {
    if (conjunct.isA(SqlKind.NOT)
        && ((RexCall) conjunct).getOperands().get(0) instanceof RexSubQuery negated
        && negated.isA(SqlKind.EXISTS)) {
      join(Input.Kind.ANTI, query.translate(negated.rel).block());
      return true;
    }
    if (conjunct instanceof RexSubQuery subquery
        && subquery.isA(List.of(SqlKind.EXISTS, SqlKind.IN, SqlKind.SOME))) {
      List<Expr> values = values(subquery);
      Select rows = query.translate(subquery.rel);
      join(Input.Kind.SEMI, rows.block().where(comparisons(subquery, values, rows)));
      return true;
    }
    return false;
  }

  private void join(Input.Kind kind, Block rows) {
    block = new Attachment(ids, block, origin).attach(kind, new Select(rows, List.of())).block();
  }

  /** The value is of no use on a row that fails one of the guards. */
  Expr value(RexSubQuery subquery, List<Expr> guards) {
    // The operand of an IN may be a subquery too.
    List<Expr> enclosing = this.guards;
    this.guards = guards;
    Expr value = value(subquery);
    this.guards = enclosing;
    return value;
  }

  private Expr value(RexSubQuery subquery) {
    return switch (subquery.getKind()) {
      case SCALAR_QUERY -> scalar(subquery.rel);
      case EXISTS -> exists(query.translate(subquery.rel).block());
      case IN, SOME -> any(subquery);
      case ALL -> Exprs.not(any(subquery));
      default ->
          throw ErrorCode.NOT_SUPPORTED.error(
              subquery.getOperator().getName() + " of a subquery is not supported");
    };
  }

  private Expr scalar(RelNode rel) {
    if (!(rel instanceof CopiedRows copy && copy.origin() instanceof Origin.Subquery origin)) {
      return scalar(query.translate(rel));
    }
    Expr value = query.subqueryValues().find(origin, block, guards);
    if (value == null) {
      Select rows = query.translate(rel);
      value = scalar(rows);
      // Guards spare rows only to a subquery that reads them.
      query
          .subqueryValues()
          .put(origin, value, References.outer(rows).isEmpty() ? List.of() : guards);
    }
    return value;
  }

  private Expr scalar(Select rows) {
    Expr field = rows.fields().get(0);
    Block from = rows.block();
    if (from.conjuncts().isEmpty()
        && from.inputs().size() == 1
        && from.inputs().get(0).isInner()
        && from.inputs().get(0).relation() instanceof Group group
        && group.isScalar()) {
      return Substitution.of(Output.columns(group.calls()), results(group)).apply(field);
    }
    if (References.outer(rows).isEmpty()) {
      return aggregates(from, AggregateCall.of(new SingleValue(field.type()), List.of(field)))
          .get(0);
    }
    // It is computed for outer rows that may not use it, so the check waits for one that does.
    AggregateCall value = AggregateCall.of(new AnyValue(field.type()), List.of(field));
    return new Expr.Call(ArrayFunction.ONLY_ROW, aggregates(from, value, count()), field.type());
  }

  private Expr exists(Block rows) {
    Block enough =
        References.outer(rows, List.of()).isEmpty()
            ? Block.of(new Relation.Top(rows, List.of(), null, Exprs.literal(1)))
            : rows;
    return isPositive(aggregates(enough, count()).get(0));
  }

  /** True if some row compares true, otherwise NULL if some row compares NULL, otherwise false. */
  private Expr any(RexSubQuery subquery) {
    List<Expr> values = values(subquery);
    Select rows = Draws.repeatable(query.translate(subquery.rel), ids);
    List<Expr> comparisons = comparisons(subquery, values, rows);
    BitSet own = Exprs.columns(block.columns());
    if (Draws.holds(
        rows.block(), each -> Draws.isDraw(each) && References.outer(each).intersects(own))) {
      // Each of two joins would draw such rows for itself.
      Expr test = Exprs.and(comparisons);
      List<Expr> counts =
          aggregates(
              rows.block(), count(), count(test), count(Exprs.when(test, Exprs.TRUE, UNKNOWN)));
      return verdict(
          isPositive(counts.get(2)),
          Exprs.compare(Comparison.GREATER, counts.get(0), counts.get(1)));
    }
    Expr found = exists(rows.block().where(comparisons));
    Expr unknown;
    if (values.size() == 1) {
      unknown = meetsNull(values.get(0), rows);
    } else {
      unknown = exists(rows.block().where(List.of(Exprs.isNull(Exprs.and(comparisons)))));
    }
    return verdict(found, unknown);
  }

  /** Whether the value is compared with some row, and either of the two is NULL. */
  private Expr meetsNull(Expr value, Select rows) {
    Expr key = rows.fields().get(0);
    Expr total;
    Expr hasNull;
    if (isPlainColumn(rows)) {
      // Counted apart, neither decodes the keys where the files' statistics show no NULL.
      total = aggregates(rows.block(), count()).get(0);
      hasNull =
          isPositive(aggregates(rows.block().where(List.of(Exprs.isNull(key))), count()).get(0));
    } else {
      List<Expr> counts = aggregates(rows.block(), count(), count(key));
      total = counts.get(0);
      hasNull = Exprs.compare(Comparison.GREATER, total, counts.get(1));
    }
    return Exprs.or(hasNull, Exprs.and(Exprs.isNull(value), isPositive(total)));
  }

  /** Whether the rows are a table's column, which one more scan reads with no join and no error. */
  private static boolean isPlainColumn(Select rows) {
    return rows.block().only() instanceof Relation.Table
        && rows.fields().get(0) instanceof ColumnRef
        && rows.block().conjuncts().stream().noneMatch(Exprs::canFail)
        && References.outer(rows).isEmpty();
  }

  private static Expr verdict(Expr found, Expr unknown) {
    return Exprs.test(Logic.CASE, found, Exprs.TRUE, unknown, UNKNOWN, Exprs.FALSE);
  }

  /** What is compared with the rows. A random value becomes a column, to be drawn once a row. */
  private List<Expr> values(RexSubQuery subquery) {
    List<Expr> values = Lists.map(subquery.getOperands(), operands);
    if (values.stream().allMatch(Exprs::isDeterministic)) {
      return values;
    }
    List<ColumnRef> drawn = ids.like(values);
    Select rows = new Select(block, Lists.concat(block.columns(), values));
    block = Block.of(new Relation.Union(List.of(rows), Lists.concat(block.columns(), drawn)));
    return List.copyOf(drawn);
  }

  /** What a row must satisfy to count for ANY, or against ALL. */
  private static List<Expr> comparisons(RexSubQuery subquery, List<Expr> values, Select rows) {
    Comparison comparison = Comparison.EQUAL;
    if (subquery.getOperator() instanceof SqlQuantifyOperator quantifier) {
      if (values.size() > 1) {
        throw ErrorCode.NOT_SUPPORTED.error("ANY and ALL compare one column; for several, use IN");
      }
      comparison = comparison(quantifier.comparisonKind);
      comparison = subquery.isA(SqlKind.ALL) ? comparison.negated() : comparison;
    }
    List<Expr> conjuncts = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      conjuncts.add(Exprs.compare(comparison, values.get(i), rows.fields().get(i)));
    }
    return conjuncts;
  }

  private static Comparison comparison(SqlKind kind) {
    return switch (kind) {
      case EQUALS -> Comparison.EQUAL;
      case NOT_EQUALS -> Comparison.NOT_EQUAL;
      case LESS_THAN -> Comparison.LESS;
      case LESS_THAN_OR_EQUAL -> Comparison.LESS_OR_EQUAL;
      case GREATER_THAN -> Comparison.GREATER;
      case GREATER_THAN_OR_EQUAL -> Comparison.GREATER_OR_EQUAL;
      default -> throw new IllegalArgumentException(kind.name());
    };
  }

  private List<Expr> aggregates(Block rows, AggregateCall... calls) {
    return results(Group.of(rows, List.of(), Lists.map(List.of(calls), ids::output), ids));
  }

  private List<Expr> results(Group scalar) {
    Select joined = new Attachment(ids, block, origin).attachScalar(scalar, guards);
    block = joined.block();
    return joined.fields();
  }

  private static AggregateCall count(Expr... arguments) {
    return AggregateCall.of(new Count(), List.of(arguments));
  }

  private static Expr isPositive(Expr count) {
    return Exprs.compare(Comparison.GREATER, count, Exprs.literal(0));
  }
}
