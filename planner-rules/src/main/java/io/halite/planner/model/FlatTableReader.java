package io.halite.planner.model;

import io.halite.catalog.CatalogVersion;
import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Exprs;
import io.halite.error.ErrorCode;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.table.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Reads a model's flat table off the join graph of its FROM clause, as that grows join by join. */
final class FlatTableReader {
  private final CatalogVersion version;
  private final List<FlatTable.Member> members = new ArrayList<>();
  private final List<FlatTable.Unnest> unnests = new ArrayList<>();
  private final List<FlatTable.Lookup> lookups = new ArrayList<>();
  private final Set<String> aliases = new HashSet<>();
  private final BitSet columns = new BitSet();

  FlatTableReader(CatalogVersion version) {
    this.version = version;
  }

  /**
   * Takes in the tables that the latest join added: more than one if it names a view with joins.
   */
  FlatTableReader extend(String alias, Block block) {
    List<Input> added =
        block.inputs().subList(members.size() + unnests.size(), block.inputs().size());
    if (added.isEmpty()) {
      throw notJoinedTables(alias);
    }
    for (Input input : added) {
      if (input.relation() instanceof Relation.Unnest unnest) {
        unnests.add(unnest(alias, input, unnest));
        columns.or(unnest.columnIds());
        continue;
      }
      if (!(input.relation() instanceof Relation.Table table)
          || !(input.isInner() || input.kind() == Input.Kind.LEFT)) {
        throw notJoinedTables(alias);
      }
      String name =
          Names.unique(
              added.stream().filter(each -> each.relation() instanceof Relation.Table).count() == 1
                  ? alias
                  : table.name().name(),
              aliases);
      FlatTable.Member member =
          new FlatTable.Member(name, version.table(table.name()).orElseThrow(), columns.length());
      if (!members.isEmpty()) {
        lookups.add(lookup(member, input, block));
      }
      members.add(member);
      columns.or(table.columnIds());
    }
    return this;
  }

  private FlatTable.Unnest unnest(String alias, Input input, Relation.Unnest unnest) {
    boolean joins = input.isInner() || (input.kind() == Input.Kind.LEFT && input.on().isEmpty());
    if (members.size() != 1 || !joins || unnest.element().index() != columns.length()) {
      throw ErrorCode.INVALID_DEFINITION.error(
          "a model's UNNEST comes after its fact table and before any join, with no condition");
    }
    // A query's filters would spare the list some rows that a build does not.
    if (Exprs.canFail(ModelQueries.requireStorable(unnest.list()))) {
      throw ErrorCode.INVALID_DEFINITION.error("the list can fail on some rows; use TRY_CAST");
    }
    return new FlatTable.Unnest(alias, input.isInner() ? JoinType.INNER : JoinType.LEFT, unnest);
  }

  private static RuntimeException notJoinedTables(String alias) {
    return ErrorCode.INVALID_DEFINITION.error(
        alias
            + " is a view that does more than join, filter and compute columns, or one with joins"
            + " or constants on the optional side of a LEFT JOIN; a model cannot use it");
  }

  private FlatTable.Lookup lookup(FlatTable.Member member, Input input, Block block) {
    BitSet own = input.relation().columnIds();
    BitSet visible = (BitSet) columns.clone();
    visible.or(own);
    List<Expr> on =
        input.isInner()
            ? Lists.filter(
                block.conjuncts(),
                conjunct -> {
                  BitSet read = Exprs.columns(conjunct);
                  return read.intersects(own)
                      && read.intersects(columns)
                      && Conjuncts.isSubset(read, visible);
                })
            : input.on();
    if (on.stream().allMatch(conjunct -> Conjuncts.asKey(conjunct, columns, own) == null)) {
      throw ErrorCode.INVALID_DEFINITION.error(
          "the condition needs an equality between " + member.alias() + " and a table before it");
    }
    on.forEach(ModelQueries::requireStorable);
    return new FlatTable.Lookup(member, input.isInner() ? JoinType.INNER : JoinType.LEFT, on);
  }

  /** The flat table, given the block with all the joins and the model's filter. */
  FlatTable finish(Block block) {
    List<Expr> filter = new ArrayList<>(block.conjuncts());
    lookups.stream()
        .filter(lookup -> lookup.type() == JoinType.INNER)
        .forEach(lookup -> filter.removeAll(lookup.on()));
    filter.forEach(ModelQueries::requireStorable);
    return new FlatTable(
        members.get(0), List.copyOf(unnests), List.copyOf(lookups), List.copyOf(filter));
  }
}
