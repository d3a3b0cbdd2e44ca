package io.halite.planner.model;

import io.halite.engine.expr.Expr;
import io.halite.engine.expr.Expr.ColumnRef;
import io.halite.engine.plan.Plan.JoinKey;
import io.halite.model.ModelDefinition.JoinType;
import io.halite.planner.logical.Block;
import io.halite.planner.logical.Conjuncts;
import io.halite.planner.logical.Input;
import io.halite.planner.logical.Lists;
import io.halite.planner.logical.Relation;
import io.halite.table.ExternalTable;
import io.halite.type.Column;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A model's tables, joined and filtered, with views expanded. Its columns are numbered from zero:
 * all of the fact table's, then each UNNEST's element and position, then all of each lookup's in
 * turn.
 *
 * @param lookups each refers only to the fact table and to the lookups before it
 * @param filter conjuncts that apply after the joins
 */
public record FlatTable(Member fact, List<Unnest> unnests, List<Lookup> lookups, List<Expr> filter)
    implements Serializable {
  /** An UNNEST of the fact table's rows, whose list reads that table and the UNNESTs before it. */
  public record Unnest(String alias, JoinType type, Relation.Unnest rows) implements Serializable {}

  /** One use of a table, whose first column has the number {@code offset}. */
  public record Member(String alias, ExternalTable table, int offset) implements Serializable {
    public int width() {
      return table.columns().size();
    }

    public boolean has(int column) {
      return column >= offset && column < offset + width();
    }

    public ColumnRef column(int position) {
      return new ColumnRef(offset + position, table.columns().get(position).type());
    }

    private Relation.Table relation() {
      return new Relation.Table(
          table.name(),
          IntStream.range(0, width()).mapToObj(this::column).toList(),
          Lists.map(table.columns(), Column::name));
    }
  }

  /**
   * A joined table. {@code on} is the whole condition, in conjuncts; it has at least one equality.
   */
  public record Lookup(Member member, JoinType type, List<Expr> on) implements Serializable {
    /** The equalities between the tables before it and this one. */
    public List<JoinKey> keys() {
      BitSet before = new BitSet();
      BitSet own = new BitSet();
      before.set(0, member.offset());
      own.set(member.offset(), member.offset() + member.width());
      return on.stream()
          .map(conjunct -> Conjuncts.asKey(conjunct, before, own))
          .filter(Objects::nonNull)
          .toList();
    }
  }

  /** The fact table, then the lookups. */
  public List<Member> members() {
    List<Member> members = new ArrayList<>();
    members.add(fact);
    lookups.forEach(lookup -> members.add(lookup.member()));
    return members;
  }

  /** Its join graph, over those rows of the fact table that {@code facts} gives. */
  public Block block(Function<Relation.Table, Relation> facts) {
    Block block = Block.of(facts.apply(fact.relation()));
    for (Unnest unnest : unnests) {
      block = join(block, unnest.type(), unnest.rows(), List.of());
    }
    for (Lookup lookup : lookups) {
      block = join(block, lookup.type(), lookup.member().relation(), lookup.on());
    }
    return block.where(filter);
  }

  private static Block join(Block block, JoinType type, Relation rows, List<Expr> on) {
    return type == JoinType.LEFT
        ? block.with(new Input(Input.Kind.LEFT, rows, on))
        : block.with(Input.inner(rows)).where(on);
  }

  /** The name of a column, qualified by its table's alias. */
  public String columnName(int column) {
    for (Member member : members()) {
      if (member.has(column)) {
        return member.alias() + "." + member.table().columns().get(column - member.offset()).name();
      }
    }
    for (Unnest unnest : unnests) {
      if (unnest.rows().columnIds().get(column)) {
        return unnest.alias() + (column == unnest.rows().element().index() ? "" : ".ordinality");
      }
    }
    throw new IndexOutOfBoundsException(column);
  }

  /** Every column, by its number. */
  public List<ColumnRef> columns() {
    List<ColumnRef> columns = new ArrayList<>();
    for (Member member : members()) {
      for (int position = 0; position < member.width(); position++) {
        columns.add(member.column(position));
      }
    }
    unnests.forEach(
        unnest -> columns.addAll(unnest.rows().element().index(), unnest.rows().columns()));
    return columns;
  }
}
