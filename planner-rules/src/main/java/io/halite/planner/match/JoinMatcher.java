package io.halite.planner.match;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.planner.model.FlatTable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Finds a model's join graph in a block. It walks out from the fact table, and pairs each lookup
 * with the input that joins the same table on the same condition, whatever its alias or position.
 */
final class JoinMatcher {
  private final Block block;
  private final FlatTable flat;
  private final ColumnMapping mapping;
  private final List<Input> unpaired;
  private final List<Expr> otherConjuncts;

  private JoinMatcher(Block block, FlatTable flat) {
    this.block = block;
    this.flat = flat;
    this.mapping = new ColumnMapping();
    this.unpaired = new ArrayList<>(block.inputs());
    this.otherConjuncts = new ArrayList<>(block.conjuncts());
  }

  /**
   * One match for each inner input that is the model's fact table, unnested as the model has it.
   */
  static List<JoinMatch> match(Block block, FlatTable flat) {
    List<JoinMatch> matches = new ArrayList<>(1);
    for (Input fact : facts(block, flat)) {
      JoinMatch match = new JoinMatcher(block, flat).from(fact);
      if (match != null) {
        matches.add(match);
      }
    }
    return matches;
  }

  static List<Input> facts(Block block, FlatTable flat) {
    return Lists.filter(block.inputs(), input -> input.isInner() && isTable(input, flat.fact()));
  }

  private static boolean isTable(Input input, FlatTable.Member member) {
    return input.relation() instanceof Relation.Table table
        && table.name().equals(member.table().name());
  }

  /** A join that has been paired, with the model's condition in the query's columns. */
  private record Pair(Input input, List<Expr> condition) {}

  private @Nullable JoinMatch from(Input fact) {
    unpaired.remove(fact);
    mapping.put(flat.fact(), fact.relation());
    List<Input> unnests = new ArrayList<>();
    for (FlatTable.Unnest unnest : flat.unnests()) {
      // Without it, each row would count once for each element, and one with none might be missing.
      Input same =
          unpaired.stream().filter(input -> isSame(input, unnest)).findFirst().orElse(null);
      if (same == null) {
        return null;
      }
      unpaired.remove(same);
      unnests.add(same);
      mapping.put(unnest, same.relation());
    }
    List<@Nullable Pair> pairs = new ArrayList<>();
    flat.lookups().forEach(lookup -> pairs.add(pair(lookup)));
    List<JoinMatch.Lookup> lookups = new ArrayList<>();
    for (int i = 0; i < pairs.size(); i++) {
      lookups.add(compare(flat.lookups().get(i).type() == JoinType.INNER, pairs.get(i)));
    }
    JoinMatch match = new JoinMatch((Relation.Table) fact.relation(), unnests, lookups);
    BitSet replaced = match.factColumns();
    match.tables().forEach(table -> replaced.or(table.columnIds()));
    // A layout does not hold the list of any other UNNEST.
    boolean needsList =
        unpaired.stream()
            .anyMatch(
                input ->
                    input.relation() instanceof Relation.Unnest other
                        && Exprs.columns(other.list()).intersects(replaced));
    return needsList ? null : match;
  }

  private boolean isSame(Input input, FlatTable.Unnest unnest) {
    if (!(input.relation() instanceof Relation.Unnest own)
        || !input.on().isEmpty()
        || !own.list().equals(mapping.toQuery(unnest.rows().list()))) {
      return false;
    }
    return switch (input.kind()) {
      // A filter that rejects NULLs drops the rows that the model keeps for empty lists.
      case INNER ->
          unnest.type() == JoinType.INNER || dropsPadding(block.conjuncts(), own.columnIds());
      case LEFT -> unnest.type() == JoinType.LEFT && !failsOnlyIfPadded(input);
      case SEMI, ANTI -> false;
    };
  }

  /**
   * Whether some conjunct rejects the rows in which these columns are all NULL, and fails on none.
   * The query's inner join has no such rows to fail on. Routing, which has the values, checks
   * constants.
   */
  private static boolean dropsPadding(List<Expr> conjuncts, BitSet columns) {
    Predicate<Expr> failsOnPadding =
        part ->
            part instanceof Expr.Call call
                && call.function().canFail(call)
                && !Exprs.columns(call).isEmpty()
                && !Exprs.propagatesNulls(call, columns);
    return Block.rejectsNulls(
        Lists.filter(conjuncts, conjunct -> !Exprs.contains(conjunct, failsOnPadding)), columns);
  }

  /** Whether the source makes a left join inner, by a conjunct that could fail on its NULLs. */
  private boolean failsOnlyIfPadded(Input left) {
    BitSet columns = left.relation().columnIds();
    return Block.rejectsNulls(block.conjuncts(), columns)
        && !dropsPadding(block.conjuncts(), columns);
  }

  private @Nullable Pair pair(FlatTable.Lookup lookup) {
    for (Input input : Lists.filter(unpaired, each -> isTable(each, lookup.member()))) {
      mapping.put(lookup.member(), input.relation());
      List<Expr> condition = mapping.toQuery(lookup.on());
      if (condition != null && joinsOn(input, condition)) {
        unpaired.remove(input);
        if (input.isInner()) {
          otherConjuncts.removeAll(condition);
        }
        return new Pair(input, condition);
      }
      mapping.remove(lookup.member());
    }
    return null;
  }

  private boolean joinsOn(Input input, List<Expr> condition) {
    return switch (input.kind()) {
      case INNER -> block.conjuncts().containsAll(condition);
      // A further conjunct in ON turns matches into NULLs, which no filter over the cube can do.
      case LEFT -> input.on().containsAll(condition) && condition.containsAll(input.on());
      case SEMI, ANTI -> false;
    };
  }

  private JoinMatch.Lookup compare(boolean modelIsInner, @Nullable Pair pair) {
    if (pair == null || !pair.input.isInner()) {
      // The query keeps unmatched rows.
      return new JoinMatch.Lookup(
          pair == null ? null : pair.input,
          pair == null ? List.of() : pair.condition,
          modelIsInner || (pair != null && failsOnlyIfPadded(pair.input)),
          modelIsInner);
    }
    if (modelIsInner) {
      return new JoinMatch.Lookup(pair.input, pair.condition, false, true);
    }
    // The cube has unmatched rows. A filter that rejects their NULLs drops them, as the query's
    // join does.
    boolean filteredOut = dropsPadding(otherConjuncts, pair.input.relation().columnIds());
    return new JoinMatch.Lookup(pair.input, pair.condition, !filteredOut, !filteredOut);
  }
}
