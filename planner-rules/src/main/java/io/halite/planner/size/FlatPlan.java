package io.halite.planner.size;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.engine.plan.Plan;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.engine.plan.Plan.JoinKind;
import io.halite.engine.plan.Source;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Lists;
import io.halite.planner.model.FlatTable;
import io.halite.type.DataType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The plan that takes sampled fact rows through a model's UNNESTs, joins and filter. */
final class FlatPlan {
  /** Stands for the rank among the flat table's columns. */
  private static final int RANK = -1;

  /** A table's files as they are now, and about how many rows they have. */
  record Input(Source source, double rows) {}

  private final BitSet used;
  private Plan plan;

  /** The flat table's numbers of the plan's columns. */
  private List<Integer> columns;

  private FlatPlan(FlatTable flat, Source facts, List<Expr> outputs) {
    used = used(flat, outputs);
    List<Integer> read = used.get(0, flat.fact().width()).stream().boxed().toList();
    List<Expr> early = factFilter(flat);
    plan = new Plan.Scan(facts, Lists.concat(read, List.of(facts.types().size() - 1)), early);
    columns = Lists.concat(read, List.of(RANK));
  }

  /** The outputs and then the rank. {@code facts} has the columns of a {@link SampledSource}. */
  static Plan of(FlatTable flat, Input facts, List<Input> lookups, List<Expr> outputs) {
    FlatPlan steps = new FlatPlan(flat, facts.source(), outputs);
    flat.unnests().forEach(steps::unnest);
    for (int i = 0; i < lookups.size(); i++) {
      steps.join(flat.lookups().get(i), lookups.get(i), lookups.get(i).rows() > facts.rows());
    }
    Plan kept =
        flat.filter().isEmpty()
            ? steps.plan
            : new Plan.Filter(steps.plan, over(flat.filter(), steps.columns));
    Expr rank = Exprs.column(steps.columns.indexOf(RANK), DataType.BIGINT);
    return new Plan.Project(kept, Lists.concat(over(outputs, steps.columns), List.of(rank)));
  }

  /** The flat table's columns that the plan for these outputs reads. */
  static BitSet used(FlatTable flat, List<Expr> outputs) {
    BitSet used = Exprs.columns(Lists.concat(outputs, flat.filter()));
    flat.lookups().forEach(lookup -> used.or(Exprs.columns(lookup.on())));
    flat.unnests().forEach(unnest -> Exprs.addColumns(unnest.rows().list(), used));
    return used;
  }

  /** The part of the filter that may be tested before the joins. */
  static List<Expr> factFilter(FlatTable flat) {
    return Lists.filter(
        flat.filter(),
        test -> Exprs.columns(test).length() <= flat.fact().width() && !Exprs.canFail(test));
  }

  private void unnest(FlatTable.Unnest unnest) {
    Expr list = Exprs.remap(unnest.rows().list(), columns::indexOf);
    columns = Lists.concat(columns, Lists.map(unnest.rows().columns(), Expr.ColumnRef::index));
    plan =
        new Plan.Unnest(
            plan,
            new Plan.Expansion(kind(unnest.type()), list, List.of()),
            Lists.map(columns, columns::indexOf));
  }

  private void join(FlatTable.Lookup lookup, Input input, boolean hashSample) {
    FlatTable.Member member = lookup.member();
    List<Integer> own = used.stream().filter(member::has).boxed().toList();
    Plan scan = new Plan.Scan(input.source(), Lists.map(own, c -> c - member.offset()), List.of());
    BitSet before = used.get(0, member.offset());
    BitSet joined = new BitSet();
    own.forEach(joined::set);
    List<JoinKey> keys = new ArrayList<>();
    List<Expr> others = new ArrayList<>();
    for (Expr conjunct : lookup.on()) {
      JoinKey key = Conjuncts.asKey(conjunct, before, joined);
      if (key == null) {
        others.add(conjunct);
      } else {
        Expr probe = Exprs.remap(key.probe(), columns::indexOf);
        JoinKey local =
            new JoinKey(probe, Exprs.remap(key.build(), own::indexOf), key.nullsEqual());
        keys.add(hashSample ? local.mirrored() : local);
      }
    }
    columns = hashSample ? Lists.concat(own, columns) : Lists.concat(columns, own);
    JoinKind kind = kind(lookup.type());
    plan =
        new Plan.Join(
            hashSample ? kind.mirrored() : kind,
            hashSample ? scan : plan,
            hashSample ? plan : scan,
            keys,
            over(others, columns),
            Lists.map(columns, columns::indexOf));
  }

  private static JoinKind kind(JoinType type) {
    return type == JoinType.LEFT ? JoinKind.LEFT : JoinKind.INNER;
  }

  private static List<Expr> over(List<Expr> expressions, List<Integer> columns) {
    return Lists.map(expressions, expression -> Exprs.remap(expression, columns::indexOf));
  }
}
