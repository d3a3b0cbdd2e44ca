package io.halite.planner.translate;

import io.halite.engine.expr.Comparison;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.planner.leaves.UsedLeaves;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.ColumnIds;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Output;
import io.halite.planner.logical.References;
import io.halite.planner.logical.Relation;
import io.halite.planner.logical.Relation.Group;
import io.halite.planner.logical.Select;
import io.halite.planner.logical.SignedZeros;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Joins to a block some rows that may refer to it. Where only their own conjuncts do, those become
 * the join's condition. Deeper references go through a {@link Domain}.
 */
final class Attachment {
  private final ColumnIds ids;
  private final Block outer;
  private final Block origin;
  private final BitSet outerColumns;

  Attachment(ColumnIds ids, Block outer) {
    this(ids, outer, outer);
  }

  /** {@code origin} is the outer block before the other subqueries of the same clause joined it. */
  Attachment(ColumnIds ids, Block outer, Block origin) {
    this.origin = origin;
    this.ids = ids;
    this.outer = outer;
    this.outerColumns = Exprs.columns(outer.columns());
  }

  /** The joined block, with the fields of {@code rows} as they read above the join. */
  Select attach(Input.Kind kind, Select rows) {
    Block from = rows.block();
    BitSet own = Exprs.columns(from.columns());
    List<Expr> computedFirst =
        kind == Input.Kind.LEFT
            ? Lists.filter(rows.fields(), field -> !Exprs.propagatesNulls(field, own))
            : List.of();
    // An UNNEST walks each outer row's own list, and so needs no domain.
    boolean walks =
        computedFirst.isEmpty()
            && (kind == Input.Kind.INNER || from.inputs().size() == 1)
            && from.inputs().stream()
                .allMatch(input -> input.isInner() && input.relation() instanceof Relation.Unnest);
    if (!walks && refersOutside(new Block(from.inputs(), List.of()), computedFirst)) {
      Domain domain = domain(References.outer(rows), rows, List.of());
      Domain.Bound<Block> bound = domain.bind(from);
      Block matches = bound.value().where(Domain.same(domain.keys(), bound.columns()));
      return attach(
          kind, new Select(matches, Lists.map(rows.fields(), domain.substitution(bound))));
    }
    if (kind == Input.Kind.INNER) {
      return new Select(outer.times(from), rows.fields());
    }
    if (computedFirst.isEmpty() && from.inputs().size() == 1 && from.inputs().get(0).isInner()) {
      return new Select(
          outer.with(new Input(kind, from.inputs().get(0).relation(), from.conjuncts())),
          rows.fields());
    }
    // A field such as a constant must be NULL on unmatched rows, so it is computed below the join.
    List<ColumnRef> computed = ids.like(computedFirst);
    Block inner =
        new Block(from.inputs(), Lists.filter(from.conjuncts(), conjunct -> !readsOuter(conjunct)));
    Relation relation =
        new Relation.Union(
            List.of(new Select(inner, Lists.concat(from.columns(), computedFirst))),
            Lists.concat(from.columns(), computed));
    return new Select(
        outer.with(new Input(kind, relation, Lists.filter(from.conjuncts(), this::readsOuter))),
        Lists.map(
            rows.fields(),
            field ->
                computedFirst.contains(field)
                    ? computed.get(computedFirst.indexOf(field))
                    : field));
  }

  /**
   * The joined block, with the results of an aggregate that has one row for each outer row. They
   * may be anything on a row that fails one of the {@link Guards}.
   */
  Select attachScalar(Group scalar, List<Expr> guards) {
    BitSet references = References.outer(scalar);
    if (!references.intersects(outerColumns)) {
      return new Select(
          outer.with(Input.inner(scalar)), List.copyOf(Output.columns(scalar.calls())));
    }
    List<Expr> inPlace = RecordAggregates.results(scalar);
    if (inPlace != null) {
      return new Select(outer, inPlace);
    }
    Input grouped = groupedByEqualities(scalar);
    if (grouped == null) {
      Domain domain = domain(references, new Select(Block.of(scalar), List.of()), guards);
      Domain.Bound<Group> bound = domain.groupBy(scalar);
      grouped =
          new Input(Input.Kind.LEFT, bound.value(), Domain.same(domain.keys(), bound.columns()));
    }
    return new Select(outer.with(grouped), Domain.resultsOrEmpty(scalar));
  }

  /**
   * {@code (SELECT AVG(x) FROM t WHERE t.k = outer.k)} as a join to {@code SELECT k, AVG(x) FROM t
   * GROUP BY k}. That computes groups which no outer row asks for, so none of them may fail.
   */
  private @Nullable Input groupedByEqualities(Group scalar) {
    Block from = scalar.block();
    List<Expr> evaluated = References.expressions(scalar);
    if (refersOutside(new Block(from.inputs(), List.of()), evaluated)
        || Lists.concat(evaluated, from.conjuncts()).stream().anyMatch(Exprs::canFail)) {
      return null;
    }
    BitSet own = Exprs.columns(from.columns());
    List<Output<Expr>> keys = new ArrayList<>();
    List<Expr> on = new ArrayList<>();
    for (Expr conjunct : Lists.filter(from.conjuncts(), this::readsOuter)) {
      JoinKey key = Conjuncts.asKey(conjunct, outerColumns, own);
      if (key == null) {
        return null;
      }
      Output<Expr> output = ids.output(key.build());
      keys.add(output);
      on.add(
          Exprs.test(
              key.nullsEqual() ? Comparison.IS_NOT_DISTINCT : Comparison.EQUAL,
              key.probe(),
              output.column()));
    }
    Block inner =
        new Block(from.inputs(), Lists.filter(from.conjuncts(), conjunct -> !readsOuter(conjunct)));
    return new Input(Input.Kind.LEFT, scalar.withBlock(inner).withKeys(keys), on);
  }

  private Domain domain(BitSet references, Select subquery, List<Expr> guards) {
    UsedLeaves leaves = new UsedLeaves().add(subquery.block()).add(subquery.fields());
    List<ColumnRef> values =
        Lists.filter(outer.columns(), column -> references.get(column.index()));
    // Sibling subqueries may hold copies of the block, which a domain of them all would copy again.
    Block rows = origin.columns().containsAll(values) ? origin : outer;
    BitSet known = Exprs.columns(rows.columns());
    return new Domain(
        ids,
        rows.where(Lists.filter(guards, guard -> Conjuncts.isWithin(guard, known))),
        values,
        Lists.map(
            Lists.map(values, leaves::masked),
            key ->
                SignedZeros.matterWithin(key, subquery) ? Exprs.cast(key, DataType.VARCHAR) : key));
  }

  private boolean refersOutside(Block block, List<Expr> expressions) {
    return References.outer(block, expressions).intersects(outerColumns);
  }

  private boolean readsOuter(Expr expression) {
    return Exprs.columns(expression).intersects(outerColumns);
  }
}
